import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actlab.language import Text
from autograder.errors import FormatError
from autograder.lms.sheets import read_sheet
from autograder.lms.sheets.source import read_table
from autograder.lms.sheets.table import SEPARATORS
from tests.autograder.lms.builders import MOODLE_DIRECTORY


def test_set_grade_changes_only_one_cell_of_moodle_export():
    path = MOODLE_DIRECTORY / "individual.csv"
    sheet = read_sheet(path)
    assert sheet.grade_header == "Grade"
    assert {row.maximum for row in sheet.rows} == {100}
    [late_row] = [row for row in sheet.rows if row.is_late]
    assert (late_row.student_id, late_row.line_number) == ("21", 6)
    sheet.set_grade(late_row, 87.5)
    assert sheet.get_grade(late_row) == "87.50"
    assert sheet.to_bytes() == path.read_bytes().replace(b'late -  - ",,', b'late -  - ",87.50,')
    sheet.set_grade(late_row, None)
    assert sheet.to_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("text", "encoding", "columns", "expected_maximum", "expected_cell"),
    [
        ('identyfikator,Ocena,"Maksymalna ocena"\n"Uczestnik 2",{},"10,00"\n', "utf-8-sig", (), 10, '"3,75"'),
        ("Identifier\tGrade\r\nParticipant 2\t{}\r\n", "utf-16", (), None, "3.75"),
        ("sep=;\nGroup 1\n\n OCENA ;identyfikator\n;\n{};uczestnik\xa02", "utf-8", (), None, "3,75"),
        # Moodle in English would import 3,75 as 3.
        ("sep=;\nGroup 1\n\n GRADE ;identifier\n;\n{};participant\xa02", "utf-8", (), None, "3.75"),
        ("Identifier;Grade;Maximum grade\nParticipant 2;{};100,00\n", "utf-8", (), 100, "3.75"),
        ("os_id;Ocena końcowa;uwagi\r\n2;{};żółć\r\n", "cp1250", ("os_id", "ocena końcowa"), None, "3,75"),
        (
            "Student,ID,Lab (7),Task (9)\n,,,Manual Posting\n    Points Possible,,5.00,40.00\nx,2,1.00,{}\n",
            "utf-8",
            ("ID", "Task (9)"),
            40,
            "3.75",
        ),
    ],
)
def test_set_grade_preserves_format_and_uses_importable_decimal_mark(
    tmp_path, text, encoding, columns, expected_maximum, expected_cell
):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.format("").encode(encoding))
    sheet = read_sheet(path, *columns)
    [row] = sheet.rows
    assert (row.student_id, row.maximum) == ("2", expected_maximum)
    sheet.set_grade(row, 3.75)
    assert sheet.to_bytes() == text.format(expected_cell).encode(encoding)


def test_set_grade_extends_trimmed_row(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_bytes(b"Identifier,Status,Grade\nParticipant 1\n")
    sheet = read_sheet(path)
    sheet.set_grade(sheet.rows[0], 8)
    assert sheet.to_bytes().endswith(b"Participant 1,,8.00\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04\x14\x00\x00\x00", "not a CSV"),
        (b"nr;wynik\n1;\n", "It has: nr, wynik"),
        (b"Identifier,Grade,Grade\n1,,\n", "more than one column"),
        (b"Identifier,Grade,Scale\n1,,x\n", "on a scale"),
        (b"Identifier,Name,Grade\n1,a,b,\n2,c,\n", "Line 2"),
        (b'Identifier,Grade\n1,\n"2,\n', "line 3"),
        (b'Identifier,Grade,Maximum Grade\n1,,"1,000"\n', "1,000"),
        (b"Identifier,Grade,Maximum Grade\n1,,100\n2,,\n", "Line 3"),
        pytest.param(b"," * (21 * 2**20), "over 20 MB", id="huge"),
    ],
)
def test_read_sheet_rejects_malformed_sheet(tmp_path, content, cause):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content)
    with pytest.raises(FormatError, match=cause):
        read_sheet(path)


CELLS = st.text('aż1 ,;\t"\r\n', max_size=5)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4),
    separator=st.sampled_from(SEPARATORS),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
)
def test_set_cell_preserves_other_cells(tmp_path_factory, rows, separator, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["id", "grade", "note"], *rows])
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    table = read_table(path, lambda cells: "grade" in cells, Text("No header.", "Brak nagłówka."))
    assert table.to_bytes() == path.read_bytes()
    table.set_cell(table.rows[-1], 1, "7,50")
    rows[-1][1] = "7,50"
    after = io.StringIO(table.to_bytes().decode(encoding), newline="")
    assert list(csv.reader(after, delimiter=separator))[1:] == rows


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.one_of(st.binary(max_size=30), st.text('10., ;"\r\n', max_size=30).map(str.encode)))
def test_read_sheet_preserves_or_rejects_any_bytes(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(b"Identifier,Grade,Maximum Grade\n" + body)
    try:
        assert read_sheet(path).to_bytes() == path.read_bytes()
    except FormatError as error:
        assert "line" in str(error).lower() or "not a CSV" in str(error)


@pytest.mark.parametrize("maximum", ["30.00", "3.000E+01"])
def test_read_sheet_finds_canvas_maximum_in_any_column_order(tmp_path, maximum):
    path = tmp_path / "canvas.csv"
    path.write_text(f"ID,Task (7),Student\n,{maximum},    Points Possible\n11,,Ala\n", encoding="utf-8")
    sheet_rows = read_sheet(path, "ID", "Task (7)").rows
    assert [(row.student_id, row.maximum) for row in sheet_rows] == [("11", 30.0)]


def test_read_sheet_finds_canvas_maximum_in_another_language(tmp_path):
    path = tmp_path / "canvas.csv"
    rows = "Student,ID,Task (7)\n,,Publikowanie ręczne\n    Możliwe punkty,,30.00\nAla,11,\nŚrednia,,12.00\n"
    path.write_text(rows, encoding="utf-8")
    sheet_rows = read_sheet(path, "ID", "Task (7)").rows
    assert [(row.student_id, row.maximum) for row in sheet_rows] == [("11", 30.0)]
