"""Chapters 9 and 10: right answers in many styles pass, and wrong ones have their mistake named."""

import math

import numpy as np
import pytest
import scipy.special
import scipy.stats

from autograder import examine
from autograder.exercises.ch09_depth import gain, silence_probability, weight_std
from autograder.exercises.ch10_modern import elu, gelu, silu, softplus

SIZES, SAMPLE, STACK, ALPHA = "n_in, n_out", "phi, z", "width, depth", "z, alpha=1.0"
PARAMETERS = {"xavier_std": SIZES, "he_std": SIZES, "gain": SAMPLE, "silence_probability": STACK}
PARAMETERS |= {"elu": ALPHA, "elu_derivative": ALPHA}
NAMESPACE = {"np": np, "math": math, "scipy": scipy, "erf": scipy.special.erf, "pi": np.pi}
NAMESPACE |= {name: getattr(np, name) for name in ("sqrt", "exp", "log", "where", "mean", "maximum")}
NAMESPACE |= {
    "s": lambda z: 1 / (1 + np.exp(-z)),
    "cdf": lambda z: (1 + scipy.special.erf(z / 2**0.5)) / 2,
    "bell": lambda z: np.exp(-(z**2) / 2) / (2 * np.pi) ** 0.5,
    "t": lambda z: np.tanh((2 / np.pi) ** 0.5 * (z + 0.044715 * z**3)),
}

RIGHT = {
    "xavier_std": ["(2 / (n_in + n_out)) ** 0.5", "1 / sqrt(mean([n_in, n_out]))"],
    "he_std": ["math.sqrt(2) / math.sqrt(n_in)", "sqrt(2 / n_in)"],
    "gain": ["np.linalg.norm(z) / np.linalg.norm(phi(z))", "((z * z).sum() / (phi(z) ** 2).sum()) ** 0.5"],
    "silence_probability": [
        "1 - (1 - 2**-width) ** depth",
        "sum(2**-width * (1 - 2**-width) ** k for k in range(depth))",
    ],
    "elu": ["where(z >= 0, z, alpha * (exp(z) - 1))", "maximum(z, 0) + np.minimum(0, alpha * np.expm1(z))"],
    "elu_derivative": ["where(z >= 0, 1, alpha * exp(z))", "where(z > 0, 1, alpha * (exp(z) - 1) + alpha)"],
    "softplus": [
        "np.logaddexp(0, z)",
        "where(z > 20, z, np.log1p(exp(z)))",
        "where(z >= 20, z, log(1 + exp(z)))",
    ],
    "softplus_derivative": ["s(z)", "(1 + np.tanh(z / 2)) / 2", "1 - exp(-np.logaddexp(0, z))"],
    "gelu": ["z * scipy.stats.norm.cdf(z)", "0.5 * z * (1 + np.vectorize(math.erf)(z / math.sqrt(2)))"],
    "gelu_derivative": ["cdf(z) + z * bell(z)", "scipy.special.ndtr(z) + z * scipy.stats.norm.pdf(z)"],
    "silu": ["z * s(z)", "z * scipy.special.expit(z)"],
    "silu_derivative": ["z * s(z) + s(z) * (1 - z * s(z))", "s(z) * (1 + z * s(-z))"],
}

WRONG = {
    "xavier_std": {
        "variance_for_std": "2 / (n_in + n_out)",
        "uniform_limit": "sqrt(6 / (n_in + n_out))",
        "fraction_inverted": "sqrt((n_in + n_out) / 2)",
        "root_misses_two": "2 / sqrt(n_in + n_out)",
        "weights_for_std": "np.full((n_in, n_out), 0.1)",
        "one_direction_only": "1 / sqrt(n_in)",
        "root_as_halving": "(2 / (n_in + n_out)) ** 1 / 2",
        "sum_for_mean": "sqrt(1 / (n_in + n_out))",
        "variances_averaged": "sqrt(0.5 / n_in + 0.5 / n_out)",
        "sum_not_bracketed": "sqrt(2 / n_in + n_out)",
        "he_for_xavier": "sqrt(2 / n_in)",
    },
    "he_std": {
        "variance_for_std": "2 / n_in",
        "uniform_limit": "sqrt(6 / n_in)",
        "fraction_inverted": "sqrt(n_in / 2)",
        "root_misses_two": "2 / sqrt(n_in)",
        "root_as_halving": "(2 / n_in) ** 1 / 2",
        "weights_for_std": "np.full((n_in, n_out), 0.1)",
        "halving_ignored": "sqrt(1 / n_in)",
        "halved_again": "sqrt(0.5 / n_in)",
        "fan_out_for_fan_in": "sqrt(2 / n_out)",
        "xavier_for_he": "sqrt(2 / (n_in + n_out))",
    },
    "gain": {
        "root_missing": "mean(z**2) / mean(phi(z) ** 2)",
        "fraction_inverted": "sqrt(mean(phi(z) ** 2) / mean(z**2))",
        "variance_for_mean_square": "z.std() / phi(z).std()",
        "unit_input_assumed": "1 / sqrt(mean(phi(z) ** 2))",
        "mean_before_square": "sqrt(mean(z) ** 2 / mean(phi(z)) ** 2)",
        "square_inside_phi": "sqrt(mean(z**2) / mean(phi(z**2)))",
        "absolute_for_square": "mean(abs(z)) / mean(abs(phi(z)))",
        "phi_ignored": "sqrt(mean(z**2) / mean(maximum(z, 0) ** 2))",
    },
    "silence_probability": {
        "complement": "(1 - 2**-width) ** depth",
        "every_layer_silent": "(2**-width) ** depth",
        "chances_added": "depth / 2**width",
        "one_layer_only": "2**-width",
        "width_and_depth_swapped": "1 - (1 - 2**-depth) ** width",
        "product_for_power": "1 - (1 - 1 / (2 * width)) ** depth",
        "caret_for_power": "1 - (1 - 2 ^ (-width)) ^ depth",
        "negative_integer_power": "1 - (1 - np.power(2, -width)) ** depth",
    },
    "elu": {
        "alpha_ignored": "where(z > 0, z, exp(z) - 1)",
        "leaky_default": "lambda z, alpha=0.01: where(z > 0, z, alpha * (exp(z) - 1))",
        "alpha_on_both_sides": "alpha * where(z > 0, z, exp(z) - 1)",
        "minus_one_missing": "where(z >= 0, z, alpha * exp(z))",
        "minus_one_misplaced": "where(z > 0, z, alpha * exp(z) - 1)",
        "exponent_sign": "where(z > 0, z, alpha * (exp(-z) - 1))",
        "maximum_of_branches": "maximum(z, alpha * (exp(z) - 1))",
        "branches_swapped": "where(z < 0, z, alpha * (exp(z) - 1))",
        "masked_infinity": "z * (z > 0) + alpha * (exp(z) - 1) * (z <= 0)",
    },
    "elu_derivative": {
        "alpha_ignored": "where(z > 0, 1, exp(z))",
        "leaky_default": "lambda z, alpha=0.01: where(z > 0, 1, alpha * exp(z))",
        "alpha_on_both_sides": "alpha * where(z > 0, 1, exp(z))",
        "constant_kept": "where(z > 0, 1, alpha * (exp(z) - 1))",
        "output_for_z": "where(z > 0, 1, z + alpha)",
        "leaky_slope": "where(z > 0, 1, alpha)",
        "right_branch_not_differentiated": "where(z > 0, z, alpha * exp(z))",
        "branches_swapped": "where(z < 0, 1, alpha * exp(z))",
        "masked_infinity": "(z > 0) + alpha * exp(z) * (z <= 0)",
    },
    "softplus": {
        "logarithm_of_infinity": "log(1 + exp(z))",
        "overflow_moved": "z + log(1 + exp(-z))",
        "logarithm_base": "np.log10(1 + exp(z))",
        "exponent_sign": "log(1 + exp(-z))",
        "one_added_twice": "np.log1p(1 + exp(z))",
        "logaddexp_of_one": "np.logaddexp(1, z)",
        "linear_part_lost": "log(1 + exp(-abs(z)))",
        "cut_off_early": "where(z >= 10, z, log(1 + exp(z)))",
    },
    "softplus_derivative": {
        "inner_derivative_missing": "1 / (1 + exp(z))",
        "infinity_over_infinity": "exp(z) / (exp(z) + 1)",
        "differentiated_twice": "s(z) * (1 - s(z))",
    },
    "gelu": {
        "wrong_erf": "z * (1 + np.erf(z / sqrt(2))) / 2",
        "tanh_approximation": "0.5 * z * (1 + t(z))",
        "sigmoid_approximation": "z * s(1.702 * z)",
        "gate_only": "cdf(z)",
        "erf_argument": "z * (1 + erf(z)) / 2",
        "erf_not_rescaled": "z * (1 + erf(z / sqrt(2)) / 2)",
        "density_for_cdf": "z * bell(z)",
        "silu_for_gelu": "z * s(z)",
    },
    "gelu_derivative": {
        "wrong_erf": "(1 + np.erf(z / sqrt(2))) / 2 + z * bell(z)",
        "tanh_approximation": "(1 + t(z) + z * (1 - t(z) ** 2) * sqrt(2 / pi) * (1 + 0.134145 * z**2)) / 2",
        "sigmoid_approximation": "s(1.702 * z) * (1 + 1.702 * z * s(-1.702 * z))",
        "gate_held_constant": "cdf(z)",
        "first_term_missing": "z * bell(z)",
        "factor_z_missing": "cdf(z) + bell(z)",
        "terms_subtracted": "cdf(z) - z * bell(z)",
        "function_for_gate": "z * cdf(z) + z * bell(z)",
        "erf_argument": "(1 + erf(z)) / 2 + z * bell(z)",
        "density_constant": "cdf(z) + z * exp(-(z**2) / 2) / sqrt(2) * pi",
        "density_exponent": "cdf(z) + z * exp((-z) ** 2 / 2) / sqrt(2 * pi)",
    },
    "silu": {
        "gate_only": "s(z)",
        "exponent_sign": "z / (1 + exp(z))",
        "denominator_not_bracketed": "z / 1 + exp(-z)",
        "infinity_over_infinity": "z * exp(z) / (1 + exp(z))",
    },
    "silu_derivative": {
        "half_substituted": "s(z) + z * s(z) * (1 - z)",
        "gate_held_constant": "s(z)",
        "first_term_missing": "s(z) * (1 - s(z))",
        "factor_z_missing": "s(z) + s(z) * (1 - s(z))",
        "terms_subtracted": "s(z) - z * s(z) * (1 - s(z))",
        "function_for_gate": "z * s(z) + z * s(z) * (1 - s(z))",
        "sigmoid_rule_on_output": "z * s(z) * (1 - z * s(z))",
        "infinity_over_infinity": "(1 + exp(-z) * (1 + z)) / (1 + exp(-z)) ** 2",
    },
}
FRAGILE = {"masked_infinity", "logarithm_of_infinity", "overflow_moved", "infinity_over_infinity"}


def compile_answer(name, code):
    source = code if code.startswith("lambda") else f"lambda {PARAMETERS.get(name, 'z')}: {code}"
    return eval(source, dict(NAMESPACE))


@pytest.mark.parametrize(("name", "code"), [(name, code) for name in RIGHT for code in RIGHT[name]])
@pytest.mark.integration
def test_examine_accepts_right_answer(name, code):
    assert {examine(name, compile_answer(name, code), seed).verdict for seed in (None, 1, 2)} == {"right"}


@pytest.mark.parametrize(("name", "mistake"), [(name, id) for name in WRONG for id in WRONG[name]])
@pytest.mark.integration
def test_examine_detects_listed_mistake(name, mistake):
    result = examine(name, compile_answer(name, WRONG[name][mistake]))
    assert (result.verdict, result.mistake) == ("fragile" if mistake in FRAGILE else "wrong", mistake)


def test_examine_detects_misplaced_bracket():
    assert examine("gelu", compile_answer("gelu", "z * (1 + erf(z) / sqrt(2)) / 2")).mistake == "erf_argument"
    answer = compile_answer("silence_probability", "1 - (1 - 1 / 2 * width) ** depth")
    assert examine("silence_probability", answer).mistake == "product_for_power"


def test_examine_reports_scalar_erf_as_wrong_erf():
    def scalar_gelu(z):
        return z * (1 + math.erf(z / 2**0.5)) / 2

    assert examine("gelu", scalar_gelu).mistake == "wrong_erf"


def test_wrong_answers_cover_every_listed_mistake():
    modules = (gain, silence_probability, weight_std, elu, gelu, silu, softplus)
    mistake_lists = [
        value for module in modules for name, value in vars(module).items() if name.endswith("_MISTAKES")
    ]
    assert sorted(sorted({mistake.id for mistake in mistakes}) for mistakes in mistake_lists) == sorted(
        map(sorted, WRONG.values())
    )
