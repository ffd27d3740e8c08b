"""An instructor's custom exercises in a notebook, without their solutions.

Students get a recording: the visible inputs, with the results of the reference and of each known mistake.
Only the hidden part of a test cell, which runs inside the course directory, loads the exercises' source.
"""

import json
import runpy
from collections.abc import Callable, Iterable
from contextlib import suppress
from inspect import Parameter, Signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from actlab.language import Text, localize_text
from autograder.checking.evidence import get_import_path
from autograder.checking.verdict import VISIBLE_SEED
from autograder.execution.calls import UnsupportedValue, copy_argument, sanitize_value
from autograder.execution.isolation import unwrap_function
from autograder.execution.tracing import find_imported_object
from autograder.exercise import Case, Exercise, Mistake, is_derivative_name
from autograder.exercises import register

RECORDING_FILENAME = "checks.json"


def use_recorded_exercises() -> None:
    """Register the exercises recorded in the working directory."""
    if not Path(RECORDING_FILENAME).is_file():
        raise FileNotFoundError(
            localize_text(
                "This check needs the file {name} from the assignment. Put it beside the notebook.",
                "Do sprawdzenia potrzebny jest plik {name}, dołączony do zadania. Umieść go obok notatnika.",
                name=RECORDING_FILENAME,
            )
        )
    for entry in json.loads(Path(RECORDING_FILENAME).read_text(encoding="utf-8")):
        register(_deserialize_exercise(entry))


def use_course_exercises(path: str) -> None:
    """Register the exercises in `path`, relative to the course directory, an ancestor of the working one."""
    for directory in Path.cwd().parents:
        if (directory / path).is_file():
            for exercise in load_exercises(directory / path):
                register(exercise)
            return
    raise FileNotFoundError(path)


def load_exercises(path: Path) -> list[Exercise]:
    """Run the file at `path` without adding it to `sys.modules`, and return its `EXERCISES`."""
    return list(runpy.run_path(str(path))["EXERCISES"])


def serialize_exercises(exercises: Iterable[Exercise]) -> str:
    with np.errstate(all="ignore"):
        return _encode_json([_serialize_exercise(exercise) for exercise in exercises])


def serialize_inputs(exercise: Exercise, seed: int) -> str:
    """Return the arguments of the cases of `seed` as JSON, which is equal exactly when they are."""
    return _encode_json([case.arguments for case in exercise.cases(np.random.default_rng(seed))])


def _validate_ready_made(exercise: Exercise) -> None:
    """Raise `ValueError` for a path that the tracer cannot resolve, and would therefore ignore."""
    for path in exercise.ready_made:
        with suppress(ImportError, AttributeError, ValueError):
            resolve_name(path)
        if not callable(find_imported_object(path)):
            raise ValueError(
                localize_text(
                    "`ready_made` of `{name}` lists {path!r}, which is not the full dotted name of an "
                    "installed function, such as 'scipy.special.expit'.",
                    "`ready_made` ćwiczenia `{name}` zawiera {path!r}, co nie jest pełną nazwą "
                    "zainstalowanej funkcji, taką jak 'scipy.special.expit'.",
                    name=exercise.name,
                    path=path,
                )
            )


def _serialize_exercise(exercise: Exercise) -> dict[str, Any]:
    _validate_ready_made(exercise)
    cases = list(exercise.cases(np.random.default_rng(VISIBLE_SEED)))

    def record_results(function: Callable[..., Any]) -> list[Any]:
        return [_record_call(function, case) for case in _add_float_variants(cases)]

    reference = unwrap_function(exercise.reference)
    defaults = getattr(reference, "__defaults__", None) or ()
    parameter_count = reference.__code__.co_argcount if defaults else 0
    # The released format has no such key, and there `derivative_exercise` is what sets bounds.
    is_implied = exercise.is_derivative == (bool(exercise.bounds) or is_derivative_name(exercise.name))
    derivative_setting = {} if is_implied else {"is_derivative": exercise.is_derivative}
    return {
        "parameters": exercise.get_parameter_names(
            max(parameter_count, *(len(case.arguments) for case in cases))
        ),
        "cases": [
            {"arguments": case.arguments, "extreme": case.extreme, "strided": case.strided} for case in cases
        ],
        "expected": record_results(exercise.reference),
        "bounds": exercise.bounds and record_results(exercise.bounds),
        "mistakes": [
            {
                "id": mistake.id,
                "message": {"en": mistake.message.en, "pl": mistake.message.pl},
                "like": list(map(record_results, mistake.like)),
            }
            for mistake in exercise.mistakes
        ],
        "defaults": defaults,
        "settings": {
            "name": exercise.name,
            "builds_on": exercise.builds_on,
            "ready_made": exercise.ready_made,
            "tolerance": exercise.tolerance,
        }
        | derivative_setting,
    }


def _add_float_variants(cases: list[Case]) -> list[Case]:
    """Append a float copy of each integer case, because a detector reruns those as floats."""
    return cases + [
        case.cast_to_floats()
        for case in cases
        if _encode_json(case.cast_to_floats().arguments) != _encode_json(case.arguments)
    ]


def _record_call(function: Callable[..., Any], case: Case) -> Any:
    try:
        value = sanitize_value(function(*copy_argument(case.arguments)))
    except Exception as error:
        return {"error": type(error).__name__, "message": str(error)}
    return None if isinstance(value, UnsupportedValue) else value


def _deserialize_exercise(entry: dict[str, Any]) -> Exercise:
    cases = [
        Case(_decode_value(case["arguments"]), case["extreme"], case["strided"]) for case in entry["cases"]
    ]
    index_by_arguments = {
        _encode_json(case.arguments): index for index, case in enumerate(_add_float_variants(cases))
    }
    defaults = dict(zip(reversed(entry["parameters"]), reversed(entry["defaults"]), strict=False))
    signature = Signature(
        [
            Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=defaults.get(name, Parameter.empty))
            for name in entry["parameters"]
        ]
    )

    def create_lookup_function(results: list[Any]) -> Callable[..., Any]:
        def look_up_result(*arguments: Any) -> Any:
            index = index_by_arguments.get(_encode_json(arguments))
            return None if index is None else _decode_value(results[index])

        look_up_result.__dict__["__signature__"] = signature
        return look_up_result

    mistakes = [
        Mistake(
            mistake["id"],
            Text(mistake["message"]["en"], mistake["message"]["pl"]),
            [create_lookup_function(results) for results in mistake["like"]],
        )
        for mistake in entry["mistakes"]
    ]
    bounds = entry["bounds"] and create_lookup_function(entry["bounds"])
    return Exercise(
        reference=create_lookup_function(entry["expected"]),
        cases=lambda _: cases,
        mistakes=mistakes,
        bounds=bounds,
        name=entry["settings"]["name"],
        builds_on=entry["settings"]["builds_on"],
        ready_made=entry["settings"]["ready_made"],
        tolerance=entry["settings"]["tolerance"],
        is_derivative=entry["settings"].get("is_derivative", True if bounds else None),
    )


def _encode_json(value: Any) -> str:
    return json.dumps(value, default=_encode_value, separators=(",", ":"))


def _encode_value(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.name, "shape": value.shape, "values": value.ravel().tolist()}
    if callable(value) and (path := get_import_path(value)):
        return {"function": path}
    raise TypeError(
        localize_text(
            "{value!r} is not an array, a number or a function that students can import.",
            "{value!r} nie jest tablicą, liczbą ani funkcją, którą studenci mogą zaimportować.",
            value=value,
        )
    )


def _decode_value(value: Any) -> Any:
    match value:
        case list():
            return tuple(map(_decode_value, value))
        case {"error": name, "message": message}:
            raise type(name, (Exception,), {})(message)
        case {"function": path}:
            return resolve_name(path)
        case {"dtype": dtype, "shape": shape, "values": values}:
            return np.array(values, dtype).reshape(shape)
    return value
