"""Detecting that a notebook's function, or a global that it uses, has changed."""

import dis
import gc
from collections.abc import Mapping
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Self

import numpy as np

from actlab.live.notebook_state import stale_definitions, watched_names
from actlab.resolved_function import ResolvedFunction

_UNBOUND = object()
_MAX_COMPARED_SIZE = 1000


class _Identity:
    """Compares equal only for the same object, which it keeps alive."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value


class CodeVersion:
    """The code and data that `namespace[name]` depends on. Rerunning an unedited cell does not change it."""

    def __init__(self, namespace: Mapping[str, Any], name: str) -> None:
        self.namespace, self._name = namespace, name
        # The functions among the dependencies whose cell has failed since it defined them.
        self.stale_names: list[str] = []
        # The imported modules among the dependencies, and those of the imported functions.
        self.module_names: set[str] = set()
        # Each result of `your` among the dependencies, as it was resolved.
        self.resolutions: list[tuple[ResolvedFunction, ResolvedFunction]] = []
        self._bindings: list[tuple[Mapping[str, Any], str, Any]] = []
        self._fingerprint: list[Any] = []
        self._visited: dict[int, int] = {}
        self._add_binding(namespace, name)

    @classmethod
    def for_value(cls, value: Any) -> Self:
        return cls({"": value}, "")

    def is_current(self) -> bool:
        if all(namespace.get(name, _UNBOUND) is value for namespace, name, value in self._bindings) and all(
            function.resolve() is resolved for function, resolved in self.resolutions
        ):
            return True
        current = CodeVersion(self.namespace, self._name)
        if current != self:
            return False
        self._bindings, self.resolutions = current._bindings, current.resolutions
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CodeVersion) and self._fingerprint == other._fingerprint

    def _add_binding(self, namespace: Mapping[str, Any], name: str) -> None:
        watched_names.add(name)
        value, stale_value = namespace.get(name, _UNBOUND), stale_definitions.get(name, _UNBOUND)
        self._bindings += [(namespace, name, value), (stale_definitions, name, stale_value)]
        if value is stale_value is not _UNBOUND:
            self.stale_names.append(name)
            self._fingerprint.append(("stale", name))
        self._add_value(value)

    def _add_value(self, value: Any) -> None:
        if isinstance(value, bool | int | float | complex | str | bytes | np.number | None):
            self._fingerprint.append((type(value), value if value == value else "nan"))
        elif id(value) in self._visited:
            self._fingerprint.append(self._visited[id(value)])
        elif isinstance(value, ResolvedFunction):
            self.resolutions.append((value, resolved := value.resolve()))
            self._fingerprint += [resolved.name, resolved.origin]
            self._add_value(resolved.function)
        else:
            self._visited[id(value)] = len(self._visited)
            self._add_object(value)

    def _add_object(self, value: Any) -> None:
        parts: list[Any] = []
        if isinstance(value, FunctionType) and "__file__" not in value.__globals__:
            self._fingerprint.append(_describe_code(value.__code__))
            for name in _list_read_globals(value.__code__):
                self._add_binding(value.__globals__, name)
            parts = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            parts += [content for cell in value.__closure__ or () for content in gc.get_referents(cell)]
        elif isinstance(value, partial):
            self._fingerprint.append(tuple(value.keywords))
            parts = [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, np.vectorize):
            parts = [value.pyfunc, str(value.otypes)]
        elif isinstance(value, np.ufunc) and value.__name__.endswith(" (vectorized)"):
            parts = list(filter(callable, gc.get_referents(value)))
        elif isinstance(value, MethodType):
            parts = [value.__func__, value.__self__]
        elif isinstance(value, type) and value.__module__ == "__main__":
            parts = [item for name, item in vars(value).items() if callable(item) or name[0] != "_"]
        elif isinstance(value, tuple) and len(value) <= _MAX_COMPARED_SIZE:
            parts = list(value)
        elif type(value) is np.ndarray and value.size <= _MAX_COMPARED_SIZE:
            parts = [value.shape, value.tobytes()]
        elif callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            parts = [value.__wrapped__]
        else:
            self._fingerprint.append(_Identity(value))
            if isinstance(value, FunctionType | ModuleType):
                self.module_names.add(value.__module__ if callable(value) else value.__name__)
            parts = [type(value)] * (type(value).__module__ == "__main__")
        for part in parts:
            self._add_value(part)


@lru_cache(maxsize=1024)
def _describe_code(code: CodeType) -> tuple[Any, ...]:
    """Return what `code` computes, without its line numbers."""
    constants = [
        _describe_code(item) if isinstance(item, CodeType) else repr(item) for item in code.co_consts
    ]
    signature = code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    return code.co_name, code.co_code, code.co_exceptiontable, code.co_names, constants, signature


@lru_cache(maxsize=1024)
def _list_read_globals(code: CodeType) -> list[str]:
    """Return the globals that `code` reads. One that it also assigns, such as a call counter, is left out."""
    instructions = list(dis.get_instructions(code))
    names = [item.argval for item in instructions if item.opname == "LOAD_GLOBAL"]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _list_read_globals(constant)
    assigned_names = {item.argval for item in instructions if item.opname == "STORE_GLOBAL"}
    return [name for name in dict.fromkeys(names) if name not in assigned_names]
