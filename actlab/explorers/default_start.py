"""Training ReLU networks from PyTorch's default initialisation and from He's."""

from collections.abc import Iterator

from actlab.experiments.setups import ADAM_RATES, DESCENT_RATES, Setup
from actlab.explorers._rate_sweep import RateSweepView, create_seed_slider
from actlab.language import localize_text
from actlab.live.controls import create_checkbox, create_discrete_slider
from actlab.live.view import View, explorer


def list_setups(depth: int, uses_adam: bool) -> list[Setup]:
    """Return the setup with He's initialisation, then the one with PyTorch's."""
    return [Setup(depth=depth, uses_adam=uses_adam, uses_torch_defaults=flag) for flag in (False, True)]


@explorer
def default_start() -> View:
    view = RateSweepView(
        localize_text("PyTorch's default start, with ReLU", "Domyślna inicjalizacja w PyTorch, z ReLU"),
        [localize_text("He's rule", "reguła He"), localize_text("PyTorch's default", "domyślna w PyTorch")],
        (ADAM_RATES[0], DESCENT_RATES[-1]),
    )
    view.add_legend()

    def update_frame(depth: int, uses_adam: bool, seed: int) -> Iterator[str]:
        yield from view.draw_setups(list_setups(depth, uses_adam), seed)

    return view.bind_controls(
        update_frame,
        depth=create_discrete_slider(localize_text("hidden layers", "warstwy ukryte"), (2, 4, 6, 10), 10),
        uses_adam=create_checkbox(localize_text("use Adam", "użyj Adama")),
        seed=create_seed_slider(),
    )
