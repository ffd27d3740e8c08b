"""The global names that Python source defines and uses."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from symtable import SymbolTable, symtable

type _Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@lru_cache(maxsize=512)
def list_bindings(source: str) -> dict[str, tuple[str, ...]]:
    """Return the top-level definitions, assignments and imports of `source`, by the name that they bind.

    An import of several names is split into one for each. Source with a syntax error binds nothing.
    """
    try:
        statements = _parse(source).body
    except SyntaxError, ValueError:
        return {}
    lines = source.split("\n")
    bindings: dict[str, tuple[str, ...]] = {}
    for statement in statements:
        for name, text in _list_statement_bindings(statement, lines):
            bindings[name] = (*bindings.get(name, ()), text)
    return bindings


@lru_cache(maxsize=512)
def list_used_globals(source: str) -> list[str]:
    """Return the global names that `source` reads, in any scope."""

    def list_names(table: SymbolTable) -> Iterator[str]:
        yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
        for child in table.get_children():
            # Annotations are not evaluated.
            if child.get_type() != "annotation":
                yield from list_names(child)

    with warnings.catch_warnings(action="ignore"):
        return list(dict.fromkeys(list_names(symtable(source, "<source>", "exec"))))


def rename_global(source: str, old_name: str, new_name: str) -> str:
    """Rename a global of `source`, keeping its comments and layout."""
    lines = [line.encode("utf-8", "surrogateescape") for line in source.split("\n")]
    pattern = re.compile(rf"(?<![\w.]){old_name}(?!\w)".encode())
    edits: list[tuple[int, int, int, str]] = []

    def visit(node: ast.AST) -> None:
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.alias(name=name, asname=alias) if (alias or name.partition(".")[0]) == old_name:
                imported_name = name if alias else old_name
                text = f"{imported_name} as {new_name}"
                edits.append((node.lineno - 1, node.col_offset, node.end_col_offset or 0, text))
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name) if name == old_name:
                add_edit(node.lineno - 1, node.col_offset)
            case ast.Global(names=names) | ast.Nonlocal(names=names) if old_name in names:
                add_edit(node.lineno - 1, node.col_offset)
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _has_parameter(node, old_name):
            children = [node.args, *getattr(node, "decorator_list", ())]
        for child in children:
            visit(child)

    def add_edit(line_index: int, column: int) -> None:
        if match := pattern.search(lines[line_index], column):
            edits.append((line_index, *match.span(), new_name))

    visit(_parse(source))
    for line_index, start, end, text in sorted(edits, reverse=True):
        lines[line_index] = lines[line_index][:start] + text.encode() + lines[line_index][end:]
    return b"\n".join(lines).decode("utf-8", "surrogateescape")


def _parse(source: str) -> ast.Module:
    # The cell has already shown its SyntaxWarning.
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _has_parameter(function: _Function, name: str) -> bool:
    return any(isinstance(node, ast.arg) and node.arg == name for node in ast.iter_child_nodes(function.args))


def _list_statement_bindings(statement: ast.stmt, lines: list[str]) -> Iterator[tuple[str, str]]:
    match statement:
        case ast.Import(names=aliases):
            for alias in aliases:
                yield alias.asname or alias.name.partition(".")[0], f"import {ast.unparse(alias)}"
        case ast.ImportFrom(names=aliases, module=module):
            for alias in aliases:
                yield alias.asname or alias.name, f"from {module} import {ast.unparse(alias)}"
        case ast.FunctionDef() | ast.ClassDef():
            first_line = min(node.lineno for node in (statement, *statement.decorator_list))
            yield statement.name, "\n".join(lines[first_line - 1 : statement.end_lineno])
        case ast.Assign() | ast.AnnAssign():
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                for node in ast.walk(target):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        yield node.id, ast.get_source_segment("\n".join(lines), statement) or ""
