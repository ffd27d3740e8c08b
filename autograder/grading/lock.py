"""The lock that keeps two commands from writing one assignment's results at once."""

from collections.abc import Generator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from actlab.language import localize_text
from autograder.course.model import Assignment
from autograder.errors import CourseError


@contextmanager
def lock_assignment(assignment: Assignment) -> Generator[None]:
    """Raise CourseError if another process holds the lock. It is released when its process ends."""
    assignment.results_directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(assignment.results_directory / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CourseError(
            localize_text(
                "This assignment is being graded or exported already.",
                "Ocenianie lub eksport tego zadania już trwa.",
            )
        ) from None
    try:
        yield
    finally:
        lock.release()
