"""Compares the five activations of `ingredients` over a range of learning rates."""

from actlab.activations import SIGMOID, TANH, Activation
from actlab.explorers._accuracy_plots import create_depth_slider
from actlab.explorers._tuning_plot import create_tuning_view
from actlab.explorers.ingredients import DEPTH, create_compared_activations
from actlab.language import localize_text
from actlab.live.view import View, explorer

# At `DEPTH`, these contain each activation's best of the seven `LEARNING_RATES`, in 4/7 of the time.
RATES = (0.1, 0.3, 1, 3)


@explorer
def ingredient_tuning(sigmoid: Activation = SIGMOID, tanh: Activation = TANH) -> View:
    return create_tuning_view(
        localize_text("Slope or centring, with tuned rates", "Nachylenie czy symetria po dostrojeniu η"),
        create_compared_activations(sigmoid, tanh),
        RATES,
        depth=create_depth_slider(DEPTH, max_depth=DEPTH),
    )
