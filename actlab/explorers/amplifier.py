"""A sine wave with adjustable amplitude and its clipped output, as an introduction to saturation."""

import numpy as np

from actlab import basics
from actlab.activations import Function
from actlab.language import localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR
from actlab.live.view import View, explorer

TIME = (np.arange(240) + 0.5) / 120


@explorer
def amplifier(clip: Function = basics.clip) -> View:
    view = View(localize_text("A clipped wave", "Przycięta fala"), height=2.8)
    (axes,) = view.axes
    input_line = view.add_line(
        axes, "--", color=FOREGROUND_COLOR, linewidth=1, label=localize_text("input z", "wejście z")
    )
    output_line = view.add_line(
        axes, color=CLASS_COLORS[0], linewidth=2.5, label=localize_text("output clip(z)", "wyjście clip(z)")
    )
    axes.set(
        xlim=(0, 2),
        ylim=(-4.2, 4.2),
        yticks=range(-4, 5),
        xlabel=localize_text("time", "czas"),
        ylabel=localize_text("signal", "sygnał"),
    )
    view.add_legend()

    def update_frame(volume: float) -> str:
        z = volume * np.sin(2 * np.pi * TIME)
        a = clip(z)
        input_line.set_data(TIME, z)
        output_line.set_data(TIME, a)
        return localize_text(
            "The input peaks at {before:.1f}, the output at {after:.1f}. Clipped: {share:.0%} of the wave.",
            "Wejście sięga {before:.1f}, a wyjście {after:.1f}. Przycięta część fali: {share:.0%}.",
            before=z.max(),
            after=a.max(),
            share=np.mean(~np.isclose(a, z)),
        )

    return view.bind_controls(
        update_frame, volume=create_range_slider(localize_text("volume", "głośność"), 0, 4, 0.1, 1.5)
    )
