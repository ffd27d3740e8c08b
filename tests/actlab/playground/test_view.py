import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from actlab import datasets, explore
from actlab.activations import Activation, tanh, tanh_derivative
from actlab.layers import layer_backward, layer_forward
from actlab.network import Network
from actlab.playground import experiment
from actlab.playground.experiment import compute_diagnostics
from actlab.playground.network_plot import SURFACE_PIXELS, create_grid
from actlab.training import Training
from tests.support.playground_page import open_notebook_with_cells

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


def get_weights(view, network_index=0):
    return np.concatenate([layer.w.ravel() for layer in view.experiment.runs[network_index].network.layers])


def click_button(view, button):
    view.buttons[button].click()
    return view.set_controls()


def play_epochs(view, epochs):
    target_epoch = view.experiment.epoch + epochs
    click_button(view, "play")
    while view.experiment.epoch < target_epoch and view.frame_scheduler.is_running:
        time.sleep(0.005)


@pytest.mark.integration
def test_code_reproduces_run_with_hyperparameter_changes():
    view = explore.playground(data="spirals", classes=3, batch_size=3, versus="relu", seed=4)
    view.set_controls(activation_2="gelu", width_1=5)
    play_epochs(view, 2)
    view.set_controls(rate=0.1, penalty=(0.001, 0), batch_size=30)
    click_button(view, "play")
    click_button(view, "step")
    assert "changes=" in view.code and not view.frame_scheduler.is_running

    repeated = eval(view.code)
    assert repeated.caption == view.caption
    for network_index in (0, 1):
        np.testing.assert_array_equal(get_weights(repeated, network_index), get_weights(view, network_index))
    without_changes = eval(re.sub(r"changes=\{.*\}, ", "", view.code))
    assert not np.array_equal(get_weights(without_changes), get_weights(view))


@pytest.mark.integration
def test_buttons_step_reset_and_reseed():
    view = explore.playground(versus="relu")
    start = get_weights(view)
    np.testing.assert_array_equal(start, get_weights(view, 1))
    assert "epoch 1," in click_button(view, "step").caption
    assert not np.array_equal(get_weights(view), start)
    view.set_controls(rate=0.3)
    np.testing.assert_array_equal(get_weights(click_button(view, "reset")), start)
    assert "rate=0.3" in view.code and "changes" not in view.code
    assert not np.array_equal(get_weights(click_button(view, "reseed")), start)


def get_normalized_svg(view):
    """Return the SVG of both layers without the randomly generated element ids."""
    return re.sub(r"\bm[0-9a-f]{10}\b", "", view.static_layer.widget.value + view._dynamic_layer.value)


@pytest.mark.parametrize(
    ("before", "selections", "after"),
    [
        ({"epochs": 120}, {"data": "hills"}, {"data": "hills"}),
        ({}, {"versus": "relu"}, {"versus": "relu"}),
        (
            {"data": "spirals", "classes": 4, "widths": [5, 5, 5], "versus": "relu"},
            {"depth": 1, "versus": "", "classes": 2},
            {"data": "spirals", "classes": 2, "widths": [5]},
        ),
        ({"widths": [4, 4]}, {"width_2": 7}, {"widths": [4, 7]}),
        ({"widths": [4]}, {"activation": "relu"}, {"widths": [4], "activations": "relu"}),
    ],
)
@pytest.mark.integration
def test_dropdown_change_renders_same_figure_as_new_playground(before, selections, after):
    changed, fresh = explore.playground(**before).set_controls(**selections), explore.playground(**after)
    assert (changed.code, get_normalized_svg(changed), changed.render_snapshot()) == (
        fresh.code,
        get_normalized_svg(fresh),
        fresh.render_snapshot(),
    )


@pytest.mark.integration
def test_playground_uses_given_functions():
    def double_gradients(x, w, z, grad_a, slope):
        grad_x, grad_w, grad_b = layer_backward(x, w, z, grad_a, slope)
        return grad_x, 2 * grad_w, 2 * grad_b

    def shift_bias(x, w, b, phi):
        return layer_forward(x, w, b + 1, phi)

    custom_activation = Activation("mine", tanh, tanh_derivative)
    custom_view = explore.playground(
        custom_activation, backward=double_gradients, activations="mine", rate=0.05, epochs=2
    )
    np.testing.assert_allclose(get_weights(custom_view), get_weights(explore.playground(rate=0.1, epochs=2)))
    assert custom_view.code.startswith(
        "explore.playground(Activation('mine', tanh, tanh_derivative), backward=double_gradients"
    )
    assert explore.playground(forward=shift_bias).caption != explore.playground().caption


@pytest.mark.integration
def test_playground_pauses_and_reports_student_error():
    broken = []

    def derivative(z):
        return 1 / 0 if broken else tanh_derivative(z)

    view = explore.playground(Activation("mine", tanh, derivative), activations="mine")
    broken.append(True)
    click_button(view, "play").frame_scheduler.wait()
    assert "function derivative stopped with an error." in view.caption
    assert "ZeroDivisionError" in view.caption
    assert not view.is_playing
    assert "epoch 0" in view.set_controls(activation="relu").caption


@pytest.mark.filterwarnings("error")
@pytest.mark.integration
def test_divergence_keeps_frame_and_other_network_continues(language):
    view = explore.playground(data="hills", activations="linear", versus="sigmoid", rate=1, epochs=3)
    assert [run.diverged for run in view.experiment.runs] == [True, False]
    assert view.experiment.runs[1].epoch == 3
    assert {"en": "Lower the learning rate", "pl": "Zmniejsz współczynnik"}[language] in view.caption
    assert not view.error_message
    assert all(image.get_array()[..., 3].any() for axes in view.figure.axes for image in axes.images)


@pytest.mark.integration
def test_play_stops_at_divergence_or_max_epoch(monkeypatch):
    monkeypatch.setattr(experiment, "MAX_EPOCH", 3)
    for view in (explore.playground(data="slope", activations="linear", rate=10), explore.playground()):
        click_button(view, "play").frame_scheduler.wait()
        assert not view.is_playing and view.experiment.is_finished and view.experiment.epoch <= 3


@pytest.mark.integration
def test_play_after_divergence_restarts_with_current_rate():
    view = explore.playground(data="slope", activations="linear", rate=10, epochs=1).set_controls(rate=0.01)
    view.buttons["play"].click()
    click_button(view, "play")
    assert "diverged" not in view.caption and "rate=0.01" in view.code


def test_surface_shows_own_layer_at_every_pixel():
    pixel_index = 100

    def forward_with_outlier(x, w, b, phi):
        z, _ = layer_forward(x, w, b, phi)
        z[(x == create_grid(SURFACE_PIXELS)[pixel_index]).all(axis=1)] = 50
        return z, phi(z)

    actual, expected = (
        explore.playground(widths=[], forward=forward).figure.axes[1].images[0].get_array()
        for forward in (forward_with_outlier, layer_forward)
    )
    assert np.flatnonzero((actual != expected).any(axis=2)).tolist() == [pixel_index]


def test_compute_diagnostics_assigns_masks_to_their_layers():
    network = Network.for_data(data := datasets.xor(), [3, 4, 2], ["relu", "relu", "tanh"])
    for layer, bias in zip(network.layers, ([1, -99, 1], [9, 9, 9, -99], [-99, 0]), strict=False):
        layer.b[:] = bias
    network.layers[2].w[:] = 0
    diagnostics = compute_diagnostics(Training(network, data))
    assert [mask.tolist() for mask in diagnostics.dead] == [[0, 1, 0], [0, 0, 0, 1], [0, 0]]
    assert [mask.tolist() for mask in diagnostics.saturated] == [[0, 0, 0], [0, 0, 0, 0], [1, 0]]


@pytest.mark.integration
def test_network_plot_marks_dead_and_saturated_neurons():
    view = explore.playground(data="xor", widths=[8, 8], activations="relu", versus="tanh", rate=3, epochs=20)
    diagrams = view.figure.axes[0:4:2]
    for run, diagram, marker, kind in zip(
        view.experiment.runs, diagrams, "xo", ("dead", "saturated"), strict=True
    ):
        *_, markers = (line for line in diagram.lines if line.get_marker() == marker)
        assert (
            len(markers.get_xdata())
            == sum(mask.sum() for mask in getattr(compute_diagnostics(run), kind))
            > 0
        )


@pytest.mark.integration
def test_diagnostics_treat_slope_rounded_to_zero_as_saturation():
    view = explore.playground(versus="relu")
    for run in view.experiment.runs:
        run.network.layers[0].b -= 100
    smooth, flat = (compute_diagnostics(run) for run in view.experiment.runs)
    assert smooth.saturated[0].all() and not smooth.dead[0].any()
    assert flat.dead[0].all() and not flat.saturated[0].any()
    tanh_line, relu_line = click_button(view, "step").caption.splitlines()
    assert "All of layer 1 is saturated" in tanh_line and "All of layer 1 is dead" in relu_line


@pytest.mark.integration
def test_selecting_mixed_keeps_run():
    view = explore.playground(widths=[2, 2], epochs=2)
    weights = get_weights(view)
    view.set_controls(activation="")
    assert view.experiment.epoch == 2 and np.array_equal(get_weights(view), weights)


@pytest.mark.integration
@pytest.mark.parametrize(
    ("data", "classes", "is_explained"), [("rings", 2, True), ("hills", 2, True), ("rings", 3, False)]
)
def test_caption_explains_softmax_of_one_output(data, classes, is_explained):
    view = explore.playground(data=data, classes=classes, widths=[2], output="softmax", epochs=1)
    assert ("softmax of a single number is always 1" in view.caption) == is_explained


@pytest.mark.integration
def test_dropdowns_accept_extreme_values():
    view = explore.playground(widths=[2])
    for choices in (
        {"depth": 0, "versus": "relu", "classes": 5, "output": "linear"},
        {"depth": 6, "width_1": 1, "width_6": 8, "data": "hills", "noise": 0.5, "output": "softmax"},
        {"rate": 10, "batch_size": 300, "penalty": (0, 0.1), "output": "", "activation": "softplus"},
    ):
        assert not click_button(view.set_controls(**choices), "step").error_message
        assert eval(view.code).caption == view.caption


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({"data": "moons"}, "'moons'"),
        ({"activations": "softmax"}, "activations cannot be 'softmax'"),
        ({"activations": ["relu"]}, "one for each width"),
        ({"widths": [4, 100]}, "from 1 to 8, not 100"),
        ({"epochs": 10**9}, "epochs takes"),
        ({"rate": float("nan")}, "rate takes"),
        ({"changes": {3: {"seed": 1}}}, "changes cannot be 'seed'"),
        ({"changes": 3}, "changes"),
        ({"activations": np.tanh}, "activations cannot be"),
        ({"learning_rate": 1}, "'learning_rate'"),
    ],
)
def test_playground_names_invalid_setting(options, expected_text):
    assert expected_text in explore.playground(**options).error_message


@pytest.mark.slow
@pytest.mark.integration
def test_playground_works_in_jupyterlab(lab):
    threads = "import threading; sum('(_run_frames)' in thread.name for thread in threading.enumerate())"
    setup_source = "from actlab.activations import *; mine = Activation('<b>x', tanh, tanh_derivative)"
    open_notebook_with_cells(
        lab,
        play=f"from actlab import explore\n{setup_source}\n(view := explore.playground(mine, versus='<b>x'))",
        # A new playground has a thread in the idle queue.
        loops=f"view.is_playing or view.frame_scheduler.wait()\n{threads}",
    )
    expect.set_options(timeout=60_000)
    keyboard = lab.page.keyboard

    def count_frame_threads():
        lab.run_cell("loops")
        return int(
            lab.get_cell("loops").locator(".jp-OutputArea-output", has_text=re.compile(r"\d")).inner_text()
        )

    lab.run_cell("play")
    panel = lab.get_cell("play").locator(".playground")
    caption, code = panel.locator(".actlab-caption"), panel.locator("code")
    expect(caption).to_contain_text("<b>x: epoch 0")
    assert panel.evaluate("node => node.scrollWidth <= node.closest('.jp-OutputArea-output').clientWidth")

    panel.get_by_label("learning rate").focus()
    keyboard.press("ArrowDown")
    expect(code).to_contain_text("explore.playground(mine, data='rings'")
    expect(code).to_contain_text("rate=0.1")
    panel.get_by_label("activation φ₂").focus()
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(caption).to_contain_text(re.compile(r"epoch \d\d"))
    assert count_frame_threads() == 1

    panel.get_by_role("button", name="Pause").click()
    expect(code).to_contain_text("epochs=")
    expect(caption).to_contain_text(f"epoch {re.search(r'epochs=([0-9]+)', code.inner_text())[1]},")
    assert count_frame_threads() == 0

    panel.get_by_role("button", name="Play").click()
    expect(panel.get_by_role("button", name="Pause")).to_be_visible()
    assert count_frame_threads() == 1
    lab.run_cell("play")
    expect(caption).to_contain_text("epoch 0")
    assert count_frame_threads() == 0
