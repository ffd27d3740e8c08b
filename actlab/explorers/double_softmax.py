"""Training with softmax applied once, and with softmax applied before a cost that applies it again."""

from collections.abc import Callable, Iterator

from actlab import datasets
from actlab.experiments.setups import DESCENT_RATES, EPOCH_COUNT, Setup
from actlab.explorers._rate_sweep import RateSweepView, create_seed_slider
from actlab.language import localize_text
from actlab.live.style import FOREGROUND_COLOR
from actlab.live.view import View, explorer
from actlab.pytorch import DOUBLE_SOFTMAX_CROSS_ENTROPY, double_softmax_floor

SETUPS = Setup(depth=1), Setup(depth=1, cost=DOUBLE_SOFTMAX_CROSS_ENTROPY)


@explorer
def double_softmax(compute_floor: Callable[[int], float] = double_softmax_floor) -> View:
    view = RateSweepView(
        localize_text("Softmax once, and twice", "Softmax raz i dwa razy"),
        [localize_text("softmax once", "softmax raz"), localize_text("softmax twice", "softmax dwa razy")],
        (DESCENT_RATES[0], DESCENT_RATES[-1]),
    )
    floor = float(compute_floor(datasets.digits().classes))
    view.cost_axes.plot(
        [0, EPOCH_COUNT],
        [floor, floor],
        color=FOREGROUND_COLOR,
        linestyle="--",
        linewidth=1,
        label=localize_text("floor: {floor:.3f}", "kres dolny: {floor:.3f}", floor=floor),
    )
    view.add_legend()

    def update_frame(seed: int) -> Iterator[str]:
        yield from view.draw_setups(SETUPS, seed)

    return view.bind_controls(update_frame, seed=create_seed_slider())
