"""Turning an answer's source into a function, as a notebook cell does."""

import linecache
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO

import numpy as np

import autograder
from autograder.execution.calls import LocalExecutor
from autograder.exercises import find_exercise


class UnrestrictedExecutor(LocalExecutor):
    """Forbids no function, because many wrong implementations call the reference."""

    def run(self, request):
        return super().run(replace(request, forbidden=()))


def run_cell(source, **variables):
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace = {"np": np, "__name__": "__main__", **variables}
    with redirect_stdout(StringIO()):
        exec(compile(source, name, "exec"), namespace)
    return namespace


def examine_source(name, source, seed=None):
    """`source` is a whole cell, or just the expression that the function returns."""
    if "\n" not in source:
        parameters = find_exercise(name).signature
        source = f"def {parameters}:\n    return {source}\n"
    return autograder.examine(name, run_cell(source)[name], seed)
