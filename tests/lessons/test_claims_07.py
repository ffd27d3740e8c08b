"""Chapter 7: the experiments give the results that the lesson states."""

import numpy as np
import pytest

from actlab import explore
from actlab.activations import sigmoid, softmax, softmax_jacobian
from actlab.costs import softmax_cross_entropy_gradient

EXAMPLE = np.array([2.0, 1.0, 0.0])


@pytest.fixture(params=range(5))
def z(request):
    return np.random.default_rng(request.param).uniform(-4, 4, 3)


def test_worked_examples_match_lesson():
    assert [*np.exp(EXAMPLE).round(3), np.exp(EXAMPLE).sum().round(3)] == [7.389, 2.718, 1, 11.107]
    assert softmax_jacobian(EXAMPLE)[:2, 0].round(3).tolist() == [0.223, -0.163]
    assert softmax(np.full(10, 50.0))[7] == pytest.approx(0.1)
    assert softmax(np.array([50.0, 60.0]))[0] < 1e-4


def test_measured_jacobian_column_matches_lesson():
    before, after = softmax(EXAMPLE), softmax(np.array([2.001, 1, 0]))
    assert before.round(6).tolist() == [0.665241, 0.244728, 0.090031]
    assert after.round(6).tolist() == [0.665464, 0.244566, 0.089971]
    assert ((after - before) / 0.001).round(2).tolist() == [0.22, -0.16, -0.06]


@np.errstate(all="ignore")
def test_naive_softmax_overflows_at_quoted_values():
    assert np.exp(709) < np.inf == np.exp(710) and np.exp(-746) == 0 < np.exp(-744)
    for shifted in (EXAMPLE + 1000, EXAMPLE - 1000):
        assert np.isnan(np.exp(shifted) / np.exp(shifted).sum()).all()
        assert softmax(shifted) == pytest.approx(softmax(EXAMPLE))


@pytest.mark.integration
def test_distribution_shows_quoted_probabilities():
    view = explore.distribution()
    for shift in (0, -4, 4):
        assert "0.665, 0.245 and 0.090. Their sum is 1.000" in view.set_controls(shift=shift).caption
    assert "probabilities 0.867," in view.set_controls(temperature=0.5).caption
    assert "1.000, 0.000 and 0.000" in view.set_controls(temperature=0.1).caption
    assert "0.337, 0.333 and 0.330" in view.set_controls(temperature=100).caption


def test_distribution_uses_given_function():
    assert "Their sum is 2.112" in explore.distribution(sigmoid).caption


def test_softmax_returns_order_preserving_distribution(z):
    for temperature in (0.5, 1, 100):
        p = softmax(z / temperature)
        assert np.all((p > 0) & (p < 1)) and p.sum() == pytest.approx(1)
        assert np.array_equal(p.argsort(), z.argsort())
    assert np.sign(softmax(z + np.eye(3)[2]) - softmax(z)).tolist() == [-1, -1, 1]


def test_two_class_softmax_equals_sigmoid(z):
    assert softmax(z[:2])[0] == pytest.approx(sigmoid(z[0] - z[1]))


def test_jacobian_matches_difference_quotients_and_sums_to_zero(z):
    step = 1e-6 * np.eye(3)
    slopes = (softmax(z + step) - softmax(z - step)).T / 2e-6
    assert softmax_jacobian(z) == pytest.approx(slopes, abs=1e-8)
    assert softmax_jacobian(z).sum(axis=0) == pytest.approx(0, abs=1e-15)


def test_cross_entropy_gradient_matches_chain_rule(z):
    (gradient,) = softmax_cross_entropy_gradient(z[None], np.eye(3)[:1])
    assert -softmax_jacobian(z)[0] / softmax(z)[0] == pytest.approx(gradient)


@pytest.mark.integration
def test_jacobian_explorer_shows_saturation():
    view = explore.jacobian()
    assert "0.223, −0.163 and −0.060: the framed column. These slopes sum to 0.000" in view.caption
    view.set_controls(z1=4, z2=-4, z3=-4)
    entries = [abs(float(text.get_text().replace("−", "-"))) for text in view.axes[1].texts]
    assert len(entries) == 9 and max(entries) <= 0.001
