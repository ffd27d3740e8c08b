"""The exam's questions, each solved independently from what a student sees."""

import math
import re
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from actlab.language import override_language
from autograder.questions.question import ChoiceQuestion, NumericQuestion, WrongAnswer
from autograder.questions.registry import EXAM_TEMPLATES, TEMPLATES, QuestionTemplate
from autograder.questions.sampling import get_content_key, sample_distinct, sample_question, sample_versions
from tests.autograder.questions.test_questions import differentiate, parse_variables, sigmoid

SEED_COUNT = 100
TEMPLATE_BY_ID = {template.id: template for template in EXAM_TEMPLATES}


def sample_questions(template_id, language="en"):
    with override_language(language):
        template = TEMPLATE_BY_ID[template_id]
        return [sample_question(template, np.random.default_rng(seed)) for seed in range(SEED_COUNT)]


def parse_value(latex):
    return parse_variables(f"$value = {latex.strip('$')}$")["value"]


def compute_softmax(z):
    return np.exp(z) / np.exp(z).sum()


def fit_line(x, y):
    return np.polyfit(x, y, 1)


def get_curve(question):
    return np.transpose(question.plot.curve)


def solve_difference_quotient(question, z, h):
    c = int(re.search(r"(-?\d+)z\^3", question.prompt)[1])
    return c * (3 * z**2 + h**2)


def solve_cross_entropy_gradient(_, x, a, y):
    def compute_cost(w):
        output = sigmoid(w * x + math.log(a / (1 - a)))
        return -math.log(output if y else 1 - output)

    return differentiate(compute_cost, 0)


def solve_tanh_from_sigmoid(question, z):
    stated = re.findall(r"sigma\((.*?)\) \\approx (.*?)\$", question.prompt)
    assert len(stated) == 3
    assert all(sigmoid(float(x)) == pytest.approx(float(value), abs=5e-5) for x, value in stated)
    return math.tanh(z)


def solve_leaky_relu_chain(_, alpha, z, a):
    def compute_output(change):
        for value in z:
            change = max(value + change, alpha * (value + change)) - max(value, alpha * value)
        return change

    return a * differentiate(compute_output, 0)


def solve_collapsed_parameters(_, n, m):
    weights = np.ones((n, 10)) @ np.ones((10, m))
    return weights.size + weights[0].size


def solve_softmax_jacobian(question, p):
    i, j = (int(index) - 1 for index in re.findall(r"_(\d)", question.prompt))
    return differentiate(lambda step: compute_softmax(np.log(p) + step * np.eye(3)[j])[i], 0)


def solve_cost_plot(question, eta):
    x, cost = get_curve(question)
    slope, intercept = fit_line(*np.transpose(question.plot.dashed_line))
    index = np.argmin(abs(cost - slope * x - intercept))
    assert cost[index] == pytest.approx(slope * x[index] + intercept)
    return x[index] - eta * np.gradient(cost, x)[index]


def solve_sigmoid_plot(question, w):
    x, a = get_curve(question)
    inside = abs(a - 0.5) < 0.45
    slope, intercept = fit_line(x[inside], np.log(a[inside] / (1 - a[inside])))
    assert slope == pytest.approx(w)
    return intercept


def solve_tanh_plot(question, w):
    x, a = get_curve(question)
    slope, intercept = fit_line(x[abs(a) < 0.95], np.arctanh(a[abs(a) < 0.95]))
    assert slope == pytest.approx(w)
    return differentiate(lambda x: math.tanh(slope * x + intercept), question.plot.points[0][0])


def solve_piecewise_plot(question, sign):
    x, a = get_curve(question)
    return fit_line(x[sign * a > 0], a[sign * a > 0])


NUMERIC_SOLVERS = {
    "difference_quotient": solve_difference_quotient,
    "cost_plot": solve_cost_plot,
    "cross_entropy_gradient": solve_cross_entropy_gradient,
    "sigmoid_plot": solve_sigmoid_plot,
    "tanh_from_sigmoid": solve_tanh_from_sigmoid,
    "tanh_plot": solve_tanh_plot,
    "relu_output": lambda _, x, W_1, b_1, W_2, b_2: np.maximum(x * W_1 + b_1, 0) @ W_2 + b_2,
    "relu_plot": lambda question: solve_piecewise_plot(question, 1)[1],
    "leaky_relu_chain": solve_leaky_relu_chain,
    "leaky_relu_plot": lambda question: solve_piecewise_plot(question, -1)[0],
    "collapsed_parameters": solve_collapsed_parameters,
    "linear_plot": lambda question, w_1: fit_line(*get_curve(question))[0] / w_1,
    "softmax_jacobian": solve_softmax_jacobian,
    "softmax_plot": lambda question, M: 1 - sum(p for _, p in question.plot.points),
}


def check_descent_behavior(text, _, k, w, eta):
    path = [float(w)]
    for _ in range(3):
        path.append(path[-1] - eta * differentiate(lambda w: k * w**2 / 2, path[-1]))
    if abs(path[1]) < 1e-6:
        return "one step" in text
    if abs(path[3]) > abs(w):
        return "further" in text
    return ("oscillates" if path[0] * path[1] < 0 else "one side") in text


def check_sigmoid_saturation(text, question, w, b):
    def compute_slope(text):
        return differentiate(sigmoid, w * parse_variables(text)["x"] + b)

    return compute_slope(text) == max(compute_slope(choice.text) for choice in question.choices)


def check_dead_neuron(text, _, N, x):
    neuron = parse_variables(text)
    return all(differentiate(lambda z: max(z, 0), z) == 0 for z in neuron["w"] * x + neuron["b"])


def check_leaky_relu_revival(text, _, alpha, z, a, eta):
    size = float(re.search(r"\$(.*)\$", text)[1]) if "$" in text else 0
    change = -eta * a * differentiate(lambda z: max(z, alpha * z), z)
    return (size if "rises" in text else -size) == pytest.approx(change)


def check_linear_capacity(text, _, n, m):
    code = re.sub(r"\|(.*)\|", r"abs(\1)", text.strip("$")).replace(r"\,", "*").replace("^", "**")
    points = np.array(list(product((-2, 0, 3), repeat=2)))
    values = eval(code.replace("x_1 x_2", "x_1*x_2"), {"x_1": points[:, 0], "x_2": points[:, 1]})
    return np.linalg.matrix_rank(np.column_stack([points, np.ones(9), values])) == 3


CHOICE_PREDICATES = {
    "descent_behavior": check_descent_behavior,
    "sigmoid_saturation": check_sigmoid_saturation,
    "gradient_signs": lambda text, _, n, z: all(0 < x < 1 for x in parse_value(text) / z),
    "dead_neuron": check_dead_neuron,
    "leaky_relu_revival": check_leaky_relu_revival,
    "linear_capacity": check_linear_capacity,
    "softmax_shift": lambda text, _, z: np.allclose(compute_softmax(parse_value(text)), compute_softmax(z)),
}


def test_exam_template_ids_are_stable_and_each_has_a_solver():
    added_ids = [template.id for template in EXAM_TEMPLATES if template not in TEMPLATES]
    assert sorted(added_ids) == sorted([*NUMERIC_SOLVERS, *CHOICE_PREDICATES])
    assert len(TEMPLATE_BY_ID) == len(EXAM_TEMPLATES)


@pytest.mark.parametrize("chapter_number", range(1, 8))
def test_section_chapter_has_four_templates_of_every_style(chapter_number):
    styles = [template.style for template in EXAM_TEMPLATES if template.chapter_number == chapter_number]
    assert len(styles) >= 4 and set(styles) == {"calculation", "plot", "choice"}


@pytest.mark.parametrize("template_id", NUMERIC_SOLVERS)
def test_numeric_answer_matches_independent_solution(template_id):
    for question in sample_questions(template_id):
        expected = NUMERIC_SOLVERS[template_id](question, **parse_variables(question.prompt))
        # One template states its sigmoid values to four decimals.
        assert question.answer == pytest.approx(expected, abs=1e-4)
        assert question.is_correct(float(re.findall(r"(-?[\d.]+)\$\$", question.solution)[-1]))


@pytest.mark.parametrize("template_id", CHOICE_PREDICATES)
def test_only_right_choice_satisfies_independent_predicate(template_id):
    questions = sample_questions(template_id)
    for question in questions:
        variables = parse_variables(question.prompt)
        actual = [
            CHOICE_PREDICATES[template_id](choice.text, question, **variables) for choice in question.choices
        ]
        assert actual == [choice.mistake is None for choice in question.choices]
        assert actual.count(True) == 1 and actual[question.answer]
    assert {question.answer for question in questions} == {0, 1, 2, 3}


@pytest.mark.parametrize("template", EXAM_TEMPLATES, ids=lambda template: template.id)
def test_sampled_question_is_unambiguous_in_both_languages(template):
    for english, polish in zip(
        sample_questions(template.id), sample_questions(template.id, "pl"), strict=True
    ):
        assert isinstance(polish, ChoiceQuestion) == (template.style == "choice")
        assert (polish.plot is not None) == (template.style == "plot")
        assert (polish.answer, polish.plot) == (english.answer, english.plot)
        assert polish.prompt != english.prompt
        if template.style == "choice":
            assert len({choice.text for choice in polish.choices}) == 4
            texts = [f"{choice.text} {choice.mistake}" for choice in polish.choices]
        else:
            values = [polish.answer, *(wrong_answer.value for wrong_answer in polish.wrong_answers)]
            assert all(abs(a - b) > 2 * polish.tolerance for a, b in combinations(values, 2))
            texts = [wrong_answer.mistake for wrong_answer in polish.wrong_answers]
            assert len(set(texts)) >= 3 or template.chapter_number not in range(1, 8)
        assert not re.search(
            r"\d\.\d", re.sub("`.*?`", "", " ".join([polish.prompt, polish.solution, *texts]))
        )


@pytest.mark.parametrize("template_id", [t.id for t in EXAM_TEMPLATES if t.style == "plot"])
def test_marked_points_lie_on_grid_and_on_a_line(template_id):
    for plot in (question.plot for question in sample_questions(template_id)):
        lines = [np.transpose(line) for line in (plot.curve, plot.dashed_line) if line]
        for x, y in plot.points:
            assert x in plot.x_ticks and round(y, 6) in plot.y_ticks
            assert not lines or any(np.interp(x, *line) == pytest.approx(y, abs=1e-6) for line in lines)


def create_template(*answers):
    return QuestionTemplate(
        "test",
        1,
        lambda rng: NumericQuestion(
            str(answer := rng.choice(answers)), "x", answer, "", (WrongAnswer(0, ""),)
        ),
    )


def test_is_ambiguous_detects_overlapping_tolerances():
    question = NumericQuestion("", "x", 1, "", (WrongAnswer(2, ""),), tolerance=0.1)
    assert not question.is_ambiguous()
    for value in (1.15, 1.85):
        assert replace(
            question, wrong_answers=(*question.wrong_answers, WrongAnswer(value, ""))
        ).is_ambiguous()


def test_sample_question_rejects_template_that_is_always_ambiguous():
    with pytest.raises(RuntimeError, match="'test'"):
        sample_question(create_template(0), np.random.default_rng(0))


def test_sample_versions_repeats_only_after_using_every_instance():
    answers = [q.answer for q in sample_versions(create_template(*range(7)), np.random.default_rng(0), 12)]
    assert sorted(answers[:6]) == sorted(answers[6:]) == [1, 2, 3, 4, 5, 6]


def test_sample_distinct_uses_avoided_instances_only_when_no_other_exists():
    template, rng = create_template(1, 2, 3), np.random.default_rng(0)
    questions = sample_distinct(template, rng, 20)
    assert sorted(question.answer for question in questions) == [1, 2, 3]
    assert sample_distinct(template, rng, 20, questions[:2]) == questions[2:]
    assert len(set(map(get_content_key, sample_distinct(template, rng, 2, questions)))) == 2
