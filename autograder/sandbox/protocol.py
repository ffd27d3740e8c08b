"""Messages between the grader and a worker, as lines of JSON. Decoding builds only plain data."""

import json
from base64 import b64decode, b64encode
from dataclasses import fields
from types import NoneType
from typing import Any

import numpy as np

from autograder.execution.calls import (
    Call,
    CallRequest,
    CallResult,
    ExceptionInfo,
    FunctionReference,
    UnsupportedValue,
)

FORKSERVER_READY = b"ready"
_MESSAGE_CLASSES = {
    message_class.__name__: message_class
    for message_class in (Call, CallRequest, CallResult, ExceptionInfo, FunctionReference, UnsupportedValue)
}
_DEFAULTS_BY_CLASS = {
    message_class: [field.default for field in fields(message_class)]
    for message_class in _MESSAGE_CLASSES.values()
}
_PLAIN_TYPES = frozenset({str, int, float, bool, NoneType})


def encode_message(value: Any) -> bytes:
    return json.dumps(_add_type_tags(value)).encode("ascii") + b"\n"


def decode_message(line: bytes) -> Any:
    """Raise ValueError for any `line` that `encode_message` could not have written."""
    try:
        return json.loads(line, object_hook=_decode_tagged_object)
    except (TypeError, RecursionError, OverflowError, SyntaxError) as error:
        raise ValueError("malformed message") from error


def _add_type_tags(value: Any) -> Any:
    if type(value) in _PLAIN_TYPES:
        return value
    if defaults := _DEFAULTS_BY_CLASS.get(type(value)):
        items = list(vars(value).values())
        # Most results have only a value, so the fields that still have their default are left out.
        while items and items[-1] is defaults[len(items) - 1]:
            items.pop()
        return {type(value).__name__: list(map(_add_type_tags, items))}
    if isinstance(value, np.ndarray):
        return {"array": [value.dtype.str, value.shape, b64encode(value.tobytes()).decode("ascii")]}
    if isinstance(value, np.generic):
        return {"scalar": _add_type_tags(np.asarray(value))}
    if isinstance(value, list):
        return list(map(_add_type_tags, value))
    if isinstance(value, tuple):
        return {"tuple": list(map(_add_type_tags, value))}
    return value


def _decode_tagged_object(tagged_object: dict[str, Any]) -> Any:
    [(tag, content)] = tagged_object.items()
    match tag, content:
        case _, list() if tag in _MESSAGE_CLASSES:
            return _MESSAGE_CLASSES[tag](*content)
        case "array", [str(dtype), list(shape), str(data)] if np.dtype(dtype).kind in "biufc":
            return np.frombuffer(b64decode(data), dtype).reshape(shape).copy()
        case "scalar", np.ndarray():
            return content[()]
        case "tuple", list():
            return tuple(content)
    raise ValueError(f"unknown type tag {tag!r}")
