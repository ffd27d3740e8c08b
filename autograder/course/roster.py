"""The roster, which is nbgrader's table of students. A student's id is their number, or else their e-mail."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nbgrader.api import Gradebook, Student

from actlab.grouping import group_by_key
from actlab.language import localize_text
from autograder.errors import CourseError

# nbgrader has no groups, so a group's submission belongs to a student whose id starts with this.
GROUP_ID_PREFIX = "group-"


@dataclass(frozen=True)
class RosterEntry:
    # At least one of `number` and `email` is not empty.
    number: str
    email: str
    name: str


@dataclass(frozen=True)
class RosterUpdate:
    # The id of each entry.
    student_ids: list[str]
    # The new id of each student who was known only by e-mail.
    new_ids: dict[str, str]


def read_roster(gradebook: Gradebook) -> dict[str, RosterEntry]:
    return {
        student.id: RosterEntry(
            "" if "@" in student.id else student.id,
            student.email or "",
            " ".join(filter(None, (student.first_name, student.last_name))),
        )
        for student in gradebook.db.query(Student)
        if not student.id.startswith(GROUP_ID_PREFIX)
    }


def may_be_same_student(roster: dict[str, RosterEntry], first_id: str, second_id: str) -> bool:
    """Return whether neither two different numbers nor two different e-mails distinguish the ids."""
    if "@" not in first_id + second_id:
        return _normalize_key(first_id) == _normalize_key(second_id)
    emails = {_get_email_key(roster, id) for id in (first_id, second_id)}
    return "" in emails or len(emails) == 1


def find_replaced_ids(roster: dict[str, RosterEntry]) -> dict[str, str]:
    """Map each e-mail id to the one number that has the same e-mail, as an unfinished rename leaves them."""
    numbers_by_email = group_by_key((_get_email_key(roster, id), id) for id in roster if "@" not in id)
    candidates = {id: numbers_by_email[_get_email_key(roster, id)] for id in roster if "@" in id}
    return {id: numbers[0] for id, numbers in candidates.items() if len(numbers) == 1}


def match_roster(roster: dict[str, RosterEntry], entries: Sequence[RosterEntry]) -> RosterUpdate:
    """Join `entries` to `roster` by number or by e-mail. Raise CourseError if the two disagree."""
    ids_by_number = {_normalize_key(id): id for id, entry in roster.items() if entry.number}
    ids_by_email = group_by_key((key, id) for id in roster if (key := _get_email_key(roster, id)))
    keys = Counter(_normalize_key(key) for entry in entries for key in (entry.number, entry.email) if key)
    update = RosterUpdate([], find_replaced_ids(roster))
    for entry in entries:
        number_id = ids_by_number.get(_normalize_key(entry.number), entry.number) if entry.number else ""
        matching_ids = ids_by_email.get(_normalize_key(entry.email), [])
        email_ids = [id for id in matching_ids if "@" in id]
        number_ids = [id for id in matching_ids if "@" not in id]
        is_repeated = any(keys[_normalize_key(key)] > 1 for key in (entry.number, entry.email) if key)
        if number_id and number_ids and number_id not in number_ids:
            raise CourseError(
                localize_text(
                    "The sheet gives {email} the number {number}, but the roster has {other}. Correct the "
                    "sheet, or the roster in formgrader's Manage Students.",
                    "Według arkusza {email} ma numer {number}, a na liście studentów {other}. Popraw arkusz "
                    "albo listę w formgraderze (Manage Students).",
                    email=entry.email,
                    number=entry.number,
                    other=", ".join(number_ids),
                )
            )
        if not number_id and len(number_ids) > 1:
            raise CourseError(
                localize_text(
                    "The roster gives {email} to several students: {ids}. Correct it in formgrader's Manage "
                    "Students.",
                    "Na liście studentów adres {email} ma kilka osób: {ids}. Popraw ją w formgraderze "
                    "(Manage Students).",
                    email=entry.email,
                    ids=", ".join(number_ids),
                )
            )
        if is_repeated:
            raise CourseError(
                localize_text(
                    "Several rows of the sheet have the number or the e-mail of {student}.",
                    "Kilka wierszy arkusza ma numer lub adres e-mail osoby {student}.",
                    student=f"{entry.number} {entry.email}".strip(),
                )
            )
        if number_id:
            update.new_ids.update(dict.fromkeys(email_ids, number_id))
        update.student_ids.append(number_id or [*number_ids, *email_ids, entry.email.casefold()][0])
    return update


def write_roster(gradebook: Gradebook, entries: dict[str, RosterEntry]) -> None:
    """Add the students of `entries`, by id. A name or an e-mail that the roster already has is kept."""
    students = {student.id: student for student in gradebook.db.query(Student)}
    for student_id, entry in entries.items():
        if (student := students.get(student_id)) is None:
            gradebook.db.add(student := Student(id=student_id))
        student.email = student.email or entry.email or None
        if not (student.first_name or student.last_name):
            student.last_name = entry.name or None
    gradebook.db.commit()


def remove_unused_students(gradebook: Gradebook, student_ids: Sequence[str]) -> None:
    """Delete those of `student_ids` who have no submission."""
    unused = gradebook.db.query(Student).filter(Student.id.in_(student_ids), ~Student.submissions.any())
    unused.delete(synchronize_session=False)
    gradebook.db.commit()


def _get_email_key(roster: dict[str, RosterEntry], student_id: str) -> str:
    """Return the student's normalized e-mail, or "" if it is unknown."""
    candidates = (roster[student_id].email if student_id in roster else "", student_id)
    return next((_normalize_key(email) for email in candidates if "@" in email), "")


def _normalize_key(number_or_email: str) -> str:
    return (
        number_or_email.casefold().lstrip("0") if number_or_email.isdecimal() else number_or_email.casefold()
    )
