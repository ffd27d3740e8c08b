"""The `autograder` package as a notebook sees it in the worker.

The evaluator stays outside this process, so `check` and `your` are queries to the grader.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from actlab.activations import ACTIVATIONS, Activation
from actlab.resolved_function import ResolvedFunction
from autograder.sandbox.incidents import deny_operation

# These only display something.
_PANELS = ("course_map", "download_work", "model_answer", "on_paper", "print_summary", "worked_solution")
# The grader does their work outside this process, or they too only display something.
_SETUP_FUNCTIONS = ("use_hidden_inputs", "load_task", "plot_task", "show_task")


class NotebookApi:
    def __init__(self, namespace: dict[str, Any], send_query: Callable[[str, str], Any]) -> None:
        self._namespace, self._send_query = namespace, send_query
        # The reply to `your`, by exercise name and function, until the next request from the grader.
        self.cached_origins: dict[tuple[str, int], Any] = {}

    def install(self) -> None:
        package = sys.modules["autograder"]
        package.__path__ = []
        vars(package).update(
            dict.fromkeys((*_PANELS, *_SETUP_FUNCTIONS), lambda *arguments, **options: None),
            check=self.check,
            examine=lambda *arguments, **options: deny_operation("autograder.examine"),
            your=self.your,
            your_activation=self.your_activation,
        )

    def check(self, name: str, function: Any, points: float = 0) -> None:
        self._send_query("check", str(name))

    def your(self, name: str) -> ResolvedFunction:
        function = self._namespace.get(name)
        if (key := (name, id(function))) not in self.cached_origins:
            self.cached_origins[key] = self._send_query("your", str(name))
        match self.cached_origins[key]:
            case ["student", _]:
                return ResolvedFunction(name, self._namespace[name], "student")
            case [origin, str(reference_path)]:
                return ResolvedFunction(name, resolve_name(reference_path), origin)
        deny_operation(f"your({name!r})")

    def your_activation(self, name: str) -> Activation:
        activation = ACTIVATIONS[name]
        derivative = self.your(activation.derivative.__name__)
        return replace(activation, function=self.your(name), derivative=derivative)
