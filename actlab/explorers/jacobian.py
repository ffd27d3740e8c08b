"""Each softmax output as a function of one logit, with tangents, next to the Jacobian."""

import numpy as np

from actlab.activations import SOFTMAX, Activation
from actlab.explorers._logits import CLASS_INDICES, LOGIT_LIMIT, SUBSCRIPTS, create_logit_sliders
from actlab.language import format_number, localize_text
from actlab.live.controls import create_dropdown
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR
from actlab.live.view import View, explorer

LINE_STYLES = ("-", "--", "-.")


@explorer
def jacobian(activation: Activation = SOFTMAX) -> View:
    view = View(
        localize_text("The Jacobian of softmax", "Macierz Jacobiego funkcji softmax"),
        column_count=2,
        height=3.2,
        width_ratios=[3, 2],
    )
    left_axes, right_axes = view.axes
    grid = np.linspace(-LOGIT_LIMIT - 1, LOGIT_LIMIT + 1, 41)
    left_axes.set(
        xlim=grid[[0, -1]],
        ylim=(-0.05, 1.05),
        xlabel=localize_text("the logit that varies", "zmieniany logit"),
        ylabel=localize_text("probability", "prawdopodobieństwo"),
    )
    curves = [
        view.add_line(left_axes, linestyle=LINE_STYLES[i], color=CLASS_COLORS[i], label=f"p{SUBSCRIPTS[i]}")
        for i in CLASS_INDICES
    ]
    tangents = view.add_line(
        left_axes, color=FOREGROUND_COLOR, linewidth=1.2, label=localize_text("tangents", "styczne")
    )
    tangent_markers = view.add_line(left_axes, "o", color=FOREGROUND_COLOR, markersize=5)
    right_axes.set(
        xlim=(-0.55, 2.55),
        ylim=(2.55, -0.55),
        title="∂pᵢ / ∂zⱼ",
        xlabel=localize_text("logit j", "logit j"),
        ylabel=localize_text("output i", "wyjście i"),
    )
    right_axes.set_xticks(CLASS_INDICES, [f"z{index}" for index in SUBSCRIPTS])
    right_axes.set_yticks(CLASS_INDICES, [f"p{index}" for index in SUBSCRIPTS])
    right_axes.grid(False)
    entry_texts = {
        (i, j): view.add_dynamic_artist(right_axes.text(j, i, "", ha="center", va="center", size=11))
        for i in CLASS_INDICES
        for j in CLASS_INDICES
    }
    column_outline = view.add_line(right_axes, color=FOREGROUND_COLOR, linewidth=1.2)
    view.add_legend()
    span = np.array([-1, 1, np.nan])

    def update_frame(column: int, **logits: float) -> str:
        z = np.array(list(logits.values()), dtype=float)
        p, matrix = activation.function(z), activation.derivative(z)
        batch = np.tile(z, (len(grid), 1))
        batch[:, column] = grid
        for curve, values in zip(curves, activation.function(batch).T, strict=True):
            curve.set_data(grid, values)
        slopes = matrix[:, column]
        tangents.set_data(np.tile(z[column] + span, len(p)), (p[:, None] + np.outer(slopes, span)).ravel())
        tangent_markers.set_data(np.full(len(p), z[column]), p)
        for index, text in entry_texts.items():
            text.set_text(format_number(matrix[index], ".3f"))
        column_outline.set_data(
            column + 0.48 * np.array([-1, 1, 1, -1, -1]), [-0.45, -0.45, 2.45, 2.45, -0.45]
        )
        return localize_text(
            "As z{j} rises, the outputs change with slopes {s[0]:.3f}, {s[1]:.3f} and {s[2]:.3f}: "
            "the framed column. These slopes sum to {total:.3f}.",
            "Gdy z{j} rośnie, wyjścia zmieniają się z nachyleniami {s[0]:.3f}; {s[1]:.3f} i {s[2]:.3f}: "
            "to kolumna w ramce. Suma tych nachyleń wynosi {total:.3f}.",
            j=SUBSCRIPTS[column],
            s=slopes,
            total=slopes.sum(),
        )

    columns = {f"z{SUBSCRIPTS[index]}": index for index in CLASS_INDICES}
    return view.bind_controls(
        update_frame,
        **create_logit_sliders(),
        column=create_dropdown(localize_text("vary", "zmieniaj"), columns),
    )
