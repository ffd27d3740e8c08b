"""Slider-to-paint latency in JupyterLab: each explorer against a plain label, and one against `interact`."""

from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell

from actlab.paths import get_notebook_directory
from benchmarks._command import format_goal, format_ratio, parse_arguments
from benchmarks.run_all import close_notebook
from coursebuild.source import list_chapters
from tests.support.jupyterlab import open_jupyterlab

ROUND_COUNT = 5
MOVE_COUNT = 10
TRAINING_MOVE_COUNT = 2
GOAL = 1.3
FIRST_FRAME_GOAL_MS = 100

LABEL_SOURCE = """
import ipywidgets
bare_slider, bare_label = ipywidgets.FloatSlider(50), ipywidgets.Label("50")
bare_slider.observe(lambda change: setattr(bare_label, "value", str(change.new)), "value")
ipywidgets.VBox([bare_slider, bare_label.add_class("bare-label")])
"""

INTERACT_SOURCE = """
import matplotlib.pyplot as plt

@ipywidgets.interact(z=(-8.0, 8.0, 0.1))
def same_figure(z=1.0):
    grid, span = np.linspace(-8, 8, 481), np.array([-8, 8]) / 3
    _, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3))
    left.plot(grid, sigmoid(grid))
    left.plot(z + span, sigmoid(z) + sigmoid_derivative(z) * span, z, sigmoid(z), "o")
    right.plot(grid, sigmoid_derivative(grid), z, sigmoid_derivative(z), "o")
    left.set(title="sigmoid", xlabel="z", ylabel="φ(z)")
    right.set(title="derivative", xlabel="z", ylabel="φ′(z)")
    plt.show()
"""

# From a key press, or another control's change, to the end of the first frame painted with the new content.
MOVE_SCRIPT = """async (cell, [watched, key]) => {
    const content = () => [...cell.querySelectorAll(watched)].map(node => node.outerHTML).join();
    await new Promise(done => setTimeout(done, 40 + 17 * Math.random()));
    const before = content(), start = performance.now();
    const changed = new Promise(done => {
        const observer = new MutationObserver(() => {
            if (content() && content() !== before) { observer.disconnect(); done(); }
        });
        observer.observe(cell, {subtree: true, childList: true, characterData: true, attributes: true});
    });
    const handle = cell.querySelector(".noUi-handle, .actlab-handles button:nth-child(2)");
    const menu = cell.querySelector("select"), checkbox = cell.querySelector("input[type=checkbox]");
    if (handle) handle.dispatchEvent(new KeyboardEvent("keydown", {key}));
    else if (!menu) checkbox.click();
    else {
        menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
        menu.dispatchEvent(new Event("change", {bubbles: true}));
    }
    await changed;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""

DRAG_SCRIPT = """async cell => {
    const slider = cell.querySelector(".noUi-target").noUiSlider;
    const caption = () => cell.querySelector(".actlab-caption");
    let frames = 0;
    new MutationObserver(() => frames++).observe(caption(), {subtree: true, characterData: true});
    for (let index = 1; index <= 160; index++) {
        slider.set(index);
        await new Promise(done => setTimeout(done, 2));
    }
    const released = performance.now();
    while (!caption().textContent.includes("z = 8 ")) await new Promise(done => setTimeout(done, 1));
    return [frames, performance.now() - released];
}"""


def measure_latencies(lab, id, selector, move_count):
    cell = lab.get_cell(id)
    cell.locator(".jp-Cell-outputArea").scroll_into_view_if_needed()
    handle = cell.locator(".noUi-handle").first
    at_top = handle.count() and handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    keys = ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]
    return [cell.evaluate(MOVE_SCRIPT, [selector, keys[move % 2]]) for move in range(move_count)]


def stop_training(lab):
    """Stop all background training, which would distort the next measurement."""
    lab.run_cell("settle")


def benchmark_lesson(lab, name, explorer_names):
    """Time the explorers in `explorer_names`, or all if it is empty. The whole lesson runs in either case."""
    notebook = nbformat.read(get_notebook_directory("solutions", "en") / f"{name}.ipynb", 4)
    explorer_cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and "explore." in cell.source
    ]
    for cell in explorer_cells:
        # Marks the explorers that train, which have another goal.
        setup, _, call = cell.source.rpartition("explore.")
        cell.source = (
            f"{setup}views.append(explore.{call})\nprint('trains' * views[-1].runs_in_background)\nviews[-1]"
        )
    notebook.cells.insert(0, new_code_cell("views = []"))
    notebook.cells += [
        new_code_cell(LABEL_SOURCE, id="label"),
        new_code_cell("for view in views: view.stop_frames(); view.frame_scheduler.wait()", id="settle"),
    ]
    if name == "02_sigmoid":
        notebook.cells.append(new_code_cell(INTERACT_SOURCE, id="interact"))
    nbformat.write(notebook, lab.directory / f"{name}.ipynb")
    lab.open(f"{name}.ipynb")
    lab.run_all()
    stop_training(lab)
    for cell in explorer_cells:
        title = cell.source.split("explore.")[-1].split("(")[0]
        if explorer_names and title not in explorer_names:
            continue
        trains = lab.get_cell(cell.id).locator(".jp-OutputArea pre", has_text="trains").count()
        # Interleaved, so that background load affects both equally.
        label_times, explorer_times = [], []
        for _ in range(1 if trains else ROUND_COUNT):
            label_times += measure_latencies(lab, "label", ".bare-label", MOVE_COUNT)
            explorer_times += measure_latencies(
                lab, cell.id, "[role=img]", TRAINING_MOVE_COUNT if trains else MOVE_COUNT
            )
        label_latency, explorer_latency = median(label_times), median(explorer_times)
        comparison = format_ratio(explorer_latency / label_latency, maximum=GOAL)
        if trains:
            stop_training(lab)
            delay = explorer_latency - label_latency
            comparison = (
                f"first frame {delay:+.0f} ms {format_goal(delay, ' ms', maximum=FIRST_FRAME_GOAL_MS)}"
            )
        print(
            f"{name:14} {title:22} {explorer_latency:5.0f} ms   label {label_latency:3.0f} ms   {comparison}",
            flush=True,
        )
        if name == "02_sigmoid" and title == "tangent":
            interact_latency = median(measure_latencies(lab, "interact", ".jp-RenderedImage img", MOVE_COUNT))
            print(
                f"{'':14} {'interact, same figure':22} {interact_latency:5.0f} ms   "
                f"ours is {interact_latency / explorer_latency:.1f}× faster"
            )
            frames, lag = lab.get_cell(cell.id).evaluate(DRAG_SCRIPT)
            print(f"{'':14} a drag over 160 values drew {frames} frames, the last {lag:.0f} ms after release")
    close_notebook(lab)


if __name__ == "__main__":
    arguments = parse_arguments(__doc__, has_lessons=True, explorers="names such as neuron,secant")
    with TemporaryDirectory() as directory, open_jupyterlab(directory, width=1280) as lab:
        for name in arguments.lessons or list_chapters():
            benchmark_lesson(lab, name, arguments.explorers.split(",") if arguments.explorers else [])
