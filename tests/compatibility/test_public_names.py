"""The Python names that version 0.1.0 published keep their import paths and parameter names."""

import ast
import inspect
from pkgutil import resolve_name

import pytest

import autograder
from actlab import explore
from actlab.live.view import View
from tests.compatibility.released_cells import read_released_cells

# Each callable's leading parameters, in order. Later releases may append optional ones.
PARAMETERS = {
    "actlab:use_language": "language",
    "actlab.language:Text": "en pl",
    "actlab.live.guard:origin_note": "origins",
    "actlab.explore:playground": "own forward backward",
    "autograder:check": "name function points",
    "autograder:examine": "name function seed",
    "autograder:use_hidden_inputs": "seed",
    "autograder:your": "name",
    "autograder:your_activation": "name",
    "autograder:worked_solution": "exercise",
    "autograder:model_answer": "chapter",
    "autograder:on_paper": "chapter seed",
    "autograder:download_work": "folder",
    "autograder:course_map": "folder",
    "autograder:print_summary": "",
    "autograder.exercise:Case": "arguments extreme strided",
    "autograder.exercise:Mistake": "id message like when",
    "autograder.exercise:Exercise": (
        "name reference cases mistakes builds_on ready_made tolerance bounds elementwise"
    ),
    "autograder.exercises:register": "exercise",
    "autograder.exercises.elementwise:function_exercise": "activation mistakes",
    "autograder.exercises.elementwise:derivative_exercise": "activation mistakes builds_on",
    "autograder.recorded:use_recorded_exercises": "",
    "autograder.recorded:use_course_exercises": "path",
}
EXPLORERS = (
    "amplifier chain comparison deep_training derivative_check descent distribution dying gating "
    "gradient_check ingredients jacobian kink_slope layer_outputs leak morph neuron output_choice playground "
    "probability race regression_output rescue revival saturation secant signal_flow silence stacked_layers "
    "staircase start_rules tangent tuning zigzag"
)
SOLUTIONS = {name: cells for name, cells in read_released_cells().items() if name.startswith("solutions")}


@pytest.mark.parametrize("path", PARAMETERS)
def test_public_callable_keeps_parameters(path):
    expected_names = PARAMETERS[path].split()
    parameters = list(inspect.signature(resolve_name(path)).parameters.values())
    assert [parameter.name for parameter in parameters[: len(expected_names)]] == expected_names
    for added in parameters[len(expected_names) :]:
        assert added.default is not added.empty or added.kind is added.VAR_KEYWORD, added


@pytest.mark.parametrize("name", EXPLORERS.split())
def test_explorer_keeps_name(name):
    assert callable(getattr(explore, name))


@pytest.mark.parametrize("name", SOLUTIONS)
def test_released_imports_resolve_and_calls_bind(name):
    nodes = list(ast.walk(ast.parse("\n".join(source for _, source in SOLUTIONS[name]))))
    namespace = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            exec(ast.unparse(node), namespace)
    library_names = namespace.keys() - {"np", "plt", "__builtins__"}
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    calls = [call for call in calls if ast.unparse(call.func).partition(".")[0] in library_names]
    assert calls
    for call in calls:
        arguments = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
        keywords = {keyword.arg: None for keyword in call.keywords if keyword.arg}
        inspect.signature(eval(ast.unparse(call.func), namespace)).bind_partial(*arguments, **keywords)


@pytest.mark.integration
def test_playground_accepts_released_options():
    view = explore.playground(
        data="rings",
        classes=2,
        noise=0.1,
        widths=[2],
        activations="tanh",
        output="sigmoid",
        versus="relu",
        rate=0.1,
        batch_size=10,
        l1=0,
        l2=0,
        seed=1,
        changes={1: {"rate": 0.01}},
        epochs=1,
    )
    assert isinstance(view, View) and not view.error_message, view


def test_results_keep_attributes():
    function = autograder.your("sigmoid")
    assert (function.name, function.origin) == ("sigmoid", "library")
    result = autograder.examine("linear", lambda z: -z, seed=1)
    assert (result.verdict, result.share) == ("wrong", 0)
    assert result.mistake and result.message and result.counterexample
    # Existing courses match this name in their actlab_config.py.
    assert resolve_name("autograder.jupyter.checks:NoPoints").__name__ == "NoPoints"
