"""One sigmoid neuron trained from a saturated and an unsaturated initial weight, with two costs."""

from collections.abc import Iterator
from itertools import islice

from actlab.activations import SIGMOID, Activation, Array
from actlab.explorers.probability import compute_cross_entropy, load_tumour_radii
from actlab.language import format_number, localize_text
from actlab.live.controls import create_range_slider
from actlab.live.style import FOREGROUND_COLOR, MUTED_COLOR
from actlab.live.view import View, explorer

STEP_COUNT = 1000
STEPS_PER_FRAME = 100
# Each target is 20–30% above the minimum of its cost.
TARGET_COSTS = {"squared": 0.06, "entropy": 0.36}


def generate_descent_costs(
    activation: Activation, x: Array, y: Array, w: float, cost_name: str, rate: float = 1
) -> Iterator[float]:
    """Yield the cost before each gradient descent step, from weight `w` and bias 0."""
    b = 0.0
    while True:
        z = w * x + b
        a = activation.function(z)
        error = a - y
        if cost_name == "squared":
            yield float(error @ error) / (2 * len(x))
            error *= activation.derivative(z)
        else:
            yield compute_cross_entropy(a, y)
        w -= rate * float(error @ x) / len(x)
        b -= rate * float(error.sum()) / len(x)


def count_steps_to_target(costs: list[float], cost_name: str) -> int | None:
    return next((step for step, value in enumerate(costs) if value < TARGET_COSTS[cost_name]), None)


@explorer
def saturation(activation: Activation = SIGMOID) -> View:
    view = View(localize_text("Saturation slows learning", "Nasycenie spowalnia uczenie"), column_count=2)
    x, y = load_tumour_radii()
    titles = [
        localize_text("squared error", "błąd kwadratowy"),
        localize_text("cross-entropy", "entropia krzyżowa"),
    ]
    lines, baseline_costs = {}, {}
    for axes, cost_name, title, y_limit in zip(view.axes, TARGET_COSTS, titles, (0.45, 6.5), strict=True):
        baseline_costs[cost_name] = list(
            islice(generate_descent_costs(activation, x, y, 0.0, cost_name), STEP_COUNT + 1)
        )
        axes.plot(
            baseline_costs[cost_name],
            "--",
            color=FOREGROUND_COLOR,
            linewidth=1.2,
            label=localize_text("start at w = 0", "start z w = 0"),
        )
        lines[cost_name] = view.add_line(
            axes, color=activation.colour, label=localize_text("your start", "wybrany start")
        )
        axes.axhline(
            TARGET_COSTS[cost_name],
            color=MUTED_COLOR,
            linestyle=":",
            linewidth=1.2,
            label=localize_text("goal", "cel"),
        )
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.set(
            title=title,
            xlabel=localize_text("step", "krok"),
            ylabel=localize_text("cost", "koszt"),
            xlim=(0, STEP_COUNT),
            ylim=(0, y_limit),
        )
    view.add_legend()

    def format_step_count(costs: list[float], cost_name: str) -> str:
        steps = count_steps_to_target(costs, cost_name)
        return f"> {len(costs) - 1}" if steps is None else format_number(steps)

    def update_frame(w: float) -> Iterator[str]:
        runs = {
            cost_name: generate_descent_costs(activation, x, y, w, cost_name) for cost_name in TARGET_COSTS
        }
        costs = {cost_name: [next(runs[cost_name])] for cost_name in TARGET_COSTS}
        for _ in range(STEP_COUNT // STEPS_PER_FRAME):
            for cost_name, line in lines.items():
                costs[cost_name] += islice(runs[cost_name], STEPS_PER_FRAME)
                line.set_data(range(len(costs[cost_name])), costs[cost_name])
            yield localize_text(
                "Steps to the goal from w = {w}: {squared} with squared error, {entropy} with cross-entropy."
                "\nFrom w = 0: {baseline_squared} and {baseline_entropy}.",
                "Liczba kroków do celu od w = {w}: {squared} przy błędzie kwadratowym, {entropy} przy "
                "entropii krzyżowej.\nOd w = 0 odpowiednio {baseline_squared} i {baseline_entropy}.",
                w=w,
                **{cost_name: format_step_count(costs[cost_name], cost_name) for cost_name in TARGET_COSTS},
                **{
                    f"baseline_{cost_name}": format_step_count(baseline_costs[cost_name], cost_name)
                    for cost_name in TARGET_COSTS
                },
            )

    return view.bind_controls(
        update_frame,
        w=create_range_slider(localize_text("starting weight w", "waga początkowa w"), -7, 3, 0.5, -5),
    )
