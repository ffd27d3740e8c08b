"""Isolating a student's code from the state of the notebook that checks it."""

import builtins
import gc
import io
import logging
import random
import sys
import warnings
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

import numpy as np

from actlab.live.output import is_output_suppressed


class OutputSink(io.TextIOBase):
    """Discards text, and records whether any was written."""

    was_written = False

    def write(self, text: str) -> int:
        # A figure's background thread may print during a check.
        self.was_written = self.was_written or not is_output_suppressed()
        return len(text)


def unwrap_function(function: Any) -> Any:
    """Return the function inside a partial, a vectorised or decorated function, or a ufunc's method."""
    for _ in range(20):
        if isinstance(function, partial):
            function = function.func
        elif isinstance(function, np.vectorize):
            function = function.pyfunc
        elif isinstance(function, np.ufunc) and function.__name__.endswith(" (vectorized)"):
            # np.frompyfunc has no attribute for the function that it wraps.
            function = next(filter(callable, gc.get_referents(function)), None)
        elif isinstance(getattr(function, "__self__", None), np.ufunc):
            function = function.__self__
        elif callable(function) and hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        else:
            break
    return function


def _reject_input(prompt: object = "") -> str:
    raise EOFError("input()")


@contextmanager
def isolate_student_code(namespace: dict[str, Any], swaps: dict[str, Any]) -> Generator[OutputSink]:
    """Suppress output and apply `swaps`; on exit restore `namespace`, random state and NumPy settings."""
    saved_variables = dict(namespace)
    output = OutputSink()
    with (
        redirect_stdout(output),
        redirect_stderr(OutputSink()),
        warnings.catch_warnings(record=True, action="ignore"),
        np.errstate(all="ignore"),
        np.printoptions(),
        ExitStack() as stack,
    ):
        # A log handler holds the real stderr, and nbgrader scores a cell with stderr output as zero.
        stack.callback(logging.disable, logging.root.manager.disable)
        stack.callback(setattr, logging.root, "handlers", list(logging.root.handlers))
        logging.disable()
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))
        for value in saved_variables.values():
            if type(value) is np.random.Generator:
                stack.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
            elif type(value) is np.random.RandomState:
                stack.callback(value.set_state, value.get_state(legacy=False))
        for owner, name, replacement in ((builtins, "input", _reject_input), (sys, "stdin", io.StringIO())):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        stack.callback(_restore_namespace, namespace, saved_variables)
        # IPython's own exit() would shut the kernel down.
        namespace.update({name: sys.exit for name in ("exit", "quit") if name in namespace}, **swaps)
        yield output


def _restore_namespace(namespace: dict[str, Any], saved_variables: dict[str, Any]) -> None:
    for name in namespace.keys() - saved_variables.keys():
        del namespace[name]
    namespace.update(saved_variables)
