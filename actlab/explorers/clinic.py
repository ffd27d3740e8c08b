"""Unlabelled networks that fail to learn, to diagnose from their layer statistics and then fix."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import ipywidgets as widgets
import numpy as np

from actlab import layer_statistics
from actlab.activations import Array
from actlab.experiments import faults
from actlab.experiments.faults import DEPTH, FAULTS, FIXES, Fault, Fix, LayerReport
from actlab.experiments.setups import EPOCH_COUNT, RunResult, Setup, create_network
from actlab.explorers._rate_sweep import configure_validation_axes
from actlab.language import localize_text
from actlab.live.components import create_button
from actlab.live.controls import create_checkbox, create_dropdown
from actlab.live.panel import create_row
from actlab.live.style import CLASS_COLORS, MUTED_COLOR
from actlab.live.view import View, explorer

LAYER_NUMBERS = np.arange(1, DEPTH + 1)
BIN_CENTRES = np.linspace(-1.5, 2, 36)
SIZE_LIMITS = (1e-9, 1e3)


@lru_cache(maxsize=16)
def sample_case(number: int) -> tuple[Fault, Setup]:
    """Return case `number`. Each aligned block of `len(FAULTS)` numbers has every fault once."""
    block, index = divmod(number, len(FAULTS))
    fault = list(FAULTS.values())[np.random.default_rng(block).permutation(len(FAULTS))[index]]
    return fault, faults.sample_faulty_setup(fault, np.random.default_rng(number))


def compute_histogram_bars(activations: Sequence[Array]) -> tuple[Array, Array]:
    """Return one NaN-separated line of horizontal bars. The outer bins include all values beyond them."""
    bin_edges = (BIN_CENTRES[1:] + BIN_CENTRES[:-1]) / 2
    points = []
    for number, a in zip(LAYER_NUMBERS, activations, strict=True):
        counts = np.bincount(np.digitize(a.ravel(), bin_edges), minlength=len(BIN_CENTRES))
        # The square root keeps small bars visible beside ReLU's spike at zero.
        for centre, half_width in zip(BIN_CENTRES, 0.45 * np.sqrt(counts / counts.max()), strict=True):
            if half_width:
                points += [(number - half_width, centre), (number + half_width, centre), (np.nan, np.nan)]
    x, y = np.transpose(points)
    return x, y


def _describe_run(result: RunResult) -> str:
    if result.diverged:
        return localize_text("training diverges", "uczenie jest rozbieżne")
    return localize_text("accuracy {value:.0%}", "dokładność {value:.0%}", value=result.validation_accuracy)


def _describe_diagnosis(diagnosis: Fault | None, fault: Fault) -> str:
    if diagnosis is None:
        return localize_text("What is wrong with it?", "Co jej dolega?")
    if diagnosis is fault:
        return localize_text("✓ Right diagnosis. ", "✓ Trafna diagnoza. ") + str(fault.evidence)
    return localize_text("✗ That would look like this: ", "✗ To wyglądałoby tak: ") + str(diagnosis.evidence)


def _describe_fix(fix: Fix, result: RunResult) -> str:
    works = result.validation_accuracy >= faults.MIN_FIXED_ACCURACY
    return localize_text(
        "{mark} Started again with “{fix}”: {outcome}. All panels now show the changed network.",
        "{mark} Od nowa, z poprawką „{fix}”: {outcome}. Wykresy pokazują teraz zmienioną sieć.",
        mark="✓" if works else "✗",
        fix=fix.label,
        outcome=_describe_run(result),
    )


def _configure_axes(view: View) -> None:
    histogram_axes, size_axes, flat_axes, accuracy_axes = view.axes
    for axes in (histogram_axes, size_axes, flat_axes):
        axes.set(
            xlim=(0.4, DEPTH + 0.6),
            xticks=LAYER_NUMBERS,
            xlabel=localize_text("hidden layer", "warstwa ukryta"),
        )
    histogram_axes.set(
        title=localize_text("histograms of the activations", "histogramy aktywacji"),
        ylabel="a",
        ylim=(-1.6, 2.1),
    )
    histogram_axes.set_yticks([-1, 0, 1, 2], ["−1", "0", "1", "≥ 2"])
    size_axes.set(
        title=localize_text("sizes", "wielkości"), yscale="log", ylim=(SIZE_LIMITS[0] / 4, SIZE_LIMITS[1] * 4)
    )
    size_axes.set_yticks(
        [SIZE_LIMITS[0], 1e-6, 1e-3, 1, SIZE_LIMITS[1]], ["≤ 10⁻⁹", "10⁻⁶", "10⁻³", "1", "≥ 10³"]
    )
    size_axes.minorticks_off()
    flat_axes.set(title=localize_text("flat share", "udział płaskich"), ylim=(-0.05, 1.05))
    flat_axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    configure_validation_axes(accuracy_axes)
    accuracy_axes.set(xlim=(0, EPOCH_COUNT), xlabel=localize_text("epoch", "epoka"))


@explorer
def clinic(report: LayerReport = layer_statistics.layer_report, seed: int | None = None) -> View:
    """Start with a healthy network. `seed` determines the faulty ones; by default they differ every time."""
    view = View(localize_text("Why does it not learn?", "Dlaczego się nie uczy?"), 2, 2, height=4.9)
    histogram_axes, size_axes, flat_axes, accuracy_axes = view.axes
    histogram_line = view.add_line(
        histogram_axes, color=CLASS_COLORS[0], linewidth=2.6, solid_capstyle="butt"
    )
    activation_line = view.add_line(
        size_axes, "o-", color=CLASS_COLORS[0], label=localize_text("activations", "aktywacje")
    )
    gradient_line = view.add_line(
        size_axes, "s-", color=CLASS_COLORS[1], label=localize_text("weights' gradient", "gradient wag")
    )
    flat_line = view.add_line(flat_axes, "D-", color=CLASS_COLORS[3], markersize=5)
    original_line = view.add_line(
        accuracy_axes, color=MUTED_COLOR, label=localize_text("as found", "bez zmian")
    )
    fixed_line = view.add_line(
        accuracy_axes, color=CLASS_COLORS[2], label=localize_text("with your fix", "z twoją poprawką")
    )
    _configure_axes(view)
    view.add_legend(5, columnspacing=1.2)
    first_number = len(FAULTS) * int(np.random.default_rng(seed).integers(10**8))

    def draw_layers(result: RunResult, is_trained: bool) -> None:
        network = result.network if is_trained else create_network(result.setup)
        activations, rows = faults.measure_layers(network, result.setup, report)
        activation_sizes, flat_shares, gradient_sizes = rows.T
        histogram_line.set_data(*compute_histogram_bars(activations))
        activation_line.set_data(LAYER_NUMBERS, activation_sizes.clip(*SIZE_LIMITS))
        gradient_line.set_data(LAYER_NUMBERS, gradient_sizes.clip(*SIZE_LIMITS))
        flat_line.set_data(LAYER_NUMBERS, flat_shares)

    def update_frame(case: int, is_trained: bool, diagnosis: Fault | None, fix: Fix | None) -> Iterator[str]:
        # Allow cancellation first: the button changes several controls in a row.
        yield ""
        fault, setup = sample_case(first_number + case - 1) if case else (None, faults.HEALTHY_SETUP)
        original = faults.run_cached_setup(setup)
        result = faults.run_cached_setup(fix.apply(setup)) if fix else original
        draw_layers(result, is_trained)
        original_line.set_data(range(len(original.accuracies)), original.accuracies)
        fixed_accuracies = result.accuracies if fix else []
        fixed_line.set_data(range(len(fixed_accuracies)), fixed_accuracies)
        name = localize_text("Network {case}", "Sieć {case}", case=case)
        summary = localize_text(
            "{name}: first cost {cost:.2f}, then {outcome}. ",
            "{name}: koszt początkowy {cost:.2f}, potem {outcome}. ",
            name=name if fault else localize_text("A healthy ReLU network", "Zdrowa sieć ReLU"),
            cost=original.costs[0],
            outcome=_describe_run(original),
        )
        if fault:
            summary += _describe_diagnosis(diagnosis, fault)
        else:
            summary += localize_text("Press “Next network”.", "Naciśnij „Następna sieć”.")
        yield summary + (f"\n{_describe_fix(fix, result)}" if fix else "")

    case = widgets.IntText(0)
    is_trained = create_checkbox(localize_text("measure after training", "pomiar po uczeniu"))
    diagnosis = create_dropdown(
        localize_text("diagnosis", "diagnoza"),
        {"?": None} | {str(item.label): item for item in FAULTS.values()},
    )
    fix = create_dropdown(
        localize_text("fix", "poprawka"), {"–": None} | {str(item.label): item for item in FIXES.values()}
    )

    def show_next_case() -> None:
        diagnosis.index, fix.index, is_trained.value = 0, 0, False
        case.value += 1

    next_button = create_button(localize_text("Next network", "Następna sieć"), show_next_case)
    return view.bind_controls(
        update_frame,
        [create_row(next_button, is_trained), create_row(diagnosis, fix)],
        case=case,
        is_trained=is_trained,
        diagnosis=diagnosis,
        fix=fix,
    )
