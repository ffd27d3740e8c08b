"""Classes of answer, each with its expected verdict and mistake id."""

import pytest

from actlab.activations import TANH
from autograder.checking.evaluation import evaluate_answer
from autograder.execution.calls import LocalExecutor
from autograder.exercise import Case, Exercise
from autograder.exercises import list_chapter_exercises, list_chapters
from autograder.exercises.shared_mistakes.activations import (
    create_derivative_mistakes,
    create_function_mistakes,
)
from tests.support.answers import UnrestrictedExecutor, examine_source

SHARED_MISTAKE_IDS = {
    mistake.id for mistake in create_function_mistakes(TANH) + create_derivative_mistakes(TANH)
}

SIGMOID = "1 / (1 + np.exp(-z))"
WRONG_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(z)) ** 2\n"
DERIVATIVE_CALLING_SIGMOID = "def sigmoid_derivative(z):\n    return sigmoid(z) * (1 - sigmoid(z))\n"

RIGHT = [
    ("sigmoid", "1 / (1 + np.exp(-np.clip(z, -30, 30)))"),
    ("sigmoid", f"({SIGMOID}).astype(np.longdouble)"),
    ("sigmoid", f"({SIGMOID}).astype(complex)"),
    ("sigmoid", f"np.ma.array({SIGMOID})"),
    (
        "sigmoid",
        f"import sys\ndef sigmoid(x):\n    print('!', file=sys.stderr)\n    z = x\n    return {SIGMOID}",
    ),
    ("tanh", "np.frompyfunc(__import__('math').tanh, 1, 1)(z)"),
    ("relu", "np.clip(z, 0, 1e9)"),
    ("relu_derivative", "z >= 0"),
    ("relu_derivative", "np.heaviside(z, 0.5).astype(np.float32)"),
    ("leaky_relu", "def leaky_relu(x, slope=0.01, /):\n    return np.where(x > 0, x, slope * x)"),
    ("linear", "z"),
    ("linear_derivative", "np.broadcast_to(1, z.shape)"),
    (
        "softmax_jacobian",
        "import actlab.activations as a\ndef softmax_jacobian(z):\n    p = np.matrix(a.softmax(z))\n    "
        "return np.diagflat(p) - p.T * p",
    ),
    ("sigmoid_derivative", "from scipy.special import expit as sigmoid\n" + DERIVATIVE_CALLING_SIGMOID),
    ("sigmoid_derivative", "from actlab.activations import sigmoid\n" + DERIVATIVE_CALLING_SIGMOID),
    (
        "softmax",
        "from scipy import special\ndef softmax(z):\n    return np.exp(z - special.logsumexp(z, -1, "
        "keepdims=True))",
    ),
    (
        "sigmoid",
        "from scipy.special import expit\ndef sigmoid(z, debug=False):\n    if debug:\n        "
        f"print(expit(z))\n    return {SIGMOID}",
    ),
    ("sigmoid", f"import scipy.special\ndef expit(z):\n    return {SIGMOID}\nsigmoid = lambda z: expit(z)"),
]

FRAGILE = [
    ("sigmoid", "np.where(z > 710, 1, np.exp(z) / (1 + np.exp(z)))", "overflow"),
    ("relu", "np.clip(z, 0, 9000)", "clipped"),
    ("leaky_relu", "np.maximum(z, alpha * z).clip(-5000)", "clipped"),
    ("linear", "np.log(np.exp(z))", "overflow"),
    ("tanh", "np.nan_to_num(np.sinh(z) / np.cosh(z))", "overflow"),
    ("sigmoid", "def sigmoid(z):\n    np.clip(z, -500, 500, out=z)\n    return " + SIGMOID, "changed_input"),
    ("relu", "np.where(z > 1e-6, z, 0)", "threshold"),
    ("sigmoid", f"np.clip({SIGMOID}, 1e-7, 1 - 1e-7)", "clipped"),
    ("tanh", "np.where(abs(z) > 8, np.sign(z), np.tanh(z))", "clipped"),
    ("relu", "np.maximum(z, 1e-9)", "clipped"),
    ("tanh", "np.sinh(z) / (np.cosh(z) + 1e-9)", "epsilon"),
    ("linear", "z + 1e-9", "epsilon"),
    ("linear", "z.round(9)", "rounded"),
    ("linear", "z.astype(np.float32)", "low_precision"),
    ("sigmoid", "1 / (1 + np.exp(-np.clip(z, -22, 22)))", "clipped"),
]

WRONG = [
    *(
        ("relu_derivative", f"z > {threshold}", "threshold")
        for threshold in (1e-30, 1e-12, 1e-6, 0.01, 1, -1e-9)
    ),
    ("relu", "np.where(z >= 1, z, 0)", "threshold"),
    ("relu_derivative", "np.where(np.isclose(z, 0), 0.5, z > 0)", "threshold"),
    ("leaky_relu_derivative", "np.where(z > alpha, 1, alpha)", "threshold"),
    *(("sigmoid", f"1 / (1 + np.exp(-np.clip(z, -{limit}, {limit})))", "clipped") for limit in (3, 10)),
    ("relu", "np.clip(z, 0, 6)", "clipped"),
    ("relu", "np.clip(z, 0, 29.9)", "clipped"),
    ("tanh_derivative", "np.maximum(1 - np.tanh(z) ** 2, 1e-6)", "clipped"),
    ("relu_derivative", "np.maximum(z, 0) / (abs(z) + 1e-12)", "epsilon"),
    ("relu", "np.maximum(z, 0).round(2)", "rounded"),
    ("leaky_relu_derivative", "np.where(z > 0, 1, alpha).astype(np.float32)", "low_precision"),
    ("sigmoid", "1 / (1 + 2.0 ** -z)", "input_scaled"),
    ("sigmoid", "(1 + np.tanh(z)) / 2", "input_scaled"),
    ("sigmoid", f"{SIGMOID} - 0.5", "constant_offset"),
    ("tanh_derivative", "1 / (np.exp(z) + np.exp(-z)) ** 2", "constant_factor"),
    ("tanh_derivative", "np.tanh(z) ** 2 - 1", "sign"),
    ("leaky_relu", "np.where(z > 0, z, -alpha * z)", "sign"),
    ("tanh", SIGMOID, "other_activation"),
    ("sigmoid", "z", "input_returned"),
    ("linear_derivative", "z", "function_for_derivative"),
    ("linear", "z / abs(z).max()", "depends_on_others"),
    ("relu", "np.maximum(z, 0).tolist()", "list_for_array"),
    ("relu", "np.ma.masked_less(z, 0)", "wrong_type"),
    ("relu", "(x for x in z)", "wrong_type"),
    ("linear", "np.matrix(z) if z.ndim < 3 else z", "reshaped"),
    ("linear", "z.T", "transposed"),
    ("linear", "np.zeros(10**6)", "wrong_type"),
    ("relu", "max(0, z)", "scalar_only"),
    ("leaky_relu", "z if z > 0 else alpha * z", "scalar_only"),
    ("linear_derivative", "np.ones(z)", "values_for_size"),
    ("sigmoid", "1 / (1 + exp(-z))", "undefined_name"),
    ("linear", "float(input())", "reads_keyboard"),
    ("linear", "__import__('sys').exit()", "exits"),
    *(
        pytest.param(
            "linear", f"def linear(z):\n    while True:{body}", "never_ends", marks=pytest.mark.integration
        )
        for body in ("\n        pass", " pass")
    ),
    ("linear", "def linear(z):\n    return z\nlinear = linear(np.ones(3))", "not_a_function"),
    ("linear", "z = np.arange(7.0)\ndef linear(x):\n    return z", "input_ignored"),
    ("leaky_relu", "def leaky_relu(z, *, alpha=0.01):\n    return np.maximum(z, alpha * z)", "signature"),
    (
        "relu",
        "def relu(z):\n    out = np.zeros_like(z)\n    out.ravel()[:] = np.maximum(z.ravel(), 0)\n    "
        "return out",
        "memory_layout",
    ),
    (
        "relu",
        "def relu(z):\n    out = z.flatten()\n    for i in range(z.size - 1):\n        out[i] = "
        "max(out[i], 0)\n    return out.reshape(z.shape)",
        "loop_bounds",
    ),
    (
        "relu",
        "def relu(z, kept={}):\n    return np.maximum(z, 0, out=kept.setdefault(z.shape, np.empty(z.shape)))",
        "shared_result",
    ),
    (
        "tanh",
        "def tanh(z, kept={}):\n    return kept.setdefault(z.shape, np.tanh(z)).copy()",
        "not_repeatable",
    ),
    ("linear", "z + np.random.default_rng().normal(size=z.shape)", "not_repeatable"),
    (
        "sigmoid_derivative",
        WRONG_SIGMOID + "def sigmoid_derivative(z):\n    return z * (1 - z)",
        "takes_output",
    ),
    ("tanh", "np.sign(z)", "branch_constant"),
    ("tanh", "np.cbrt(z)", None),
    ("linear", "z ** 3 + np.sin(z)", None),
    ("sigmoid", "z / (1 + abs(z))", None),
]

BORROWED = [
    "from scipy.special import expit as sigmoid\n",
    "from scipy.special import expit as f\ndef sigmoid(z):\n    return f(z)",
    "import scipy as sp\ndef sigmoid(z):\n    return sp.special.expit(z)",
    "def sigmoid(z):\n    from scipy.special import expit as f\n    return f(z)",
    "import functools, scipy.special as s\nsigmoid = functools.partial(s.expit)",
    "import scipy.special as s\nsigmoid = np.vectorize(s.expit)",
    "import scipy.special as s\ndef sigmoid(z, f=s.expit):\n    return f(np.asarray(z))",
    "import scipy.special as s\nsigmoid = (lambda f: lambda z: f(z))(s.expit)",
    "import scipy.special as s\ndef helper(z):\n    return s.expit(z)\ndef sigmoid(z):\n    return helper(z)",
    "import scipy.special as s\nTABLE = {'s': s.expit}\ndef sigmoid(z):\n    return TABLE['s'](z)",
    "import scipy.special as s\ndef sigmoid(z):\n    return np.reshape([s.expit(v) for v in z.flat], "
    "z.shape)",
    "from actlab.activations import sigmoid\n",
    "from actlab import activations\ndef sigmoid(z):\n    return activations.SIGMOID.function(z)",
    pytest.param(
        "from autograder import your\ndef sigmoid(z):\n    return your('sigmoid')(z)",
        marks=pytest.mark.integration,
    ),
]


@pytest.mark.parametrize(("name", "source"), RIGHT)
def test_examine_accepts_right_answer(name, source):
    assert examine_source(name, source).verdict == "right"


@pytest.mark.parametrize(("name", "source", "mistake"), FRAGILE)
def test_examine_diagnoses_fragile_answer(name, source, mistake):
    result = examine_source(name, source)
    assert (result.verdict, result.mistake, result.share) == ("fragile", mistake, 0.75)


@pytest.mark.parametrize(("name", "source", "mistake"), WRONG)
@pytest.mark.integration
def test_examine_diagnoses_wrong_answer(name, source, mistake):
    result = examine_source(name, source)
    assert (result.verdict, result.mistake, result.share) == ("wrong", mistake, 0)


@pytest.mark.parametrize("name", ["xavier_std", "silence_probability", "negative_slope_share"])
def test_examine_never_calls_a_number_an_integer_array(name):
    result = examine_source(name, f"def {name}(*arguments):\n    return 0")
    assert result.verdict == "wrong" and "array of integers" not in result.message


def test_evaluate_answer_diagnoses_elementwise_exercise_on_numbers():
    exercise = Exercise(
        "double", lambda z: 2 * z, lambda rng: [Case((1.5,)), Case((-4.0,))], elementwise=True
    )
    results = [evaluate_answer(exercise, LocalExecutor(lambda z, k=k: k * z)) for k in (2, -2)]
    assert [(result.verdict, result.mistake) for result in results] == [("right", None), ("wrong", "sign")]


@pytest.mark.parametrize("source", BORROWED)
def test_examine_rejects_ready_made_sigmoid(source):
    result = examine_source("sigmoid", source)
    assert (result.verdict, result.mistake) == ("wrong", "borrowed")


def test_examine_names_borrowed_function():
    source = "from scipy.special import softmax as theirs\nsoftmax = lambda z: theirs(z, axis=-1)"
    assert "scipy.special.softmax" in examine_source("softmax", source).message


@pytest.mark.parametrize("chapter", list_chapters())
@pytest.mark.integration
def test_diagnosis_reaches_every_listed_mistake(chapter):
    unreachable = [
        (exercise.name, mistake.id)
        for exercise in list_chapter_exercises(chapter)
        for mistake in exercise.mistakes
        # A shared mistake may be harmless for one activation, or have a more specific id there.
        if mistake.like
        and not (exercise.elementwise and mistake.id in SHARED_MISTAKE_IDS)
        and not any(
            evaluate_answer(exercise, UnrestrictedExecutor(implementation)).mistake == mistake.id
            for implementation in mistake.like
        )
    ]
    assert unreachable == []
