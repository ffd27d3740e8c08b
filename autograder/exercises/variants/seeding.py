"""Student numbers, assignment keys, and the choices that they determine."""

import hashlib
import re
import secrets
from collections.abc import Sequence

from actlab.language import localize_text
from autograder.errors import UserError

GENERATOR_VERSION = 1
VARIANT_CHAPTERS = (2, 3, 4, 5, 6, 7, 9, 10)
_STUDENT_NUMBER = re.compile(r"[A-Za-z]{0,3}0*([0-9]{1,12})")


class VariantError(UserError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def create_assignment_key() -> str:
    """The key is released. It is random so that an assignment that a student creates has other tasks."""
    return f"v{GENERATOR_VERSION}-{secrets.token_hex(8)}"


def normalize_student_number(value: object) -> str | None:
    """Return the digits of `value` without a letter prefix or leading zeros; None if it is malformed."""
    match = _STUDENT_NUMBER.fullmatch(str(value).strip()) if type(value) in (str, int) else None
    return match[1] if match else None


class SeededChoices:
    """Choices from SHA-256, which unlike a library's generator is the same in every version."""

    def __init__(self, key: str, student_number: object, chapter: int) -> None:
        if not key.startswith(f"v{GENERATOR_VERSION}-"):
            raise VariantError(
                localize_text(
                    "The assignment key {key} needs a newer actlab.",
                    "Klucz zadania {key} wymaga nowszej wersji actlab.",
                    key=key,
                )
            )
        if (number := normalize_student_number(student_number)) is None:
            raise VariantError(
                localize_text(
                    "{value!r} is not a student number. Set student_number to yours, as in "
                    'student_number = "123456", and run that cell.',
                    "{value!r} nie jest numerem albumu. Wpisz swój numer, np. "
                    'student_number = "123456", i uruchom tamtą komórkę.',
                    value=student_number,
                )
            )
        self._state = f"{key} {number} {chapter}".encode()

    def choose_item[Item](self, items: Sequence[Item]) -> Item:
        self._state = hashlib.sha256(self._state).digest()
        return items[int.from_bytes(self._state) % len(items)]

    def choose_distinct_items[Item](self, items: Sequence[Item], count: int) -> list[Item]:
        remaining_items = list(items)
        return [remaining_items.pop(self.choose_item(range(len(remaining_items)))) for _ in range(count)]

    def choose_sign(self) -> int:
        return self.choose_item((-1, 1))
