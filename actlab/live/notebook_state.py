"""Which cell last bound each name of a notebook, and notification when a cell has changed any."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import FunctionType
from typing import Any

import numpy as np

from actlab.activations import ACTIVATIONS, Activation
from actlab.language import localize_text
from actlab.resolved_function import ResolvedFunction

_HISTORY_NAME = re.compile(r"_+|_i+\d*|_\d+")
_UNBOUND = object()

# The objects that remain from an earlier run of a cell whose latest run did not define them, by name.
stale_definitions: dict[str, Any] = {}
# Globals that were bound to a callable or that a `CodeVersion` depends on. Only these notify `listeners`.
watched_names: set[str] = set()


@dataclass(frozen=True)
class CellRun:
    # None if the front end sends no ids, as nbgrader, nbval and the build do not.
    cell_id: str | None
    source: str


class NotebookState:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self._defining_runs: dict[str, CellRun] = {}
        # Called after every cell, with its `ExecutionResult`.
        self.cell_hooks: list[Callable[[Any], None]] = []
        # Called after a cell that may have changed what a function computes.
        self.listeners: list[Callable[[], None]] = []
        self._variables: dict[str, Any] = {}
        # Every function and activation that a cell has defined, by id(), with its cell id and name.
        self._definition_keys: dict[int, tuple[Any, tuple[str, str]]] = {}
        self._latest_definitions: dict[tuple[str, str], Any] = {}
        self.is_cell_running = True
        # Set it to notify `listeners` after the running cell.
        self.has_changes = False
        shell.events.register("pre_run_cell", lambda _: setattr(self, "is_cell_running", True))
        shell.events.register("post_run_cell", self._record_cell_run)

    @property
    def current_cell_id(self) -> str | None:
        """The id of the running cell, if the front end sends one."""
        if not hasattr(self.shell, "get_parent"):
            return None
        return self.shell.get_parent().get("metadata", {}).get("cellId")

    def get_defining_source(self, name: str) -> str:
        """Return the source of the cell that gave `name` its value, which may be the running cell."""
        if self._variables.get(name, _UNBOUND) is not self.shell.user_ns.get(name):
            return self.shell.get_parent().get("content", {}).get("code", "")
        return run.source if (run := self._defining_runs.get(name)) else ""

    def get_latest_definition(self, value: Any) -> Any:
        """Return what the cell that defined `value` now defines under the same name.

        Another cell that reuses the name defines a separate object. So does an edit, if the learner has kept
        `value` under a name of its own.
        """
        if id(value) not in self._definition_keys:
            return value
        latest = self._latest_definitions[self._definition_keys[id(value)][1]]
        return value if latest is value or self.is_bound(value) else latest

    def is_bound(self, value: Any) -> bool:
        variables = list(self.shell.user_ns.items())
        return any(other is value and not _HISTORY_NAME.fullmatch(name) for name, other in variables)

    def _record_cell_run(self, execution: Any) -> None:
        if execution is None:
            self.is_cell_running = False
            return
        run = CellRun(execution.info.cell_id, execution.info.raw_cell)
        previous_variables, self._variables = self._variables, dict(self.shell.user_ns)
        changed_names = [
            name
            for name, value in self._variables.items()
            if previous_variables.get(name, _UNBOUND) is not value and not _HISTORY_NAME.fullmatch(name)
        ]
        for name in changed_names:
            self._record_definition(name, run)
        if not execution.success and run.cell_id:
            self._record_failed_run(run, execution.error_before_exec is not None)
        for hook in self.cell_hooks:
            hook(execution)
        has_deletions = not previous_variables.keys() <= self._variables.keys()
        has_watched_changes = not watched_names.isdisjoint(changed_names)
        if has_watched_changes or has_deletions or not execution.success or self.has_changes:
            self.has_changes = False
            for listener in list(self.listeners):
                listener()
        self.is_cell_running = False

    def _record_definition(self, name: str, run: CellRun) -> None:
        value = self._variables[name]
        self._defining_runs[name] = run
        stale_definitions.pop(name, None)
        if not (callable(value) or isinstance(value, Activation)):
            return
        watched_names.add(name)
        if run.cell_id:
            self._latest_definitions[run.cell_id, name] = value
            if self._is_created_by_notebook(value):
                self._definition_keys.setdefault(id(value), (value, (run.cell_id, name)))

    def _is_created_by_notebook(self, value: Any) -> bool:
        """A library's object, as in `phi = np.tanh`, is shared with cells that do not use `phi`."""
        if isinstance(value, Activation):
            return value is not ACTIVATIONS.get(value.name)
        if isinstance(value, FunctionType):
            return value.__module__ == "__main__"
        return isinstance(value, partial | np.vectorize | ResolvedFunction)

    def _record_failed_run(self, run: CellRun, has_syntax_error: bool) -> None:
        for name, earlier_run in self._defining_runs.items():
            if earlier_run.cell_id == run.cell_id and earlier_run.source != run.source:
                pattern = rf"\b{name}\b" if has_syntax_error else rf"(?m)^(def {name}\b|{name} *=)"
                if self._is_created_by_notebook(self._variables.get(name)) and re.search(pattern, run.source):
                    stale_definitions[name] = self._variables[name]


def format_stale_message(name: str) -> str:
    return localize_text(
        "The cell that defines `{name}` stopped with an error, so Python still has the previous `{name}`. "
        "Correct that cell and run it.",
        "Komórka z definicją `{name}` zakończyła się błędem, więc Python ma wciąż poprzednią wersję "
        "`{name}`. Popraw tamtą komórkę i uruchom ją.",
        name=name,
    )


_create_notebook_state = cache(NotebookState)


def get_shell() -> Any:
    """Return IPython's shell, or None, without importing IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def get_notebook_state() -> NotebookState | None:
    """Return the state of this process's kernel, or None outside a kernel. The first call starts tracking."""
    return _create_notebook_state(shell) if hasattr(shell := get_shell(), "kernel") else None
