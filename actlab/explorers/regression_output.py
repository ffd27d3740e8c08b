"""Linear and sigmoid output neurons on an unbounded regression target."""

from collections.abc import Iterator

import numpy as np

from actlab.activations import LINEAR, RELU, SIGMOID, Activation, Array
from actlab.datasets import Dataset
from actlab.initialisation import initialize_he
from actlab.language import Text, localize_text
from actlab.live.controls import create_checkbox
from actlab.live.style import FOREGROUND_COLOR, MUTED_COLOR, get_line_style
from actlab.live.view import View, explorer
from actlab.network import Network
from actlab.training import Training, compute_score

TRAINING_X_LIMIT, PLOTTED_X_LIMIT = 2.0, 4.0
POINT_COUNT = 60
STEP_COUNT = 1500
STEPS_PER_FRAME = 100


def compute_target(x: Array) -> Array:
    return 2 * x + 0.5 * np.abs(x)


class RegressionModel:
    """A small ReLU network fitted to noisy samples of `compute_target`. It predicts in target units."""

    def __init__(self, output: Activation, rescaled: bool, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        x = rng.uniform(-TRAINING_X_LIMIT, TRAINING_X_LIMIT, 2 * POINT_COUNT)
        y = compute_target(x) + rng.normal(0, 0.25, len(x))
        (self.x, self.x_test), (self.y, self.y_test) = np.split(x, 2), np.split(y, 2)
        # The target values that correspond to the outputs 0 and 1.
        self.low, self.high = (float(self.y.min()), float(self.y.max())) if rescaled else (0.0, 1.0)
        target, test_target = np.split((y - self.low) / (self.high - self.low), 2)
        data = Dataset(Text("ramp", "rampa"), self.x[:, None], target, self.x_test[:, None], test_target, 0)
        network = Network.for_data(data, [8], RELU, output, start=initialize_he, seed=seed)
        # The sigmoid's derivative reduces the gradient, so it needs a higher learning rate.
        rate = 0.5 if output.name == "sigmoid" else 0.03
        self.run = Training(network, data, rate=rate, batch_size=None, record=False)

    def train_steps(self, steps: int = STEP_COUNT) -> RegressionModel:
        for _ in self.run.run_steps(steps):
            pass
        return self

    def __call__(self, x: Array) -> Array:
        return self.low + (self.high - self.low) * self.run.network.predict(x[:, None])[:, 0]

    @property
    def r_squared(self) -> float:
        return compute_score(self(self.x_test)[:, None], self.y_test, class_count=0)


@explorer
def regression_output(linear: Activation = LINEAR, sigmoid: Activation = SIGMOID) -> View:
    view = View(localize_text("The output neuron in regression", "Neuron wyjściowy w regresji"), height=3.4)
    (axes,) = view.axes
    grid = np.linspace(-PLOTTED_X_LIMIT, PLOTTED_X_LIMIT, 81)
    sample_model = RegressionModel(linear, rescaled=False)
    axes.plot(
        sample_model.x,
        sample_model.y,
        "o",
        color=FOREGROUND_COLOR,
        markersize=2.5,
        label=localize_text("examples", "przykłady"),
    )
    axes.plot(
        grid,
        compute_target(grid),
        ":",
        color=FOREGROUND_COLOR,
        linewidth=1,
        label=localize_text("true relation", "prawdziwa zależność"),
    )
    names = [
        localize_text("linear output", "wyjście liniowe"),
        localize_text("sigmoid output", "wyjście sigmoidalne"),
    ]
    outputs = [linear, sigmoid]
    curves = [
        view.add_line(axes, **get_line_style(activation) | {"label": name, "linewidth": 2.5})
        for activation, name in zip(outputs, names, strict=True)
    ]
    limit_lines = view.add_line(
        axes,
        "--",
        color=MUTED_COLOR,
        linewidth=1,
        label=localize_text("sigmoid's limits", "granice sigmoidy"),
    )
    axes.set(
        xlim=(-PLOTTED_X_LIMIT, PLOTTED_X_LIMIT),
        ylim=(-8, 11),
        yticks=range(-5, 11, 5),
        xlabel="x",
        ylabel="y",
    )
    view.add_legend(column_count=3)

    def update_frame(rescaled: bool) -> Iterator[str]:
        models = [RegressionModel(output, rescaled) for output in outputs]
        low, high = models[1].low, models[1].high
        limit_lines.set_data(
            [-PLOTTED_X_LIMIT, PLOTTED_X_LIMIT, np.nan, -PLOTTED_X_LIMIT, PLOTTED_X_LIMIT],
            [low, low, np.nan, high, high],
        )
        for _ in range(STEP_COUNT // STEPS_PER_FRAME):
            summaries = []
            for name, model, curve in zip(names, models, curves, strict=True):
                predictions = model.train_steps(STEPS_PER_FRAME)(grid)
                curve.set_data(grid, predictions)
                summaries.append(
                    localize_text(
                        "{name}: test R² = {r:.2f}; at x = {x} it answers {answer:.1f} for a true {true}.",
                        "{name}: testowe R² = {r:.2f}; dla x = {x} daje {answer:.1f}, a powinno {true}.",
                        name=name.capitalize(),
                        r=model.r_squared,
                        x=PLOTTED_X_LIMIT,
                        answer=predictions[-1],
                        true=compute_target(grid)[-1],
                    )
                )
            yield "\n".join(summaries)

    return view.bind_controls(
        update_frame,
        rescaled=create_checkbox(
            localize_text("rescale the targets to [0, 1]", "przeskaluj y do przedziału [0; 1]")
        ),
    )
