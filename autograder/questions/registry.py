"""The question templates, by id and by chapter."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from numpy.random import Generator

from actlab.language import localize_text
from autograder.questions import multiple_choice, networks, plot_reading, practice, single_neuron
from autograder.questions.question import NumericQuestion, Question

type QuestionStyle = Literal["calculation", "plot", "choice"]


@dataclass(frozen=True)
class QuestionTemplate[Q: Question]:
    # Stable across releases and languages.
    id: str
    chapter_number: int
    generate: Callable[[Generator], Q]
    style: QuestionStyle = "calculation"


# One calculation per chapter, for the "on paper" panel and for exams.
TEMPLATES = (
    QuestionTemplate("weighted_sum", 0, single_neuron.generate_weighted_sum_question),
    QuestionTemplate("descent_step", 1, single_neuron.generate_descent_step_question),
    QuestionTemplate("sigmoid_gradient", 2, single_neuron.generate_sigmoid_gradient_question),
    QuestionTemplate("tanh_gradient", 3, single_neuron.generate_tanh_gradient_question),
    QuestionTemplate("relu_gradient", 4, single_neuron.generate_relu_gradient_question),
    QuestionTemplate("leaky_relu_step", 5, single_neuron.generate_leaky_relu_step_question),
    QuestionTemplate("collapsed_layers", 6, networks.generate_collapsed_layers_question),
    QuestionTemplate("softmax_output", 7, networks.generate_softmax_question),
    QuestionTemplate("backpropagation", 8, networks.generate_backpropagation_question),
    QuestionTemplate("deep_gradient", 9, networks.generate_deep_gradient_question),
    QuestionTemplate("silu_derivative", 10, networks.generate_silu_derivative_question),
    QuestionTemplate("rms_norm", 11, practice.generate_rms_norm_question),
    QuestionTemplate("torch_layer", 12, practice.generate_torch_layer_question),
)

EXAM_TEMPLATES: tuple[QuestionTemplate[Any], ...] = (
    *TEMPLATES,
    QuestionTemplate("difference_quotient", 1, single_neuron.generate_difference_quotient_question),
    QuestionTemplate("cost_plot", 1, plot_reading.generate_cost_plot_question, "plot"),
    QuestionTemplate("descent_behavior", 1, multiple_choice.generate_descent_behavior_question, "choice"),
    QuestionTemplate("cross_entropy_gradient", 2, single_neuron.generate_cross_entropy_gradient_question),
    QuestionTemplate("sigmoid_plot", 2, plot_reading.generate_sigmoid_plot_question, "plot"),
    QuestionTemplate("sigmoid_saturation", 2, multiple_choice.generate_sigmoid_saturation_question, "choice"),
    QuestionTemplate("tanh_from_sigmoid", 3, single_neuron.generate_tanh_from_sigmoid_question),
    QuestionTemplate("tanh_plot", 3, plot_reading.generate_tanh_plot_question, "plot"),
    QuestionTemplate("gradient_signs", 3, multiple_choice.generate_gradient_signs_question, "choice"),
    QuestionTemplate("relu_output", 4, single_neuron.generate_relu_output_question),
    QuestionTemplate("relu_plot", 4, plot_reading.generate_relu_plot_question, "plot"),
    QuestionTemplate("dead_neuron", 4, multiple_choice.generate_dead_neuron_question, "choice"),
    QuestionTemplate("leaky_relu_chain", 5, single_neuron.generate_leaky_relu_chain_question),
    QuestionTemplate("leaky_relu_plot", 5, plot_reading.generate_leaky_relu_plot_question, "plot"),
    QuestionTemplate("leaky_relu_revival", 5, multiple_choice.generate_leaky_relu_revival_question, "choice"),
    QuestionTemplate("collapsed_parameters", 6, networks.generate_collapsed_parameters_question),
    QuestionTemplate("linear_plot", 6, plot_reading.generate_linear_plot_question, "plot"),
    QuestionTemplate("linear_capacity", 6, multiple_choice.generate_linear_capacity_question, "choice"),
    QuestionTemplate("softmax_jacobian", 7, networks.generate_softmax_jacobian_question),
    QuestionTemplate("softmax_plot", 7, plot_reading.generate_softmax_plot_question, "plot"),
    QuestionTemplate("softmax_shift", 7, multiple_choice.generate_softmax_shift_question, "choice"),
)


def find_chapter_template(chapter: str) -> QuestionTemplate[NumericQuestion]:
    """Return the first template of `chapter`, a name such as "02_sigmoid"."""
    for template in TEMPLATES:
        if str(chapter).startswith(f"{template.chapter_number:02}"):
            return template
    raise ValueError(
        localize_text(
            'There is no chapter {chapter!r}. Give a name such as "02_sigmoid".',
            'Nie ma rozdziału {chapter!r}. Podaj nazwę w rodzaju "02_sigmoid".',
            chapter=chapter,
        )
    )
