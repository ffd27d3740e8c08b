"""The numeric questions, each solved independently from its prompt."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import autograder
from actlab.language import format_number, override_language
from autograder.questions.question import parse_number
from autograder.questions.registry import TEMPLATES


def parse_variables(prompt):
    """Return each `$name = value$` as a number or an array."""
    variables = {}
    for name, text in re.findall(r"\$([^$=]+) = ([^$=]+)\$", prompt):
        text = re.sub(r"\\ln ([\d.]+)", r"log(\1)", text.split(r"\approx")[0])
        text = re.sub(r"\\ |[{}]", "", text)
        if re.fullmatch(r"([-+\d.,() ]|log)+", text):
            variables[name.removeprefix("\\partial J / \\partial ").lstrip("\\")] = np.array(
                eval(text, vars(math).copy())
            )
    return variables


def differentiate(f, at):
    return (f(at + 1e-6) - f(at - 1e-6)) / 2e-6


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def solve_weighted_sum(prompt, **_):
    *assignments, expression = re.findall("`(.*?)`", prompt)
    namespace = {"np": np}
    exec("\n".join(assignments), namespace)
    return eval(expression, namespace)


def solve_deep_gradient(prompt, z, a):
    layers, w = map(float, re.search(r"has (\d+) layers.*weight is \$(.*?)\$", prompt).groups())
    return a * (w / 4) ** layers


def solve_softmax(prompt, z_1, z_2, z_3):
    weights = np.exp(np.array([z_1, z_2, z_3]) - z_1)
    return weights[int(re.search(r"p_(\d)", prompt)[1]) - 1] / weights.sum()


def solve_torch_layer(prompt, x, **_):
    weight, bias = map(eval, re.findall(r"`\w+ = (.*?)`", prompt))
    return np.dot(weight[0], x) + bias[0]


SOLVERS = [
    solve_weighted_sum,
    lambda _, w, b, x, y, eta: (
        w[0] - eta * differentiate(lambda w1: (w1 * x[0] + w[1] * x[1] + b - y) ** 2 / 2, w[0])
    ),
    lambda _, x, z: differentiate(lambda w: sigmoid(w * x + z), 0),
    lambda _, x, z: differentiate(lambda w: math.tanh(w * x + z), 0),
    lambda _, w, b, x, a: differentiate(lambda w: a @ np.maximum(w * x + b, 0), w),
    lambda _, alpha, w, b, x, y, eta: (
        b - eta * differentiate(lambda b: (max(w * x + b, alpha * (w * x + b)) - y) ** 2 / 2, b)
    ),
    lambda _, W_1, b_1, W_2, b_2: b_1 @ W_2 + b_2,
    solve_softmax,
    lambda _, w_1, w_2, x, y: differentiate(lambda w: (w_2 * max(w * x, 0) - y) ** 2 / 2, w_1),
    solve_deep_gradient,
    lambda _, z: differentiate(lambda z: z * sigmoid(z), z),
    lambda _, z: z[0] / (math.hypot(*z) / 2),
    solve_torch_layer,
]


@pytest.mark.parametrize("chapter", range(len(TEMPLATES)))
def test_answer_matches_prompt_and_solution(chapter):
    prompts = set()
    for seed in range(60):
        question = TEMPLATES[chapter].generate(np.random.default_rng(seed))
        prompts.add(question.prompt)
        assert question.answer == pytest.approx(
            SOLVERS[chapter](question.prompt, **parse_variables(question.prompt)), abs=1e-5
        )
        final_value = float(re.findall(r"(-?[\d.]+)\$\$", question.solution)[-1])
        assert question.is_correct(final_value) and question.is_correct(round(question.answer, 3))
        # Only SiLU's answer is rounded.
        assert chapter == 10 or (abs(final_value - question.answer) < 1e-9 and abs(final_value) < 4000)
        with override_language("pl"):
            polish_question = TEMPLATES[chapter].generate(np.random.default_rng(seed))
        assert polish_question.answer == question.answer and polish_question.prompt != question.prompt
        assert not re.search(
            r"\d\.\d", re.sub("`.*?`", "", polish_question.prompt + polish_question.solution)
        )
    assert len(prompts) >= 10


def test_question_panel_shows_solution_after_right_answer_or_request(language):
    panel = autograder.on_paper("02_sigmoid", seed=1)
    question = panel.question
    for text in ("", "a lot", format_number(question.answer + 0.1), format_number(-question.answer)):
        panel.answer_input.value = text
        panel.check_answer()
        assert panel.feedback.text and "✓" not in panel.feedback.text and "$$" not in panel.feedback.text
    panel.answer_input.value = format_number(question.answer, ".3f")
    panel.check_answer()
    assert "✓" in panel.feedback.text and question.solution in panel.feedback.text
    panel.generate_question()
    assert (
        panel.question.prompt != question.prompt and not panel.feedback.text and not panel.answer_input.value
    )
    panel.show_solution()
    assert panel.feedback.text == panel.question.solution


def test_on_paper_without_seed_varies_numbers():
    assert len({autograder.on_paper("01_neuron").question.prompt for _ in range(5)}) > 1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,25", 0.25),
        (" −1.5 ", -1.5),
        ("-3/16", -0.1875),
        (",5", 0.5),
        ("+2", 2),
        ("1e-2", 0.01),
        ("- 3", -3),
    ]
    + [
        (text, None)
        for text in ("", "1/0", "nan", "inf", "1,2,3", "1/2/3", "9" * 5000, "1e999999", "1 2", "x")
    ],
)
def test_parse_number_accepts_decimals_and_fractions(text, value):
    assert parse_number(text) == value


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("0123456789.,/-−+eE _²٣"), st.floats(-1e6, 1e6))
def test_parse_number_returns_finite_number_or_none(text, value):
    assert math.isfinite(parse_number(text) or 0)
    with override_language("pl"):
        assert parse_number(format_number(value, ".4f")) == pytest.approx(value, abs=1e-4)


def test_template_ids_are_stable():
    expected_ids = (
        "weighted_sum descent_step sigmoid_gradient tanh_gradient relu_gradient leaky_relu_step "
        "collapsed_layers softmax_output backpropagation deep_gradient silu_derivative rms_norm torch_layer"
    )
    actual = [(template.chapter_number, template.id) for template in TEMPLATES]
    assert actual == list(enumerate(expected_ids.split()))


def test_on_paper_rejects_unknown_chapter():
    with pytest.raises(ValueError, match="no chapter 'sigmoid'"):
        autograder.on_paper("sigmoid")
