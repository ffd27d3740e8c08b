"""Comparison of ids and names that downloads, grade sheets and spreadsheets spell differently."""

import re
import unicodedata
from collections.abc import Collection


def normalize_text(text: str) -> str:
    """Return `text` without differences of case, whitespace and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def normalize_id(student_id: str) -> str:
    """Undo a spreadsheet's changes: dropped leading zeros, added decimals or separators, and guards."""
    text = normalize_text(student_id).removeprefix("'")
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[ ,.][0-9]{3})+", text):
        text = re.sub("[ ,.]", "", text)
    digits = re.fullmatch(r'(?:=")?0*([0-9]+)(?:[.,]0{1,2})?"?', text)
    return digits[1] if digits else text


def normalize_group_name(name: str) -> str:
    """Remove the characters that Moodle or `sanitize_filename` drops or replaces in a file name."""
    return re.sub(r"""&?amp;|[\s_&<>"`|':\\/?*]""", "", normalize_text(name))


def find_common_prefix(names: Collection[str]) -> str:
    first_name, last_name = min(names, default=""), max(names, default="")
    mismatches = (index for index, character in enumerate(first_name) if character != last_name[index])
    return first_name[: next(mismatches, None)]


def split_name(name: str) -> list[str]:
    """Return the words of `name`, in lower case and without diacritics or apostrophes."""
    decomposed = unicodedata.normalize("NFKD", name.casefold().replace("ł", "l"))
    letters = "".join(character for character in decomposed if not unicodedata.combining(character))
    return re.findall(r"[^\W_]+", re.sub("['’`]", "", letters))


def is_same_name(first_name: str, second_name: str) -> bool:
    """Ignore word order, separators and a middle name: “nowakjan” is “Jan Maria Nowak”."""
    first_words, second_words = split_name(first_name), split_name(second_name)
    return _is_composed_of(first_words, second_words) or _is_composed_of(second_words, first_words)


def _is_composed_of(words: list[str], available_words: list[str]) -> bool:
    """Whether `words`, joined, consist of at least two of `available_words`, or of the only one."""
    remainder, used_count = "".join(words), 0
    for word in sorted(available_words, key=len, reverse=True):
        if word in remainder:
            remainder, used_count = remainder.replace(word, " ", 1), used_count + 1
    return bool(words) and not remainder.strip() and used_count >= min(2, len(available_words))
