"""Compares the activations with published values, SciPy and numerical derivatives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from actlab import activations
from actlab.activations import ACTIVATIONS, softmax, softmax_jacobian

ELEMENTWISE = [activation for activation in ACTIVATIONS.values() if activation.elementwise]
REFERENCE_FUNCTIONS = {
    "sigmoid": special.expit,
    "tanh": lambda z: 2 * special.expit(2 * z) - 1,
    "relu": lambda z: (z + abs(z)) / 2,
    "leaky_relu": lambda z: np.where(z < 0, z / 100, z),
    "linear": lambda z: z,
    "softmax": lambda z: special.softmax(z, axis=-1),
    "elu": lambda z: np.where(z > 0, z, special.expm1(z)),
    "softplus": lambda z: -special.log_expit(-z),
    "gelu": lambda z: z * special.erfc(-z / np.sqrt(2)) / 2,
    "silu": lambda z: z * special.expit(z),
}
deterministic_settings = settings(max_examples=25, derandomize=True, deadline=None, database=None)
logits = arrays(float, array_shapes(max_dims=2), elements=st.floats(-30, 30) | st.floats(-1e4, 1e4))
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("name", "z", "expected"),
    [
        ("sigmoid", [-1, 0, 1], [0.26894143, 0.5, 0.7310586]),
        ("tanh", [-1, 0, 1], [-0.76159418, 0, 0.76159418]),
        ("softmax", [-1, 0, 1], [0.09003058, 0.24472848, 0.66524094]),
        ("softmax", [10000, 10001, 10002, 10003], [0.0320586, 0.08714432, 0.23688284, 0.64391428]),
    ],
)
def test_activation_matches_onnx_reference_values(name, z, expected):
    assert_allclose(ACTIVATIONS[name].function(np.array(z, np.float32)), expected, rtol=3e-7)


@pytest.mark.parametrize("size", [7, 301, 5001])
def test_normal_cdf_matches_scipy_at_any_size(size):
    z = np.append(np.linspace(-37, 37, size), [np.nan, np.inf, -np.inf]).reshape(2, -1)
    assert_allclose(activations.normal_cdf(z), special.ndtr(z), rtol=1e-12, strict=True)


@pytest.mark.parametrize("name", REFERENCE_FUNCTIONS)
@deterministic_settings
@given(z=logits)
def test_activation_matches_scipy_without_mutating_input(name, z):
    original = z.copy()
    assert_allclose(
        ACTIVATIONS[name].function(z), REFERENCE_FUNCTIONS[name](original), rtol=1e-12, atol=1e-15
    )
    assert_array_equal(z, original)


@pytest.mark.parametrize("activation", ELEMENTWISE, ids=lambda activation: activation.name)
@deterministic_settings
@given(z=logits)
def test_derivative_matches_difference_quotient(activation, z):
    z, h = np.where(abs(z) < 1e-3, 1e-3, z), 1e-5
    quotient = (activation.function(z + h) - activation.function(z - h)) / (2 * h)
    assert_allclose(activation.derivative(z), quotient, atol=1e-6)


@deterministic_settings
@given(z=logits)
def test_softmax_jacobian_matches_difference_quotients(z):
    z = z.ravel()
    steps = 1e-5 * np.eye(len(z))
    assert_allclose(softmax_jacobian(z), (softmax(z + steps) - softmax(z - steps)).T / 2e-5, atol=1e-6)


@pytest.mark.parametrize("activation", ELEMENTWISE, ids=lambda activation: activation.name)
def test_activation_accepts_integers_and_scalars(activation):
    for function in (activation.function, activation.derivative):
        expected = function(np.array([-3.0, 2.0]))
        assert_allclose(function(np.array([-3, 2])), expected)
        assert_allclose([function(-3.0), function(2)], expected)


def test_sigmoid_derivative_is_precise_for_large_inputs():
    assert_allclose(activations.sigmoid_derivative(np.array([-50.0, 50.0])), np.exp(-50))
