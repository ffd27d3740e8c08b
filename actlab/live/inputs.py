"""An explorer's arguments, bound to the current version of each function within them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from actlab.activations import Activation
from actlab.live.code_version import CodeVersion
from actlab.live.guard import GuardedFunction
from actlab.live.notebook_state import NotebookState, get_notebook_state, stale_definitions
from actlab.resolved_function import Origin, ResolvedFunction

_MAX_SEARCH_DEPTH = 6


class FigureInputs:
    """`arguments` and `options` are the given ones, with each student function in a `GuardedFunction`."""

    def __init__(self, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._given_arguments, self._given_options = arguments, options
        self._state = get_notebook_state()
        self.origins: dict[str, Origin] = {}
        # Plain functions whose cell has failed since it defined them.
        self.stale_names: list[str] = []
        # Plain functions whose name another cell has since given to a different function.
        self.shadowed_names: list[str] = []
        self._fingerprint: list[Any] = []
        # If all of these return True, then `_fingerprint` is unchanged.
        self._conditions: list[Callable[[], bool]] = []
        self.arguments, self.options = self._guard_functions(arguments), self._guard_functions(options)

    def is_current(self) -> bool:
        """Return whether the same arguments would now give the same figure."""
        if all(condition() for condition in self._conditions):
            return True
        current = self.rebind()
        if current._fingerprint != self._fingerprint:
            return False
        self._conditions = current._conditions
        return True

    def rebind(self) -> FigureInputs:
        return FigureInputs(self._given_arguments, self._given_options)

    def _guard_functions(self, value: Any, name: str = "", preserves_shape: bool = False) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(self._guard_functions, value))
        if type(value) is dict:
            return {key: self._guard_functions(item) for key, item in value.items()}
        value = self._follow_definition(value)
        if isinstance(value, Activation):
            self._fingerprint.append({key: item for key, item in vars(value).items() if not callable(item)})
            return replace(
                value,
                function=self._guard_functions(value.function, value.name, preserves_shape=True),
                derivative=self._guard_functions(
                    value.derivative, f"{value.name}_derivative", preserves_shape=value.elementwise
                ),
            )
        if isinstance(value, ResolvedFunction):
            resolved = self._track_answer(value)
            if resolved.origin != "student":
                return resolved.function
            return GuardedFunction(resolved.name, resolved.function, preserves_shape)
        if callable(value) and not _is_library_object(value):
            own_name = getattr(value, "__name__", "φ")
            self.origins[name or own_name] = "student"
            self._track_plain_function(value)
            is_named = own_name.isidentifier() and own_name != "φ"
            return GuardedFunction(own_name if is_named else name or own_name, value, preserves_shape)
        self._track_nested_answers(value, _MAX_SEARCH_DEPTH)
        return value

    def _follow_definition(self, value: Any) -> Any:
        if not (state := self._state) or not (callable(value) or isinstance(value, Activation)):
            return value
        latest = state.get_latest_definition(value)
        self._conditions.append(lambda: state.get_latest_definition(value) is latest)
        return latest

    def _track_version(self, function: Any) -> CodeVersion:
        version = CodeVersion.for_value(function)
        self._fingerprint.append(version)
        self._conditions.append(version.is_current)
        return version

    def _track_answer(self, function: ResolvedFunction) -> ResolvedFunction:
        self._track_version(function)
        self.origins[function.name] = function.origin
        return function.resolve()

    def _track_plain_function(self, function: Any) -> None:
        status = stale_names, shadowed_names = _describe_definition(function, self._state)
        self.stale_names += [*stale_names, *self._track_version(function).stale_names]
        self.shadowed_names += shadowed_names
        self._fingerprint.append(status)
        self._conditions.append(lambda: _describe_definition(function, self._state) == status)

    def _track_nested_answers(self, value: Any, depth: int) -> None:
        """Find the results of `your` inside a library object that calls them, such as a `Network`."""
        if isinstance(value, ResolvedFunction):
            self._track_answer(value)
        elif depth and isinstance(value, list | tuple):
            for item in value:
                self._track_nested_answers(item, depth - 1)
        elif depth and _is_library_object(type(value)):
            self._track_nested_answers(list(getattr(value, "__dict__", {}).values()), depth)


def _is_library_object(value: Any) -> bool:
    return str(getattr(value, "__module__", "")).startswith("actlab.")


def _describe_definition(function: Any, state: NotebookState | None) -> tuple[list[str], list[str]]:
    """Return the names under which `function` is stale, and those under which it is shadowed."""
    stale_names = [name for name, value in list(stale_definitions.items()) if value is function]
    name = getattr(function, "__qualname__", "")
    if not state or getattr(function, "__globals__", None) is not state.shell.user_ns:
        return stale_names, []
    current = function.__globals__.get(name, function)
    is_shadowed = current is not function and not state.is_bound(function)
    return stale_names, [name] * (
        is_shadowed and CodeVersion.for_value(current) != CodeVersion.for_value(function)
    )
