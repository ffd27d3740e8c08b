"""Wraps student functions so that an exception or an invalid result becomes a localized message."""

import re
from collections.abc import Callable
from html import escape
from math import isnan
from typing import Any

import numpy as np

from actlab.grouping import group_by_key
from actlab.language import Text, localize_text
from actlab.live.output import SuppressedOutput
from actlab.resolved_function import Origin


class StudentFunctionError(Exception):
    """A student function failed. The message is localized for the student."""


class NanResultError(StudentFunctionError):
    """A student function returned NaN for finite arguments."""


class GuardedFunction:
    """Calls `function` on copies of its array arguments, validates the result and converts it to floats."""

    def __init__(self, name: str, function: Callable[..., Any], preserves_shape: bool) -> None:
        self.__name__ = name
        self._function = function
        self._preserves_shape = preserves_shape

    def __call__(self, *arguments: Any) -> Any:
        copies = [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]
        try:
            # A leftover print would run thousands of times.
            with SuppressedOutput():
                result = self._function(*copies)
        except StudentFunctionError:
            raise
        except (Exception, SystemExit) as error:
            raise self._create_error(
                localize_text(
                    "stopped with an error.\n{error}",
                    "zgłosiła błąd.\n{error}",
                    error=_explain_exception(error),
                )
            ) from error
        if isinstance(result, tuple) and not self._preserves_shape:
            return tuple([self._validate_result(element, arguments) for element in result])
        return self._validate_result(result, arguments)

    def _validate_result(self, result: Any, arguments: tuple[Any, ...]) -> Any:
        if result is None:
            raise self._create_error(
                localize_text(
                    "returned nothing: is `return` missing?", "nic nie zwróciła: czy jest w niej `return`?"
                )
            )
        try:
            values = np.asarray(result, dtype=float)
        except TypeError, ValueError:
            raise self._create_error(
                localize_text("did not return an array of numbers.", "nie zwróciła tablicy liczb.")
            ) from None
        if self._preserves_shape and values.shape != np.shape(arguments[0]):
            raise self._create_error(
                localize_text(
                    "returned shape {actual} for an input of shape {expected}.",
                    "zwróciła wynik o kształcie {actual} dla wejścia o kształcie {expected}.",
                    actual=str(values.shape),
                    expected=str(np.shape(arguments[0])),
                )
            )
        # `argmax` returns the index of the first NaN, and is the quickest test.
        # NaN from non-finite arguments indicates diverged training, which the explorer reports itself.
        if (
            values.size
            and isnan(values.item(values.argmax()))
            and all(callable(value) or np.isfinite(value).all() for value in arguments)
        ):
            raise self._create_error(
                localize_text(
                    "returned NaN (not a number). Look for an overflow or a 0/0.",
                    "zwróciła NaN (wartość nieokreśloną). Poszukaj przepełnienia albo dzielenia 0/0.",
                ),
                NanResultError,
            )
        return values if values.ndim else values[()]

    def _create_error(
        self, reason: str, error_type: type[StudentFunctionError] = StudentFunctionError
    ) -> StudentFunctionError:
        return error_type(
            localize_text(
                "Your function {name} {reason}",
                "Twoja funkcja {name} {reason}",
                name=self.__name__,
                reason=reason,
            )
        )


def format_exception(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


def format_message_html(message: str) -> str:
    """Escape `message`, keeping its line breaks and showing text between backticks as code."""
    return re.sub("`([^`]*)`", r"<code>\1</code>", escape(message)).replace("\n", "<br>")


_explain_exception: Callable[[BaseException], str] = format_exception


def set_exception_explainer(explain_exception: Callable[[BaseException], str]) -> None:
    """Make `explain_exception` write the message for an exception in a student function."""
    global _explain_exception
    _explain_exception = explain_exception


_ORIGIN_NOTES: dict[Origin, Text] = {
    "student": Text("Running your code: {names}.", "Tu działa twój kod: {names}."),
    "stand-in": Text(
        "The library's code stands in for {names}. Yours takes over once it passes its check.",
        "Na razie z biblioteki: {names}. Twój kod zacznie tu działać, gdy przejdzie sprawdzenie.",
    ),
    "library": Text("From the library: {names}.", "Z biblioteki: {names}."),
}


def origin_note(origins: dict[str, Origin]) -> str:
    names_by_origin = group_by_key((origin, name) for name, origin in origins.items())
    return " ".join(
        note(names=", ".join(names))
        for origin, note in _ORIGIN_NOTES.items()
        if (names := names_by_origin[origin])
    )
