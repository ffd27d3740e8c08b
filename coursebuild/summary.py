"""The summary page's table, made from the registry of activations."""

from base64 import b64encode
from functools import cache
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from nbformat import NotebookNode

from actlab.activations import ACTIVATIONS, Activation
from actlab.language import localize_text
from actlab.live.style import MUTED_COLOR, apply_plot_style
from coursebuild import cells

_Z = np.linspace(-4, 4, 400)


def create_activation_table_cell() -> NotebookNode:
    """The plots are attachments, so they render without a kernel and in an untrusted notebook."""
    heading = localize_text(
        "## Activation functions\n\n"
        "The solid curve is the function and the dashed one its derivative, for $z$ from −4 to 4 and values "
        "from −1.5 to 2.5. For softmax they are $p_1$ and its slope, with the logits $(z, 0, 0)$.\n\n"
        "| Function and range | Formula, derivative, where to use it, and how it fails |",
        "## Funkcje aktywacji\n\n"
        "Linia ciągła to funkcja, a przerywana to jej pochodna, dla $z$ od −4 do 4 i wartości "
        "od −1,5 do 2,5. Dla funkcji softmax są to $p_1$ i jej pochodna przy logitach $(z; 0; 0)$.\n\n"
        "| Funkcja i jej wartości | Wzór, pochodna, gdzie ją stosować i jak zawodzi |",
    )
    cell = cells.create_markdown_cell(
        "activations", "\n".join([heading, "|:--|:--|", *map(_format_row, ACTIVATIONS.values())])
    )
    cell.attachments = {f"{name}.png": {"image/png": _render_plot_base64(name)} for name in ACTIVATIONS}
    return cell


def _format_row(activation: Activation) -> str:
    description = localize_text(
        "Graph: {name}, with its derivative", "Wykres: {name} wraz z pochodną", name=activation.label
    )
    value, slope = (
        (r"\varphi = ", r"\varphi'") if activation.elementwise else ("", r"\partial p_i / \partial z_j")
    )
    # More than two columns overflow a window 820 pixels wide.
    columns = (
        f"**{activation.label}**<br>{activation.value_range}<br>"
        f"![{description}](attachment:{activation.name}.png)",
        # The braces keep a formula on one line.
        f"${{{value}{activation.formula}}}$ &emsp; ${{{slope} = {activation.derivative_formula}}}$<br>"
        f"{activation.typical_use}<br>*{activation.failure_mode}*",
    )
    return f"| {' | '.join(columns)} |"


@cache
def _render_plot_base64(name: str) -> str:
    activation = ACTIVATIONS[name]
    if activation.elementwise:
        values, slopes = activation.function(_Z), activation.derivative(_Z)
    else:
        logits = np.outer(_Z, (1, 0, 0))
        values = activation.function(logits)[:, 0]
        slopes = np.array([activation.derivative(row)[0, 0] for row in logits])
    with apply_plot_style():
        figure = Figure(figsize=(1.3, 0.85))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-4, 4), ylim=(-1.5, 2.5))
        axes.set_axis_off()
        axes.axvline(0, color=MUTED_COLOR, linewidth=0.6)
        for level, opacity in ((0, 1), (1, 0.3), (-1, 0.3)):
            axes.axhline(level, color=MUTED_COLOR, linewidth=0.6, alpha=opacity)
        axes.plot(_Z, values, color=activation.colour)
        axes.plot(_Z, slopes, color=activation.colour, linestyle="--", linewidth=1.2)
        png = BytesIO()
        figure.savefig(png, format="png", dpi=110, metadata={"Software": None})
    return b64encode(png.getvalue()).decode()
