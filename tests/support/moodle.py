"""Moodle downloads and worksheets for made-up classes, in the form of the real ones in data/moodle."""

import csv
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tests.support.submissions import build_submission_files, create_zip

MOODLE_DIRECTORY = Path(__file__).parents[1] / "data" / "moodle"


@dataclass
class Participant:
    participant_id: int
    name: str
    student_number: str
    submitted_at: datetime | None = None
    # The sources of chapter 2's cells that differ from the right answers.
    sources: dict | None = None
    status: str = "Submitted for grading -  - "
    # The group's name and id.
    group: tuple[str, int] | None = None


def write_moodle_files(assignment, participants, stem, has_numbers=True):
    """Write the download and the worksheet beside the course, and return both paths."""
    zip_path, sheet_path = (assignment.course.root.parent / f"{stem}.{suffix}" for suffix in ("zip", "csv"))
    files, rows = {}, []
    for person in participants:
        if person.submitted_at:
            name, id = person.group or (person.name, person.participant_id)
            directory = f"{name}_{id}_assignsubmission_file"
            for path, notebook in build_submission_files(
                assignment, directory, **person.sources or {}
            ).items():
                files[path] = zipfile.ZipInfo(path, person.submitted_at.timetuple()[:6]), notebook
        row = {
            "Identifier": f"Participant {person.participant_id}",
            "Full name": person.name,
            "ID number": person.student_number if has_numbers else "",
            "Email address": f"s{person.student_number}@example.com",
            "Status": person.status if person.submitted_at else "No submission -  - ",
            "Grade": "",
            "Maximum grade": "100.00",
            "Last modified (submission)": f"{person.submitted_at or datetime.min:%A, %d %B %Y, %I:%M %p}",
            "Feedback comments": "",
        }
        rows.append(row | ({"Group": person.group[0]} if person.group else {}))
    zip_path.write_bytes(create_zip(dict(files.values())))
    with sheet_path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return zip_path, sheet_path


def read_worksheet_column(path, header):
    return [row[header] for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())]
