import io
import re
import zipfile
from datetime import datetime

import openpyxl
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.xml.constants import SHEET_MAIN_NS

from autograder.errors import FormatError
from autograder.lms.sheets import read_class_sheet, read_sheet
from autograder.lms.sheets.moodle import parse_time

WORKSHEET_PATH = "xl/worksheets/sheet2.xml"


def create_workbook():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "Notes"
    sheet = workbook.create_sheet("Protokół")
    for row in (["Title"], [], ["Nr albumu", "Ocena", "Suma"], [300100, None, "=B4*2"], ["300101", "=1+2"]):
        sheet.append(row)
    sheet["A3"].font = Font(bold=True)
    return workbook


def test_set_grade_changes_only_one_cell_of_workbook(tmp_path):
    create_workbook().save(path := tmp_path / "sheet.xlsx")
    sheet = read_sheet(path)
    assert [(row.student_id, sheet.get_grade(row)) for row in sheet.rows] == [
        ("300100", ""),
        ("300101", "=1+2"),
    ]
    assert sheet.to_bytes() == path.read_bytes()
    sheet.set_grade(sheet.rows[0], 3.5)
    workbook = openpyxl.load_workbook(io.BytesIO(sheet.to_bytes()))
    assert list(workbook["Protokół"].values)[3:] == [(300100, 3.5, "=B4*2"), ("300101", "=1+2", None)]
    assert workbook["Protokół"]["A3"].font.bold and workbook.active["A1"].value == "Notes"


def read_parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_parts(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


def write_worksheet(path, rows, prefix="", columns=("Album", "Ocena", "Suma")):
    """Write a workbook whose second worksheet has the header `columns`, and then the XML `rows`."""
    create_workbook().save(path)
    header = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in columns)
    xml = f"<worksheet NAMESPACE><sheetData><row>{header}</row>{rows}</sheetData></worksheet>"
    if prefix:
        xml = re.sub("</?", rf"\g<0>{prefix}:", xml)
    xml = xml.replace("NAMESPACE", f'xmlns{prefix and ":"}{prefix}="{SHEET_MAIN_NS}"')
    write_parts(path, read_parts(path.read_bytes()) | {WORKSHEET_PATH: xml})


def fill_grades(path, *grades):
    sheet = read_sheet(path)
    for row, grade in zip(sheet.rows, grades, strict=False):
        sheet.set_grade(row, grade)
    return sheet.to_bytes()


def read_values(content, **options):
    return list(openpyxl.load_workbook(io.BytesIO(content), **options)["Protokół"].values)[1:]


@pytest.mark.filterwarnings("error::UserWarning")
def test_set_grade_keeps_charts_pictures_and_unknown_parts(tmp_path):
    workbook, chart, path = create_workbook(), BarChart(), tmp_path / "sheet.xlsx"
    chart.add_data(Reference(workbook["Protokół"], min_col=2, min_row=4, max_row=5))
    workbook["Protokół"].add_chart(chart)
    PIL.Image.new("RGB", (2, 2)).save(tmp_path / "logo.png")
    workbook["Protokół"].add_image(Image(tmp_path / "logo.png"))
    workbook.save(path)
    before = read_parts(path.read_bytes()) | {"customXml/item1.xml": b"<protocol/>"}
    extension = b'<extLst><ext xmlns:new="urn:new" uri="sparklines"/></extLst>'
    before[WORKSHEET_PATH] = before[WORKSHEET_PATH].replace(b"</worksheet>", extension + b"</worksheet>")
    write_parts(path, before)
    after = read_parts(fill_grades(path, 4))
    assert [name for name in before if before[name] != after[name]] == [WORKSHEET_PATH]
    assert extension in after[WORKSHEET_PATH] and b"<drawing " in after[WORKSHEET_PATH]


@pytest.mark.parametrize("prefix", ["", "x"])
def test_set_grade_finds_cells_with_and_without_references(tmp_path, prefix):
    rows = (
        '<row><c><v>1</v></c></row><row r="3"><c><v>2</v></c><c r="C3"><v>7</v></c></row>'
        '<row><c><v>3</v></c><c t="inlineStr"><is><t>-</t></is></c><c><v>8</v></c></row>'
        "<row><c><v>4</v></c><c><v>5</v></c></row>"
    )
    write_worksheet(path := tmp_path / "sheet.xlsx", rows, prefix)
    values = read_values(fill_grades(path, 2, 3.5, 4, None))
    assert values == [(1, 2, None), (2, 3.5, 7), (3, 4, 8), (4, None, None)]


def test_set_grade_removes_cached_results_and_calculation_chain(tmp_path):
    rows = "<row><c><v>1</v></c><c><f>1+1</f><v>2</v></c><c><f>B2*2</f><v>4</v></c></row>"
    write_worksheet(path := tmp_path / "sheet.xlsx", rows)
    parts = read_parts(path.read_bytes()) | {"xl/calcChain.xml": b'<calcChain><c r="B2" i="2"/></calcChain>'}
    for name, end_tag, entry in (
        ("[Content_Types].xml", b"</Types>", b'<Override PartName="/xl/calcChain.xml" ContentType="a"/>'),
        (
            "xl/_rels/workbook.xml.rels",
            b"</Relationships>",
            b'<Relationship Id="rId99" Type="a" Target="calcChain.xml"/>',
        ),
    ):
        parts[name] = parts[name].replace(end_tag, entry + end_tag)
    write_parts(path, parts)
    content = fill_grades(path, 5)
    assert read_values(content) == [(1, 5, "=B2*2")]
    assert read_values(content, data_only=True) == [(1, 5, None)]
    assert "calcChain" not in repr(read_parts(content))


@pytest.mark.parametrize(
    ("formula", "is_kept"),
    [
        *((formula, True) for formula in ("A2+1", "SUM($A$1:A9)", "VLOOKUP(A2,Sheet!A:C,2)", '"B2"', "D2")),
        *((formula, False) for formula in ("b2", "SUM(A2:D2)", "SUM('Protokół'!B:B)", "SUM(2:2)", "E2")),
        *(
            (formula, False)
            for formula in ("tax", "total_points", "SUM(Table1[Ocena])", "OFFSET(A2,0,1)", "A2)")
        ),
    ],
)
def test_set_grade_keeps_only_results_that_cannot_depend_on_grades(tmp_path, formula, is_kept):
    cells = {"A2": "0+1", "C2": formula, "D2": "A2", "E2": "B2"}
    row = "".join(f'<c r="{name}"><f>{text}</f><v>1</v></c>' for name, text in cells.items())
    write_worksheet(
        path := tmp_path / "sheet.xlsx", f'<row r="2">{row}</row>', columns=("Album", "Ocena", *"CDE")
    )
    assert read_values(fill_grades(path, 5), data_only=True) == [(1, 5, 1 if is_kept else None, 1, None)]


def test_set_grade_refuses_to_replace_shared_formula(tmp_path):
    rows = '<row><c><v>1</v></c><c r="B2"><f t="shared" ref="B2:B9" si="0">A2</f><v>1</v></c></row>'
    write_worksheet(path := tmp_path / "sheet.xlsx", rows)
    with pytest.raises(FormatError, match="B2:B9 share one formula"):
        fill_grades(path, 5)


def test_set_cell_writes_text_in_style_of_column(tmp_path):
    workbook, path = create_workbook(), tmp_path / "sheet.xlsx"
    workbook["Protokół"].column_dimensions["B"].font = Font(italic=True)
    workbook.save(path)
    sheet = read_sheet(path)
    sheet.table.set_cell(sheet.rows[0].table_row, 1, "=<ż>&")
    cell = openpyxl.load_workbook(io.BytesIO(sheet.to_bytes()))["Protokół"]["B4"]
    assert (cell.value, cell.data_type, cell.font.italic) == ("=<ż>&", "s", True)


def test_read_sheet_rejects_ambiguous_or_truncated_workbook(tmp_path):
    workbook, path = create_workbook(), tmp_path / "sheet.xlsx"
    workbook.copy_worksheet(workbook["Protokół"])
    workbook.save(path)
    with pytest.raises(FormatError, match="Several worksheets"):
        read_sheet(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(FormatError, match="not a CSV or XLSX"):
        read_sheet(path)


def test_read_class_sheet_reads_canvas_identities(tmp_path):
    text = "Student,ID,SIS User ID,SIS Login ID\n    Points Possible,,,\nA,501,0300100,a@example.com\n"
    (path := tmp_path / "canvas.csv").write_text(text, encoding="utf-8")
    [row] = read_class_sheet(path).rows
    assert (row.student_id, row.student_number, row.email) == ("501", "300100", "a@example.com")


@pytest.mark.parametrize(
    "text",
    [
        "Wednesday, 6 October 2027, 12:52 AM",
        "Wednesday, October 6, 2027, 12:52 AM",
        "środa, 6 października 2027, 00:52",
        "2027-10-06 00:52:10",
    ],
)
def test_parse_time_reads_moodle_formats(text):
    assert parse_time(text) == datetime(2027, 10, 6, 0, 52)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)), st.integers(0, 12))
def test_parse_time_returns_the_time_or_none(time, start_index):
    text = f"{time:%A, %d %B %Y, %I:%M %p}"
    assert parse_time(text) == time.replace(second=0, microsecond=0)
    assert parse_time(f"?{text[start_index:]}") is None


def test_read_class_sheet_undoes_number_formats_and_skips_sums(tmp_path):
    text = "nr albumu;imię i nazwisko\n300 100;A B\n300.101;C D\n3,001E+05;E F\n900301;\n"
    (path := tmp_path / "class.csv").write_text(text, encoding="utf-8")
    assert [row.student_number for row in read_class_sheet(path).rows] == ["300100", "300101", ""]
