"""A function passed to an explorer, together with its origin."""

from collections.abc import Callable
from typing import Any, Literal

# "stand-in": the library's implementation, used because the student's answer does not pass yet.
type Origin = Literal["student", "library", "stand-in"]


class ResolvedFunction:
    def __init__(self, name: str, function: Callable[..., Any], origin: Origin) -> None:
        self.name, self._function, self._origin = name, function, origin

    def resolve(self) -> ResolvedFunction:
        """Return the implementation that a call would use now. The result never changes."""
        return self

    @property
    def function(self) -> Callable[..., Any]:
        return self.resolve()._function

    @property
    def origin(self) -> Origin:
        return self.resolve()._origin

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.function(*arguments, **options)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.origin}>"


class LiveFunction(ResolvedFunction):
    """Calls `resolve_answer` at every use, so that a variable that holds it follows the student's edits."""

    def __init__(self, name: str, resolve_answer: Callable[[], ResolvedFunction]) -> None:
        self.name, self._resolve_answer = name, resolve_answer

    def resolve(self) -> ResolvedFunction:
        return self._resolve_answer()

    def __deepcopy__(self, memo: Any) -> LiveFunction:
        return self
