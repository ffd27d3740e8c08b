"""The playground's figure: a plot per network, above the gradient and cost charts."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from actlab.activations import Activation
from actlab.language import localize_text
from actlab.live.style import CLASS_COLORS, FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import WIDTH_INCHES, View
from actlab.network import get_default_output_activation
from actlab.playground.captions import format_network_name
from actlab.playground.experiment import Experiment, LayerDiagnostics
from actlab.playground.network_plot import DEAD_MARKER_STYLE, SATURATED_MARKER_STYLE, NetworkPlot
from actlab.playground.settings import Settings

# Positions and sizes in the figure, in inches.
LEFT, LEFT_WIDTH = 0.45, 3.85
RIGHT, RIGHT_WIDTH = 4.8, 2.25
CHART_BOTTOM, CHART_HEIGHT = 0.5, 0.8
TITLE_HEIGHT = 0.24
PAIRED_PLOT_HEIGHT = 1.75

GRADIENT_RANGE = (1e-7, 10)
COST_RANGE = (1e-3, 5)
# Distinct from the orange and violet that encode signs.
NETWORK_COLORS = ("#1f83c9", FOREGROUND_COLOR)
MAX_CURVE_POINTS = 150
EPOCH_LIMITS = (100, 300, 1000, 3000, 10_000)


class PlaygroundFigure:
    """Reuses artists between runs and invalidates only changed ones, since creating them is slow."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._axes_pairs = [(self._add_axes(), self._add_axes()) for _ in range(2)]
        self._network_plots = [NetworkPlot(view, *axes_pair) for axes_pair in self._axes_pairs]
        self._gradient_axes = self._add_log_axes(GRADIENT_RANGE, [1e-6, 1e-3, 1])
        self._gradient_axes.set_title(
            localize_text("size of the gradient, by layer", "wielkość gradientu w warstwach"), size=9, pad=3
        )
        self._gradient_axes.grid(False, axis="x")
        self._gradient_axes.set_xlim(0, 1)
        self._gradient_bars = [
            view.add_line(self._gradient_axes, linewidth=9, solid_capstyle="butt")
            for _ in self._network_plots
        ]
        self._cost_axes = self._add_log_axes(COST_RANGE, [0.001, 0.01, 0.1, 1])
        self._cost_axes.set_title(localize_text("cost, by epoch", "koszt w kolejnych epokach"), size=9, pad=3)
        self._cost_axes.locator_params(axis="x", nbins=4)
        self._cost_curves = [
            [view.add_line(self._cost_axes, dashes, linewidth=1.3) for dashes in "-:"]
            for _ in self._network_plots
        ]
        self._network_count = 0
        self._network_legend_entries: list[tuple[str, str]] | None = None

    def reset_artists(self, settings: Settings, activation_registry: Mapping[str, Activation]) -> None:
        data = settings.create_dataset()
        output = (
            activation_registry[settings.output] if settings.output else get_default_output_activation(data)
        )
        hidden_activations = [
            [activation_registry[name] for name in names] for names in settings.get_hidden_activation_names()
        ]
        if len(hidden_activations) != self._network_count:
            self._lay_out_axes(len(hidden_activations))
        colors = NETWORK_COLORS[: len(hidden_activations)]
        for index, activations in enumerate(hidden_activations):
            self._network_plots[index].reset_artists(
                data, settings.widths, [activation.label for activation in [*activations, output]]
            )
            for line in (self._gradient_bars[index], *self._cost_curves[index]):
                line.set_color(colors[index])
        connection_centres = self._network_plots[0].connection_centres
        if not np.array_equal(connection_centres, self._gradient_axes.get_xticks()):
            self._gradient_axes.set_xticks(
                connection_centres,
                [*map(str, range(1, len(connection_centres))), localize_text("output", "wyjście")],
            )
            self._view.static_layer.invalidate_cache(self._gradient_axes)
        network_entries = (
            list(zip(map(format_network_name, hidden_activations), colors, strict=True))
            if len(hidden_activations) > 1
            else []
        )
        if network_entries != self._network_legend_entries:
            self._network_legend_entries = network_entries
            self._rebuild_legend(network_entries)

    def update_artists(
        self, experiment: Experiment, run_diagnostics: Sequence[LayerDiagnostics], is_playing: bool
    ) -> None:
        # Two networks take twice the time, and their plots are smaller.
        is_draft = is_playing and len(experiment.runs) > 1
        limit = next(limit for limit in EPOCH_LIMITS if experiment.epoch <= limit)
        if self._cost_axes.get_xlim() != (0, limit):
            self._cost_axes.set_xlim(0, limit)
            self._view.static_layer.invalidate_cache(self._cost_axes)
        for index, (run, diagnostics) in enumerate(zip(experiment.runs, run_diagnostics, strict=True)):
            self._network_plots[index].update_artists(run, diagnostics, is_draft)

            positions = self._network_plots[0].connection_centres + 0.036 * (
                index - (len(run_diagnostics) - 1) / 2
            )
            # `fmin` gives NaN the full height.
            sizes = np.fmin(diagnostics.gradients, GRADIENT_RANGE[1]).clip(GRADIENT_RANGE[0])
            heights = [[GRADIENT_RANGE[0], size, np.nan] for size in sizes]
            self._gradient_bars[index].set_data(np.repeat(positions, 3), np.ravel(heights))

            records = run.history[:: len(run.history) // MAX_CURVE_POINTS + 1] + run.history[-1:]
            points = [(record.epoch, record.cost, record.test_cost) for record in records]
            if run.diverged:
                points.append((run.divergence_epoch, np.inf, np.inf))
            epochs, *costs = np.transpose(points)
            for curve, cost in zip(self._cost_curves[index], costs, strict=True):
                curve.set_data(epochs, cost.clip(*COST_RANGE))

    def _lay_out_axes(self, network_count: int) -> None:
        self._network_count, figure = network_count, self._view.figure
        height = RIGHT_WIDTH if network_count == 1 else PAIRED_PLOT_HEIGHT
        plots_bottom = CHART_BOTTOM + CHART_HEIGHT + TITLE_HEIGHT + 0.05
        figure.set_size_inches(WIDTH_INCHES, plots_bottom + network_count * (height + TITLE_HEIGHT))

        def set_position_in_inches(axes: Axes, *inches: float) -> None:
            axes.set_position(tuple(inches / np.tile(figure.get_size_inches(), 2)))

        set_position_in_inches(self._gradient_axes, LEFT, CHART_BOTTOM, LEFT_WIDTH, CHART_HEIGHT)
        set_position_in_inches(self._cost_axes, RIGHT, CHART_BOTTOM, RIGHT_WIDTH, CHART_HEIGHT)
        for index, (diagram_axes, surface_axes) in enumerate(self._axes_pairs):
            bottom = plots_bottom + (network_count - 1 - index) * (height + TITLE_HEIGHT)
            set_position_in_inches(diagram_axes, LEFT, bottom, LEFT_WIDTH, height)
            set_position_in_inches(surface_axes, RIGHT + (RIGHT_WIDTH - height) / 2, bottom, height, height)
            for artist in (diagram_axes, surface_axes, self._gradient_bars[index], *self._cost_curves[index]):
                artist.set_visible(index < network_count)
        self._view.static_layer.invalidate_cache(*figure.axes)

    def _add_axes(self) -> Axes:
        return self._view.figure.add_axes((0, 0, 1, 1))

    def _add_log_axes(self, limits: tuple[float, float], ticks: list[float]) -> Axes:
        axes = self._add_axes()
        axes.set(yscale="log", ylim=limits, yticks=ticks)
        axes.minorticks_off()
        axes.tick_params(labelsize=8, length=2, pad=2)
        return axes

    def _rebuild_legend(self, network_entries: list[tuple[str, str]]) -> None:
        """Replace the legend. `network_entries` has each network's name and colour if there are two."""

        def create_legend_handle(**style: object) -> Line2D:
            return Line2D([], [], **{"markersize": 6, "linewidth": 1.5} | style)  # type: ignore[arg-type]

        entries = [
            (create_legend_handle(color=CLASS_COLORS[1], linewidth=5), "> 0"),
            (create_legend_handle(color=CLASS_COLORS[0], linewidth=5), "< 0"),
            (create_legend_handle(**DEAD_MARKER_STYLE), localize_text("dead", "martwy")),
            (create_legend_handle(**SATURATED_MARKER_STYLE), localize_text("saturated", "nasycony")),
            (
                create_legend_handle(color=MUTED_COLOR, marker="o", markeredgewidth=0, markersize=5),
                localize_text("training", "uczący"),
            ),
            (
                create_legend_handle(
                    color=MUTED_COLOR,
                    marker="o",
                    markeredgecolor=FOREGROUND_COLOR,
                    markersize=4,
                    linestyle=":",
                ),
                localize_text("test", "testowy"),
            ),
        ]
        for name, color in network_entries:
            # A name that lists several activations would make the legend wider than the figure.
            entries.append(
                (
                    create_legend_handle(color=color, linewidth=5),
                    localize_text("mixed", "różne") if " + " in name else name,
                )
            )
        self._view.figure.legends.clear()
        self._view.figure.legend(
            *zip(*entries, strict=True),
            loc="lower center",
            ncols=len(entries),
            fontsize=8,
            borderaxespad=0.1,
            columnspacing=1.1,
            handlelength=1.8,
            handletextpad=0.6,
        )
