"""A playground in real JupyterLab, for its browser test and its benchmark."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

# Counts the animation frames in which the DOM of `layer` has changed.
FRAME_RATE_SCRIPT = """(layer, milliseconds) => new Promise(resolve => {
    const start = performance.now();
    let frames = 0, hasChanged = false;
    new MutationObserver(() => hasChanged = true)
        .observe(layer, {subtree: true, childList: true, attributes: true});
    const onAnimationFrame = now => {
        if (hasChanged) frames++;
        hasChanged = false;
        if (now - start < milliseconds) requestAnimationFrame(onAnimationFrame);
        else resolve(frames / (now - start) * 1000);
    };
    requestAnimationFrame(onAnimationFrame);
})"""


def open_notebook_with_cells(lab, **sources):
    """Open a notebook with a code cell per entry of `sources`, which maps cell ids to code."""
    notebook = new_notebook(cells=[new_code_cell(source, id=id) for id, source in sources.items()])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, lab.directory / "playground.ipynb")
    lab.open("playground.ipynb")


def measure_frame_rate(panel, seconds):
    return panel.locator(":has(> [role=img])").evaluate(FRAME_RATE_SCRIPT, 1000 * seconds)
