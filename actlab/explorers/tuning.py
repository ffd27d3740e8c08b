"""Compares activations on the digits data set over a range of learning rates."""

from collections.abc import Sequence

from actlab.activations import SIGMOID, TANH, Activation
from actlab.experiments.digit_runs import LEARNING_RATES
from actlab.explorers._accuracy_plots import create_depth_slider, create_scale_slider
from actlab.explorers._activation_list import resolve_activations
from actlab.explorers._tuning_plot import create_tuning_view
from actlab.language import localize_text
from actlab.live.view import View, explorer


@explorer
def tuning(activations: Sequence[Activation | str] = (SIGMOID, TANH), depth: int = 1) -> View:
    return create_tuning_view(
        localize_text("A race at every learning rate", "Wyścig przy każdym współczynniku uczenia"),
        resolve_activations(activations),
        LEARNING_RATES,
        depth=create_depth_slider(depth, max_depth=4),
        scale=create_scale_slider(),
    )
