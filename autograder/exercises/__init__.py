"""The exercise registry. A chapter's modules are imported on first use."""

from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from actlab.language import localize_text
from autograder.exercise import Exercise

# The modules of each package `ch<chapter>`, in lesson order. Each module defines `EXERCISES`.
_CHAPTER_MODULES = {
    "00_start": ["clip"],
    "01_neuron": ["pre_activation", "numerical_derivative", "descent_step"],
    "02_sigmoid": ["sigmoid"],
    "03_tanh": ["tanh"],
    "04_relu": ["relu", "dead_neurons"],
    "05_leaky_relu": ["leaky_relu"],
    "06_linear": ["linear", "hinge_weights", "collapse_layers", "fold"],
    "07_softmax": ["softmax", "softmax_jacobian"],
    "08_network": [
        "layer_forward",
        "layer_backward",
        "binary_cross_entropy",
        "softmax_cross_entropy",
        "cross_entropy_gradient",
        "numerical_gradient",
    ],
    "09_depth": ["weight_std", "gain", "silence_probability"],
    "10_modern": ["elu", "softplus", "gelu", "silu", "mish"],
    "11_diagnosis": ["train_step", "train_epoch", "layer_report", "rms_norm"],
    "12_pytorch": ["from_torch", "double_softmax_floor", "negative_slope_share"],
}
_registered: dict[str, Exercise] = {}


class UnknownExerciseError(LookupError):
    pass


def list_chapters() -> tuple[str, ...]:
    """Return the chapters that have exercises, such as "02_sigmoid", in order."""
    return tuple(_CHAPTER_MODULES)


def list_chapter_exercises(chapter: str) -> list[Exercise]:
    """Import the modules of `chapter`, and return their exercises in lesson order."""
    return list(_load_chapter(chapter))


@cache
def _load_chapter(chapter: str) -> tuple[Exercise, ...]:
    exercises: list[Exercise] = []
    for module_name in _CHAPTER_MODULES[chapter]:
        for exercise in import_module(f"{__name__}.ch{chapter}.{module_name}").EXERCISES:
            preceding_names = tuple(preceding.name for preceding in reversed(exercises))
            exercises.append(replace(exercise, preceding_names=preceding_names))
    return tuple(exercises)


def list_exercises() -> list[Exercise]:
    """Return the built-in exercises in lesson order, then the registered ones."""
    built_in_exercises = [
        exercise for chapter in list_chapters() for exercise in list_chapter_exercises(chapter)
    ]
    return list(({exercise.name: exercise for exercise in built_in_exercises} | _registered).values())


def register(exercise: Exercise) -> Exercise:
    """Add a custom `exercise`, replacing any other of the same name."""
    _registered[exercise.name] = exercise
    return exercise


def find_exercise(name: str) -> Exercise:
    if not isinstance(name, str):
        raise TypeError(
            localize_text(
                'An exercise is named by text in quotes, such as "sigmoid".',
                'Nazwę ćwiczenia podaje się jako tekst w cudzysłowie, np. "sigmoid".',
            )
        )
    if name in _registered:
        return _registered[name]
    # Later chapters are imported only when they are needed.
    for chapter in list_chapters():
        for exercise in list_chapter_exercises(chapter):
            if exercise.name == name:
                return exercise
    names = [exercise.name for exercise in list_exercises()]
    raise UnknownExerciseError(
        localize_text(
            "There is no exercise named {name!r}. Did you mean one of these: {names}?",
            "Nie ma ćwiczenia o nazwie {name!r}. Może chodzi o jedno z tych: {names}?",
            name=name,
            names=", ".join(get_close_matches(name, names) or names),
        )
    )
