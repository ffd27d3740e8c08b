"""Each student's weighted total over all assignments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from actlab.language import Text, localize_text, override_language
from autograder.course.model import Course
from autograder.course.roster import GROUP_ID_PREFIX, RosterEntry, find_replaced_ids, read_roster
from autograder.errors import CourseError
from autograder.grading.final_grades import FinalGrade, load_final_grades
from autograder.grading.submission_review import has_only_internal_id

# Each pair is the lowest percentage that earns a grade, and that grade.
type GradeScale = Sequence[tuple[float, float]]
NAMED_SCALES = {"polish": "0=2 50=3 60=3.5 70=4 80=4.5 90=5"}
_MISSING = Text("{name}: no submission", "{name}: brak pracy")
_UNLINKED = Text(
    "{name}: some submissions have no student number; run `autograder grade` with --sheet",
    "{name}: część prac nie ma numeru albumu; uruchom `autograder grade` z opcją --sheet",
)
_DUPLICATE = Text(
    "{old} and {new} are the same student; run `autograder grade` with --sheet",
    "{old} i {new} to jedna osoba; uruchom `autograder grade` z opcją --sheet",
)
_SEVERAL = Text("{name}: several submissions ({ids})", "{name}: kilka prac ({ids})")
_PROVISIONAL = Text("{name}: not final. {note}", "{name}: ocena nie jest ostateczna. {note}")


@dataclass(frozen=True)
class StudentTotal:
    student_id: str
    entry: RosterEntry
    # By assignment, the final percentage; None if there is none.
    percentages: dict[str, float | None]
    # None if it is withheld, for `reasons`.
    total: float | None
    reasons: list[str]
    # The assignments whose missing submission was counted as zero.
    zeroed_names: list[str]


def parse_grade_scale(text: str) -> GradeScale:
    """Parse the name of a scale, or pairs such as "0=2 50=3 60=3.5"."""
    number = r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)"
    pairs = NAMED_SCALES.get(text.casefold(), text).replace(", ", " ").replace(";", " ").split()
    matches = [re.fullmatch(f"{number}%?={number}", pair) for pair in pairs]
    scale = sorted((float(m[1].replace(",", ".")), float(m[2].replace(",", "."))) for m in matches if m)
    if not all(matches) or not scale or scale[0][0] != 0 or len(dict(scale)) < len(scale):
        raise CourseError(
            localize_text(
                '--scale takes "polish", or PERCENT=GRADE pairs from 0 up, such as "0=2 50=3 75=4"; '
                "not “{text}”.",
                'Opcja --scale przyjmuje "polish" albo pary PROCENT=OCENA od 0, np. "0=2 50=3 75=4", '
                "a nie „{text}”.",
                text=text,
            )
        )
    return scale


def apply_grade_scale(scale: GradeScale, percentage: float) -> float:
    return next(grade for threshold, grade in reversed(scale) if percentage + 1e-9 >= threshold)


def compute_totals(course: Course, weights: Mapping[str, float], missing_as_zero: bool) -> list[StudentTotal]:
    """`weights` has every assignment that counts, by name."""
    with course.open_gradebook() as gradebook:
        roster = read_roster(gradebook)
    grades_by_name: dict[str, dict[str, list[FinalGrade]]] = {}
    unlinked_ids: dict[str, set[str]] = {}
    for name in weights:
        assignment = course.find_assignment(name)
        with override_language(assignment.language):
            grades = load_final_grades(assignment)
        grades_by_name[name], unlinked_ids[name] = {}, set()
        for grade in grades:
            if len(weights) > 1 and has_only_internal_id(grade.submission):
                unlinked_ids[name].add(grade.student_id)
            else:
                for student_id in grade.submission.submitter.member_ids or [grade.student_id]:
                    grades_by_name[name].setdefault(student_id, []).append(grade)
    submitter_ids = {id for grades_by_id in grades_by_name.values() for id in grades_by_id}
    student_ids = submitter_ids | roster.keys() - set().union(*unlinked_ids.values())
    if unlinked_names := [name for name, ids in unlinked_ids.items() if ids and not student_ids]:
        raise CourseError(_UNLINKED(name=", ".join(unlinked_names)) + ".")
    duplicate_reasons = {
        id: _DUPLICATE(old=old, new=new)
        for old, new in find_replaced_ids(roster).items()
        for id in (old, new)
    }

    def compute_total(student_id: str) -> StudentTotal:
        percentages: dict[str, float | None] = dict.fromkeys(weights)
        reasons = [duplicate_reasons[student_id]] if student_id in duplicate_reasons else []
        zeroed_names = []
        for name in weights:
            match grades_by_name[name].get(student_id, []):
                case [] if unlinked_ids[name]:
                    reasons.append(_UNLINKED(name=name))
                # An assignment that nobody has submitted yet is not everybody's zero.
                case [] if missing_as_zero and grades_by_name[name]:
                    percentages[name] = 0.0
                    zeroed_names.append(name)
                case []:
                    reasons.append(_MISSING(name=name))
                case [grade] if grade.status == "graded":
                    percentages[name] = 100 * (grade.score or 0.0) / (grade.max_score or 1)
                case [grade]:
                    reasons.append(_PROVISIONAL(name=name, note=grade.note))
                case several:
                    reasons.append(_SEVERAL(name=name, ids=", ".join(grade.student_id for grade in several)))
        total = sum(weights[name] * (value or 0.0) for name, value in percentages.items()) / sum(
            weights.values()
        )
        entry = roster.get(student_id, RosterEntry(student_id, "", ""))
        return StudentTotal(student_id, entry, percentages, None if reasons else total, reasons, zeroed_names)

    return [compute_total(id) for id in sorted(student_ids) if not id.startswith(GROUP_ID_PREFIX)]
