"""English and Polish text, and the current-language setting."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral, Real
from string import Formatter
from typing import Any

LANGUAGES = ("en", "pl")
_language = "en"


def use_language(language: str) -> None:
    """Set the language of all library text."""
    global _language
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}: choose 'en' or 'pl'.")
    _language = language


def get_language() -> str:
    return _language


@contextmanager
def override_language(language: str) -> Generator[None]:
    previous = _language
    use_language(language)
    try:
        yield
    finally:
        use_language(previous)


def format_number(value: Any, spec: str = "") -> str:
    """Format `value` with a Unicode minus sign, no negative zero, and a decimal comma in Polish."""
    text = format(value, spec or ("d" if isinstance(value, Integral) else ".4g"))
    if text.startswith("-") and not text.strip("-0.%"):
        text = text[1:]
    text = text.replace("-", "−")
    return text.replace(".", ",") if _language == "pl" else text


class _LocalizedFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return format_number(value, format_spec) if isinstance(value, Real) else format(value, format_spec)


def localize_text(en: str, pl: str, /, **values: Any) -> str:
    """Return the template for the current language, with its `{fields}` formatted from `values`."""
    template = pl if _language == "pl" else en
    return _LocalizedFormatter().vformat(template, (), values) if values else template


@dataclass(frozen=True)
class Text:
    """A text that is localized when it is called or converted to `str`."""

    en: str
    pl: str

    def __call__(self, **values: Any) -> str:
        return localize_text(self.en, self.pl, **values)

    def __str__(self) -> str:
        return self()
