"""The source of an answer, with the imports, constants and helpers that it uses and nothing else."""

import ast
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from actlab.live.notebook_state import NotebookState
from actlab.workspace.answer_module import ANSWER_MODULE_NAME
from actlab.workspace.source_names import list_bindings, list_used_globals

_MAX_LITERAL_LENGTH = 20_000


class SourceNotFoundError(Exception):
    """No top-level definition, assignment or import in a cell gives the name in `args[0]` its value."""


def extract_answer_source(name: str, state: NotebookState) -> str:
    """Return module source that defines `name` as the notebook does."""
    namespace = state.shell.user_ns
    visited_names: set[str] = set()
    statements: list[str] = []

    def add_definition(global_name: str) -> None:
        if global_name in visited_names or global_name not in namespace:
            return
        visited_names.add(global_name)
        for statement in _find_statements(global_name, namespace[global_name], state):
            for used_name in [] if _is_import(statement) else list_used_globals(statement):
                add_definition(used_name)
            statements.append(statement)

    add_definition(name)
    unique_statements = list(dict.fromkeys(statements))
    imports = "\n".join(filter(_is_import, unique_statements))
    definitions = [statement for statement in unique_statements if not _is_import(statement)]
    return "\n\n\n".join(filter(None, [imports, *definitions])) + "\n"


def _is_import(statement: str) -> bool:
    return statement.startswith(("import ", "from "))


def _find_statements(name: str, value: Any, state: NotebookState) -> tuple[str, ...]:
    if isinstance(value, ModuleType):
        return _format_module_imports(name, value, state)
    # Data is saved by value: the statement that computed it may be slow, or have side effects.
    if not callable(value) and (literal_statements := _format_literal(name, value)):
        return literal_statements
    bindings = _list_cell_bindings(name, state)
    statements = bindings.get(name, ())
    if statements and statements[-1].startswith(f"from {ANSWER_MODULE_NAME} import "):
        imported_name = statements[-1].split()[3]
        return (f"{name} = {imported_name}",) * (imported_name != name)
    # In `f = np.vectorize(f)`, the earlier `f` must come from the same cell.
    if statements and (
        statements[0].startswith(("def ", "class ", "@")) or not _reads_global_name(statements[0], name)
    ):
        return statements
    modules = [statement.split()[1] for statement in bindings.get("*", ())]
    for module_name in [*modules, getattr(value, "__module__", None)]:
        if module_name != "__main__" and getattr(sys.modules.get(str(module_name)), name, None) is value:
            return (f"from {module_name} import {name}",)
    raise SourceNotFoundError(name)


def _reads_global_name(statement: str, name: str) -> bool:
    return not _is_import(statement) and "lambda" not in statement and name in list_used_globals(statement)


def _list_cell_bindings(name: str, state: NotebookState) -> dict[str, tuple[str, ...]]:
    source = state.get_defining_source(name)
    return list_bindings(source) or list_bindings(state.shell.transform_cell(source))


def _format_module_imports(name: str, module: ModuleType, state: NotebookState) -> tuple[str, ...]:
    if module.__name__ != name:
        return (f"import {module.__name__} as {name}",)
    # `import scipy.special` also loads the submodule.
    return tuple(filter(_is_import, _list_cell_bindings(name, state).get(name, ()))) or (f"import {name}",)


def _format_literal(name: str, value: Any) -> tuple[str, ...]:
    is_array = type(value) is np.ndarray
    if is_array and value.size > _MAX_LITERAL_LENGTH:
        return ()
    text = repr(value.tolist() if is_array or isinstance(value, np.generic) else value)
    if text in ("inf", "-inf", "nan"):
        return (f"{name} = float({text!r})",)
    with suppress(ValueError, SyntaxError):
        if len(text) <= _MAX_LITERAL_LENGTH:
            ast.literal_eval(text)
            return ("import numpy as np", f"{name} = np.array({text})") if is_array else (f"{name} = {text}",)
    return ()
