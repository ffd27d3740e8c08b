"""A generated task, whose reference and mistakes are compiled from generated source."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from actlab.language import Text
from autograder.exercise import AnyFunction, Case, Exercise, Mistake

# The lines of a function's body. They are generated lazily, since most are needed only for a wrong answer.
type BodyFactory = Callable[[], Sequence[str]]


@dataclass(frozen=True)
class Task:
    exercise: Exercise
    # Markdown in the current language.
    render_statement: Callable[[], str]
    render_working: Callable[[], str]


@dataclass(frozen=True)
class DerivedMistake:
    id: str
    message: Text
    bodies: Sequence[BodyFactory]


def create_task(
    name: str,
    parameters: Sequence[str],
    body: Sequence[str],
    cases: Callable[[np.random.Generator], Iterable[Case]],
    mistakes: Sequence[DerivedMistake],
    render_statement: Callable[[], str],
    render_working: Callable[[], str],
    **exercise_fields: Any,
) -> Task:
    exercise = Exercise(
        name,
        create_function(parameters, lambda: body),
        cases,
        [
            Mistake(
                mistake.id, mistake.message, [create_function(parameters, body) for body in mistake.bodies]
            )
            for mistake in mistakes
        ],
        ready_made=[f"{__name__}.{call_generated_function.__name__}"],
        is_personal=True,
        reference_source=format_function(name, parameters, body),
        **exercise_fields,
    )
    return Task(exercise, render_statement, render_working)


def create_function(parameters: Sequence[str], create_body: BodyFactory) -> AnyFunction:
    get_source = lru_cache(lambda: format_function("function", parameters, create_body()))

    def function(*arguments: Any) -> Any:
        return call_generated_function(get_source(), arguments)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    vars(function)["__signature__"] = inspect.Signature(
        [inspect.Parameter(name, kind) for name in parameters]
    )
    return function


def call_generated_function(source: str, arguments: Sequence[Any]) -> Any:
    """Every reference goes through this function, so an answer that calls one is detected as borrowed."""
    with np.errstate(all="ignore"):
        return _compile_function(source)(*arguments)


def format_function(name: str, parameters: Sequence[str], body: Sequence[str]) -> str:
    return "\n    ".join([f"def {name}({', '.join(parameters)}):", *body])


@lru_cache(maxsize=4096)
def _compile_function(source: str) -> AnyFunction:
    namespace: dict[str, Any] = {"np": np}
    exec(source, namespace)
    return namespace["function"]
