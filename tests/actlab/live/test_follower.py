"""Figures and checks that follow edits, in a real kernel."""

import time

import pytest

from actlab import explore
from actlab.live.idle_queue import HIDDEN_IDLE_DELAY_SECONDS
from tests.support.kernels import start_kernel
from tests.support.learners import FRAGILE_SIGMOID, RIGHT_SIGMOID

pytestmark = pytest.mark.integration

DERIVATIVE = "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - sigmoid(z))"
PLAIN_FUNCTIONS = "def f(z):\n    return {0} * z\ndef df(z):\n    return {0} + 0 * z"
MINE = "from actlab.activations import Activation\nmine = Activation('mine', f, df)"
PRINTING_FORWARD = (
    "def layer_forward(x, w, b, phi):\n    print('shape', x.shape)\n    z = x @ w + b\n    return z, phi(z)"
)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with start_kernel(tmp_path_factory.mktemp("workspace")) as running_kernel:
        yield running_kernel


def display_figure(kernel, call, name="figure"):
    """Display `call`, and bind its follower to `name`."""
    (result,) = kernel.run_for_outputs(name, f"view = {call}\n{name} = view.follower\nview", "execute_result")
    assert "application/vnd.jupyter.widget-view+json" in result["data"]


def test_figure_follows_answer_and_keeps_its_controls(kernel):
    display_figure(kernel, "explore.tangent(your_activation('sigmoid')).set_controls(z=2)")
    for cell_id, source, expected_origins in (
        ("sigmoid", RIGHT_SIGMOID, ["student", "library"]),
        ("sigmoid_derivative", DERIVATIVE, ["student", "student"]),
        ("sigmoid", RIGHT_SIGMOID.replace("-z", "-2 * z"), ["stand-in", "stand-in"]),
        ("sigmoid", RIGHT_SIGMOID, ["student", "student"]),
        ("sigmoid", RIGHT_SIGMOID.replace(":", ""), ["stand-in", "stand-in"]),
        ("sigmoid", RIGHT_SIGMOID, ["student", "student"]),
    ):
        kernel.run_cell(cell_id, source)
        origins, caption = kernel.evaluate("list(figure.panel.origins.values()), figure.panel.caption")
        assert origins == expected_origins and "0.881" in caption, source
    kernel.run_cell("scratch", "previous = figure.panel")
    kernel.run_cell("sigmoid", f"# The same code.\n{RIGHT_SIGMOID}")
    assert kernel.evaluate("figure.panel is previous")


def test_figures_follow_plain_functions(kernel):
    def get_text():
        return kernel.evaluate("figure.panel.error_message or figure.panel.caption")

    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(2))
    kernel.run_cell("mine", MINE)
    display_figure(kernel, "explore.derivative_check(mine)")
    display_figure(kernel, "explore.race([mine], depth=1, epochs=1)", "race")
    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(2))
    kernel.run_cell("mine", MINE)
    assert not kernel.evaluate("race.is_outdated")

    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(0))
    assert "formula 0," in get_text() and kernel.evaluate("race.is_outdated")
    previous_caption = kernel.evaluate("race.panel.caption")
    kernel.run_cell("scratch", "race.update_button.click()")
    assert kernel.evaluate("race.panel.caption") != previous_caption
    assert not kernel.evaluate("race.is_outdated")

    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(3).replace(":", "", 1))
    assert "The cell that defines `f` stopped with an error" in get_text()
    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(3).replace("3 * z", "max(0, z)**2"))
    assert get_text().startswith("Your function f ") and "element by element" in get_text()
    assert "Line 2, in `f`: `return max(0, z)**2`" in get_text()
    kernel.run_cell("functions", PLAIN_FUNCTIONS.format(3))
    kernel.run_cell("another", PLAIN_FUNCTIONS.format(4))
    assert "formula 3," in get_text()
    assert "the earlier f, df" in kernel.evaluate("figure.panel.create_children()[-1].value")


def test_figure_follows_only_variables_that_its_function_reads(kernel):
    kernel.run_cell("functions", PLAIN_FUNCTIONS.format("slope"))
    kernel.run_cell("mine", MINE)
    display_figure(kernel, "explore.derivative_check(mine)")
    for slope in (5, 7):
        kernel.run_cell("slope", f"slope = {slope}")
        assert f"formula {slope}," in kernel.evaluate("figure.panel.caption")
    kernel.run_cell("scratch", "calls = []\nfigure._state.listeners.append(lambda: calls.append(1))")
    kernel.run_cell("scratch", "samples = np.ones(3)")
    kernel.run_cell("slope", "slope = 2")
    assert kernel.evaluate("calls") == [1]


def test_variables_follow_answer_and_its_print_silences_nothing(kernel):
    kernel.run_cell(
        "passes",
        "from actlab.network import Network\npasses = {'forward': your('layer_forward')}\n"
        "network = Network([2, 1], ['linear'], **passes)",
    )
    display_figure(kernel, "explore.playground(**passes).set_controls(depth=1)", "first")
    kernel.run_cell("layer_forward", PRINTING_FORWARD)
    (stream,) = kernel.run_for_outputs("scratch", "network.predict(np.ones((3, 2)));", "stream")
    assert stream["text"] == "shape (3, 2)\n"

    assert kernel.evaluate("first.is_outdated, first.panel.buttons['play'].disabled") == (True, True)
    display_figure(kernel, "explore.playground(**passes)", "second")
    kernel.run_cell("scratch", "first.update_button.click()")
    assert kernel.evaluate("first.panel.origins, first.panel.settings.widths") == (
        {"layer_forward": "student"},
        [4],
    )
    source = """
import time
playgrounds = first.panel, second.panel
for playground in playgrounds:
    playground.buttons['play'].click()
count = 0
while min(playground.settings.epochs for playground in playgrounds) < 5:
    print(count := count + 1)
    autograder.examine('layer_forward', layer_forward)
    time.sleep(0.01)
for playground in playgrounds:
    playground.buttons['play'].click()
"""
    text = "".join(stream["text"] for stream in kernel.run_for_outputs("scratch", source, "stream"))
    assert text.split() == [str(number + 1) for number in range(kernel.evaluate("count"))]


@pytest.mark.parametrize(("source", "verdict"), [(RIGHT_SIGMOID, "right"), (FRAGILE_SIGMOID, "fragile")])
def test_check_output_says_when_its_code_has_changed(kernel, source, verdict):
    def run_for_updates(cell_id, code):
        updates = kernel.run_for_outputs(cell_id, code, "update_display_data")
        return [(update["data"]["text/plain"], update["metadata"]["actlab"]) for update in updates]

    kernel.run_cell("helper", "def helper(z):\n    return z")
    answer = source.replace("return", "z = helper(z)\n    return")
    kernel.check_answer("sigmoid", answer)
    assert run_for_updates("sigmoid", answer) == []
    ((text, metadata),) = run_for_updates("helper", "def helper(z):\n    return -z")
    assert text.startswith("The code has changed since this check.")
    assert (metadata["verdict"], metadata["answer_digest"]) == (verdict, "outdated")
    ((text, metadata),) = run_for_updates("helper", "def helper(z):\n    return z")
    assert text.startswith("sigmoid is right") and metadata["answer_digest"] != "outdated"
    ((text, _),) = run_for_updates("sigmoid", "def sigmoid(z)")
    assert text.startswith("The code has changed since this check.")


def test_training_figure_returns_first_frame_and_finishes_when_idle(kernel):
    call = "explore.race(['tanh'], depth=1, epochs=2)"
    source = f"import time\nidle_view = {call}\ntime.sleep(0.3)\nfirst_caption = idle_view.caption"
    kernel.run_cell("idle", source)
    assert "after epoch 0" in kernel.evaluate("first_caption")
    while kernel.evaluate("idle_view.frame_scheduler.is_running"):
        time.sleep(HIDDEN_IDLE_DELAY_SECONDS + 0.5)
    expected_caption = explore.race(["tanh"], depth=1, epochs=2).caption
    assert "after epoch 2" in expected_caption
    assert kernel.evaluate(f"idle_view.caption, {call}.set_controls().caption") == (expected_caption,) * 2
