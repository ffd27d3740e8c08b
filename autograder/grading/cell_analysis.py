"""The names that a cell's source binds and reads.

The analysis is approximate, and errs towards more dependencies. It never replaces running a cell: it tells an
answer from a stub, selects the code to show, and decides which incidents may have affected an answer.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

MAX_ANALYZED_LENGTH = 200_000
# Bound by a cell whose bindings cannot be read from its source.
ANY_NAME = "*"
_SETUP_NAMES = frozenset({"np", "actlab", "autograder", "explore", "your", "your_activation"})
_DEFINITION = re.compile(r"^[ \t]*(?:def[ \t]+(\w+)|(\w+)[ \t]*=[ \t]*lambda)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\b(\w+)[ \t]*=(?!=)")
_MAGIC_LINE = re.compile(r"([ \t]*+)(?:[%!?].*|[\w, ]++=[ \t]*[%!].*|.*\?)")
_DYNAMIC_BINDING = re.compile(r"%(?:run|load|store|pylab)\b|import[ \t]*\*|\b(?:exec|eval|globals|vars)\(")
_CHECK_CALL = re.compile(r"""\bcheck\(\s*["'](\w+)["']""")
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class CellAnalysis:
    # Equal for cells that differ only in layout and comments.
    normalized_source: str
    # Bound by `def` or to a lambda, stubs excepted.
    defined_names: frozenset[str]
    # Those, and the names bound by any other statement but an import.
    assigned_names: frozenset[str]
    imported_names: frozenset[str]
    read_names: frozenset[str]
    # Words of the magics and shell commands, which may be variables or files.
    magic_words: frozenset[str]
    checked_names: frozenset[str]
    # The function's name, by the index of each top-level statement that is an untouched stub.
    stub_names: Mapping[int, str]
    # It has no Python statement, or a syntax error.
    may_be_prose: bool

    @property
    def bound_names(self) -> frozenset[str]:
        return self.assigned_names | self.imported_names


@lru_cache(maxsize=2048)
def analyze_cell(source: str) -> CellAnalysis:
    magic_lines: list[str] = []
    if (tree := _parse_python(source)) is None:
        lines = source.split("\n")
        for index, line in enumerate(lines):
            if magic := _MAGIC_LINE.fullmatch(line):
                magic_lines.append(line.strip())
                lines[index] = f"{magic[1]}pass"
        tree = _parse_python("\n".join(lines))
    magic_text = "\n".join(magic_lines)
    stub_names = {
        index: node.name
        for index, node in enumerate(tree.body if tree else ())
        if isinstance(node, ast.FunctionDef) and _is_stub(node)
    }
    try:
        if tree is None:
            raise SyntaxError
        code = ast.unparse(ast.Module([n for i, n in enumerate(tree.body) if i not in stub_names], []))
        symbols = list(_list_global_symbols(symtable.symtable(code, "<cell>", "exec")))
        assigned_names = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
        imported_names = {symbol.get_name() for symbol in symbols if symbol.is_imported()}
        read_names = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    except _PARSE_ERRORS:
        code, read_names = source, _find_words(source)
        assigned_names = _find_definitions(source) | set(_ASSIGNMENT.findall(source))
        imported_names = _find_words(" ".join(re.findall(r"\bimport\b.*", source)))
    if _DYNAMIC_BINDING.search(f"{magic_text}\n{code}"):
        imported_names.add(ANY_NAME)
        read_names |= _find_words(code)
    return CellAnalysis(
        f"{magic_text}\n{code}".strip(),
        frozenset(_find_definitions(code) & assigned_names),
        frozenset(assigned_names | set(_ASSIGNMENT.findall(magic_text))),
        frozenset(imported_names),
        frozenset(read_names | _find_words(magic_text)),
        frozenset(_find_words(magic_text)),
        frozenset(_CHECK_CALL.findall(code)),
        stub_names,
        tree is None or not tree.body,
    )


class DependencyGraph:
    """Which of `analyses`, keyed by cell index, may affect the value of a name."""

    def __init__(self, analyses: Mapping[int, CellAnalysis], exercise_names: Collection[str]) -> None:
        self._analyses = analyses
        immutable_names = {*exercise_names, *_SETUP_NAMES, *vars(builtins)}
        imported_names = {name for analysis in analyses.values() for name in analysis.imported_names}
        self._writer_indices: dict[str, list[int]] = {}
        for index, analysis in analyses.items():
            # Reading an object may change it, as in `table.append(1)` or `fill(table)`.
            mutated_names = ((analysis.read_names - imported_names) | analysis.magic_words) - immutable_names
            for name in analysis.bound_names | mutated_names:
                self._writer_indices.setdefault(name, []).append(index)

    def find_cell_indices(self, names: Iterable[str]) -> list[int]:
        """Return the cells that may affect any of `names`, directly or not, in order."""
        pending_names = [*names, ANY_NAME]
        visited_names, indices = set(pending_names), set[int]()
        while pending_names:
            for index in set(self._writer_indices.get(pending_names.pop(), ())) - indices:
                indices.add(index)
                pending_names += self._analyses[index].read_names - visited_names
                visited_names |= self._analyses[index].read_names
        return sorted(indices)


def _parse_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source) if len(source) <= MAX_ANALYZED_LENGTH else None
    except _PARSE_ERRORS:
        return None


def _find_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _find_definitions(source: str) -> set[str]:
    return {function or variable for function, variable in _DEFINITION.findall(source)}


def _list_global_symbols(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    is_module = scope.get_type() == "module"
    yield from (symbol for symbol in scope.get_symbols() if is_module or symbol.is_global())
    for child in scope.get_children():
        yield from _list_global_symbols(child)


def _is_stub(function: ast.FunctionDef) -> bool:
    match function.body[1:] if ast.get_docstring(function) is not None else function.body:
        case [ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError")))]:
            return True
    return False
