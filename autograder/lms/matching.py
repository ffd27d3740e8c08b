"""Matches the rows of a grade sheet to submitters. An uncertain match is withheld, with the reason."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from actlab.grouping import group_by_key
from actlab.language import Text, localize_text
from autograder.errors import FormatError
from autograder.lms.downloads import canvas, moodle
from autograder.lms.names import is_same_name, normalize_group_name, normalize_id, split_name
from autograder.lms.sheets import GradeSheet, RowStatus, SheetRow
from autograder.lms.sheets.canvas import read_group_set
from autograder.lms.submitter import Submitter

_STATUS_REASONS = {
    RowStatus.NO_SUBMISSION: Text(
        "the sheet says that nothing was submitted", "według arkusza praca nie została przesłana"
    ),
    RowStatus.DRAFT: Text("a draft that was never submitted", "wersja robocza, której nie przesłano"),
    RowStatus.REOPENED: Text(
        "reopened, and the new attempt is not submitted", "otwarto ponownie, a nowej próby nie przesłano"
    ),
    RowStatus.LOCKED: Text("the grade is locked in Moodle", "ocena jest zablokowana w Moodle"),
    RowStatus.EXCUSED: Text("excused (EX)", "zwolnienie z zadania (EX)"),
}
_NAME_MISMATCH = Text(
    "the submission with id {id} is from “{name}”, but the row is for “{row_name}”",
    "praca o identyfikatorze {id} pochodzi od „{name}”, a wiersz dotyczy „{row_name}”",
)
_UNCONFIRMED_ID = Text(
    "submission {id} (“{name}”) may be a group's; use a sheet with the Full name or the Group column",
    "praca {id} („{name}”) może być pracą grupy; użyj arkusza z kolumną z nazwiskiem lub kolumną Grupa",
)
_POSSIBLE_GROUP_ID = Text(
    "{id} may be a group's id or a participant's; name the submission's directory after the group",
    "{id} może być identyfikatorem grupy albo uczestnika; nadaj katalogowi pracy nazwę grupy",
)
_SEVERAL_SUBMITTERS = Text("several submissions match: {ids}", "pasuje kilka prac: {ids}")
_SEVERAL_GROUPS = Text(
    "the download does not distinguish the groups {names}", "pobrane pliki nie rozróżniają grup {names}"
)
_MISSING_GROUP_SET = Text(
    "may belong to a group that submitted, such as “{name}”; give Canvas's group set CSV as --groups",
    "może należeć do grupy, która oddała pracę, np. „{name}”; podaj w --groups zestaw grup z Canvasa",
)
_ANONYMOUS_DOWNLOAD = Text(
    "the download is anonymous, and the sheet has no anonymous ids; download again once names are shown",
    "pobrane prace są anonimowe, a arkusz nie ma ich identyfikatorów; pobierz je po ujawnieniu nazwisk",
)


@dataclass(frozen=True)
class RowMatch:
    row: SheetRow
    # None unless the submission is certainly this student's.
    submitter_id: str | None
    # If not empty, the row is reported and not filled in.
    withhold_reason: str = ""


def match_rows(
    sheet: GradeSheet, submitters: Sequence[Submitter], groups_path: Path | None = None
) -> list[RowMatch]:
    """Return one match per row. `groups_path` is Canvas's group set CSV.

    Raise FormatError if an id is ambiguous, or if no row has any relation to a submitter.
    """
    candidates = _find_candidates_by_id(sheet, submitters)
    if groups_path and not sheet.has_participant_ids:
        groups = _match_canvas_groups(sheet.rows, submitters, read_group_set(groups_path))
    else:
        groups = _match_named_groups(sheet.rows, submitters)
    group_ids = {submitter.id for group in groups for submitter in group.submitters}
    matches = [
        _match_row(sheet, row, [candidate for candidate in by_id if candidate.id not in group_ids], group)
        for row, by_id, group in zip(sheet.rows, candidates, groups, strict=True)
    ]
    if reason := _explain_unmatched_rows(matches, candidates, submitters, groups_path is not None):
        matches = [
            match if match.submitter_id else _append_withhold_reason(match, reason) for match in matches
        ]
    if not any(match.submitter_id or match.withhold_reason for match in matches):
        raise FormatError(
            localize_text(
                "No row of the sheet belongs to a submission. Is it this assignment's sheet, and the right "
                "id column? The sheet has ids like: {row_ids}. The submissions have: {submitter_ids}.",
                "Żaden wiersz arkusza nie pasuje do oddanych prac. Czy to arkusz tego zadania i właściwa "
                "kolumna? Identyfikatory w arkuszu: {row_ids}. W oddanych pracach: {submitter_ids}.",
                row_ids=", ".join(row.student_id for row in sheet.rows[:3]) or "–",
                submitter_ids=", ".join(sorted(submitter.id for submitter in submitters)[:3]) or "–",
            )
        )
    return [_apply_row_status(match) for match in matches]


@dataclass(frozen=True)
class _GroupMatch:
    """The submitters that are a row's group."""

    submitters: Sequence[Submitter] = ()
    withhold_reason: str = ""


def _list_candidate_ids(sheet: GradeSheet, submitter: Submitter) -> set[str]:
    """Return the ids by which `sheet` may refer to `submitter`."""
    ids = {submitter.id, *submitter.member_ids, *submitter.aliases}
    if submitter.download_id and submitter.layout == moodle.LAYOUT:
        # A participant id means nothing on another sheet, and a group's id nothing on any.
        if sheet.has_participant_ids:
            return set() if submitter.member_ids else {submitter.download_id}
        return ids
    return ids | {submitter.download_id or submitter.id}


def _find_candidates_by_id(sheet: GradeSheet, submitters: Sequence[Submitter]) -> list[list[Submitter]]:
    """Return each row's submitters by id. An exact spelling takes precedence over a normalized one."""
    rows = sheet.rows
    exact = group_by_key(
        (known_id, submitter)
        for submitter in submitters
        for known_id in _list_candidate_ids(sheet, submitter)
    )
    unlisted_ids = exact.keys() - {row.student_id for row in rows}
    similar = group_by_key((normalize_id(known_id), known_id) for known_id in unlisted_ids)
    candidates = []
    row_spellings: dict[str, str] = {}
    for row in rows:
        ids = [row.student_id] if row.student_id in exact else similar[normalize_id(row.student_id)]
        if len(ids) > 1 or (ids and row_spellings.setdefault(ids[0], row.student_id) != row.student_id):
            raise FormatError(
                localize_text(
                    "Line {line} of the sheet: the id “{id}” could be either of two students. "
                    "Spell the ids as the submissions do: {ids}.",
                    "Wiersz {line} arkusza: identyfikator „{id}” może oznaczać dwie różne osoby. "
                    "Zapisz identyfikatory tak jak w oddanych pracach: {ids}.",
                    line=row.line_number,
                    id=row.student_id,
                    ids=", ".join(sorted(ids)),
                )
            )
        candidates.append(exact[ids[0]] if ids else [])
    return candidates


def _match_named_groups(rows: list[SheetRow], submitters: Sequence[Submitter]) -> list[_GroupMatch]:
    """Match the sheet's Group column to the submitters' names."""

    def get_key(name: str) -> str:
        return normalize_group_name(moodle.DEFAULT_GROUP_NAMES[0] if moodle.is_default_group(name) else name)

    submitters_by_key: dict[str, list[Submitter]] = defaultdict(list)
    for submitter in submitters:
        # A directory may be named after a group, but a bare number is a student's id.
        if name := submitter.name or ("" if submitter.id.isdecimal() else submitter.id):
            submitters_by_key[get_key(name)].append(submitter)
    spellings: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if row.status is not RowStatus.NO_SUBMISSION:
            spellings[get_key(row.group_name)].add(row.group_name)

    def match_group(row: SheetRow) -> _GroupMatch:
        key = get_key(row.group_name)
        if not row.group_name or key not in submitters_by_key:
            return _GroupMatch()
        reason = _SEVERAL_GROUPS(names=", ".join(sorted(spellings[key]))) if len(spellings[key]) > 1 else ""
        return _GroupMatch(submitters_by_key[key], reason)

    return [match_group(row) for row in rows]


def _match_canvas_groups(
    rows: list[SheetRow], submitters: Sequence[Submitter], group_names: dict[str, str]
) -> list[_GroupMatch]:
    """Canvas names a group's files after the group, with the user id of one member."""
    submitters_by_group: dict[str, list[Submitter]] = defaultdict(list)
    for submitter in submitters:
        group_name = group_names.get(normalize_id(submitter.download_id or submitter.id))
        if group_name and "".join(split_name(group_name)) == "".join(split_name(submitter.name)):
            submitters_by_group[group_name].append(submitter)
    row_groups = (group_names.get(normalize_id(row.student_id), "") for row in rows)
    return [_GroupMatch(submitters_by_group[group_name]) for group_name in row_groups]


def _match_row(sheet: GradeSheet, row: SheetRow, by_id: list[Submitter], group: _GroupMatch) -> RowMatch:
    if group.withhold_reason:
        return RowMatch(row, None, group.withhold_reason)
    conflicts = {submitter: _find_identity_conflict(sheet, row, submitter) for submitter in by_id}
    confirmed = [*group.submitters, *(submitter for submitter in by_id if not conflicts[submitter])]
    if len(confirmed) > 1:
        return RowMatch(row, None, _SEVERAL_SUBMITTERS(ids=", ".join(sorted(item.id for item in confirmed))))
    if confirmed:
        return RowMatch(row, confirmed[0].id)
    return RowMatch(row, None, next(iter(conflicts.values()), ""))


def _find_identity_conflict(sheet: GradeSheet, row: SheetRow, submitter: Submitter) -> str:
    """Return why `submitter` may not be the student of `row` although their ids match, or ""."""
    if submitter.member_ids or moodle.is_member_copy(submitter.name, row.name, row.group_name):
        return ""
    if not submitter.name:
        is_group_worksheet = sheet.has_participant_ids and row.group_name and not submitter.download_id
        return _POSSIBLE_GROUP_ID(id=submitter.id) if is_group_worksheet else ""
    if row.name:
        # Older versions of Canvas drop non-ASCII letters from a name.
        spellings = (row.name, re.sub(r"[^\x00-\x7f]", "", row.name))
        if any(is_same_name(submitter.name, spelling) for spelling in spellings):
            return ""
        return _NAME_MISMATCH(id=submitter.id, name=submitter.name, row_name=row.name)
    # Only Moodle's group ids can equal a student's id. Without a layout, the submitter may be from Moodle.
    if submitter.download_id or submitter.layout not in (moodle.LAYOUT, ""):
        return ""
    # The name may be in columns whose headers are unknown.
    cells = row.table_row.cells
    if any(is_same_name(submitter.name, text) for text in (*cells, *map(" ".join, pairwise(cells)))):
        return ""
    return _UNCONFIRMED_ID(id=submitter.id, name=submitter.name)


def _explain_unmatched_rows(
    matches: list[RowMatch],
    candidates: list[list[Submitter]],
    submitters: Sequence[Submitter],
    has_group_set: bool,
) -> str:
    """Return why a row without a submitter may still have a Canvas submission, or ""."""
    matched_ids = {match.submitter_id for match in matches}
    unmatched = [submitter for submitter in submitters if submitter.id not in matched_ids]
    if any(submitter.layout == canvas.LAYOUT and submitter.is_anonymous for submitter in unmatched):
        return _ANONYMOUS_DOWNLOAD()
    for match, by_id in zip(matches, candidates, strict=True):
        for submitter in by_id:
            if not has_group_set and not match.submitter_id and _may_be_from_canvas(submitter):
                return _MISSING_GROUP_SET(name=submitter.name)
    return ""


def _may_be_from_canvas(submitter: Submitter) -> bool:
    has_canvas_name = re.fullmatch(r"\w+", submitter.name) and submitter.name == submitter.name.lower()
    return submitter.layout == canvas.LAYOUT or bool(not submitter.layout and has_canvas_name)


def _append_withhold_reason(match: RowMatch, reason: str) -> RowMatch:
    return replace(match, withhold_reason="; ".join(filter(None, [match.withhold_reason, reason])))


def _apply_row_status(match: RowMatch) -> RowMatch:
    status = match.row.status
    if status is RowStatus.GRADABLE or (status is RowStatus.NO_SUBMISSION and not match.submitter_id):
        return match
    return replace(match, withhold_reason=_STATUS_REASONS[status]())
