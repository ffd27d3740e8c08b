"""Changing cells in the XML of an .xlsx file.

Saving with openpyxl would drop whatever it does not model, such as shapes, pictures and most of a chart.
"""

import io
import warnings
import zipfile
from collections.abc import Mapping
from xml.dom.minidom import Document, Element, parseString

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from actlab.language import localize_text
from autograder.errors import FormatError
from autograder.lms.sheets.formulas import find_independent_formulas
from autograder.lms.sheets.model import parse_number

# By row and column number, which start at 1.
type CellTexts = Mapping[tuple[int, int], str]


def replace_cells(content: bytes, worksheet_name: str, cell_texts: CellTexts) -> bytes:
    """Return the workbook `content` with `cell_texts`, each in an existing row, as numbers or else as text.

    A formula that may depend on those cells loses its cached result.
    """
    independent_cells = find_independent_formulas(
        content, worksheet_name, {column for _, column in cell_texts}
    )
    reader = ExcelReader(io.BytesIO(content), read_only=True)
    with warnings.catch_warnings(action="ignore"):
        reader.read_manifest()
        reader.read_workbook()
        names_by_path = {relation.target: sheet.name for sheet, relation in reader.parser.find_sheets()}
    output = io.BytesIO()
    with reader.archive as source, zipfile.ZipFile(output, "w") as target:
        for member in source.infolist():
            part = source.read(member)
            if name := names_by_path.get(member.filename):
                document = parseString(part)
                if name == worksheet_name:
                    _set_cells(document, cell_texts)
                if _remove_cached_results(document, name, independent_cells) or name == worksheet_name:
                    part = document.toxml("utf-8")
            elif member.filename.endswith("/calcChain.xml"):
                # An optional index of the formulas. Excel reports corruption if it lists a replaced one.
                continue
            elif member.filename.endswith(("[Content_Types].xml", ".rels")) and b"calcChain" in part:
                part = _remove_calculation_chain_references(part)
            target.writestr(member, part)
    return output.getvalue()


def _set_cells(document: Document, cell_texts: CellTexts) -> None:
    [sheet_data] = document.getElementsByTagNameNS("*", "sheetData")
    rows, row_number = {}, 0
    for row in _get_children(sheet_data, "row"):
        row_number = int(float(row.getAttribute("r") or row_number + 1))
        rows[row_number] = row
    for (row_number, column_number), text in cell_texts.items():
        _set_value(_get_or_insert_cell(rows[row_number], row_number, column_number), text)


def _get_or_insert_cell(row: Element, row_number: int, column_number: int) -> Element:
    """A cell without the attribute `r` is in the column after the previous cell's."""
    present_number, insert_index = 0, 0
    reference = f"{get_column_letter(column_number)}{row_number}"
    for cell in _get_children(row, "c"):
        present_reference = cell.getAttribute("r")
        present_number = (
            coordinate_to_tuple(present_reference)[1] if present_reference else present_number + 1
        )
        if present_number == column_number:
            return cell
        if present_number < column_number:
            insert_index = row.childNodes.index(cell) + 1
    cell = _append_child(row, "c")
    cell.setAttribute("r", reference)
    if style := _find_inherited_style(row, column_number):
        cell.setAttribute("s", style)
    if (next_node := row.childNodes[insert_index]) is not cell:
        row.insertBefore(cell, next_node)
    # An optional hint of the row's column range.
    if row.hasAttribute("spans"):
        row.removeAttribute("spans")
    return cell


def _find_inherited_style(row: Element, column_number: int) -> str:
    """Return the style that an absent cell is displayed in: its row's, or else its column's."""
    if row.getAttribute("customFormat") in ("1", "true"):
        return row.getAttribute("s")
    assert row.ownerDocument and row.ownerDocument.documentElement
    for columns in _get_children(row.ownerDocument.documentElement, "cols"):
        for column in _get_children(columns, "col"):
            if int(column.getAttribute("min")) <= column_number <= int(column.getAttribute("max")):
                return column.getAttribute("style")
    return ""


def _set_value(cell: Element, text: str) -> None:
    for formula in _get_children(cell, "f"):
        if ":" in (cell_range := formula.getAttribute("ref")):
            raise FormatError(
                localize_text(
                    "The sheet's cells {range} share one formula. Clear those that should hold grades.",
                    "Komórki {range} arkusza mają wspólną formułę. Wyczyść te, w których mają być oceny.",
                    range=cell_range,
                )
            )
    for child in _get_children(cell, "f", "v", "is"):
        cell.removeChild(child)
    for name in filter(cell.hasAttribute, ("t", "cm", "vm")):
        cell.removeAttribute(name)
    if (number := parse_number(text)) is not None:
        _append_child(cell, "v", f"{number:.15g}")
    elif text:
        cell.setAttribute("t", "inlineStr")
        _append_child(_append_child(cell, "is"), "t", text)


def _remove_cached_results(document: Document, worksheet_name: str, kept_cells: set[tuple[str, str]]) -> bool:
    """Return whether there were any. A spreadsheet calculates a formula without a result on opening."""
    results = [
        (cell, value)
        for cell in document.getElementsByTagNameNS("*", "c")
        if _get_children(cell, "f") and (worksheet_name, cell.getAttribute("r")) not in kept_cells
        for value in _get_children(cell, "v")
    ]
    for cell, value in results:
        cell.removeChild(value)
        if cell.hasAttribute("t"):
            cell.removeAttribute("t")
    return bool(results)


def _remove_calculation_chain_references(part: bytes) -> bytes:
    document = parseString(part)
    root = document.documentElement
    assert root
    for child in _get_children(root, "Override", "Relationship"):
        if (child.getAttribute("PartName") or child.getAttribute("Target")).endswith("calcChain.xml"):
            root.removeChild(child)
    return document.toxml("utf-8")


def _get_children(parent: Element, *names: str) -> list[Element]:
    return [node for node in parent.childNodes if isinstance(node, Element) and node.localName in names]


def _append_child(parent: Element, name: str, text: str = "") -> Element:
    """The child has the namespace and the prefix of `parent`."""
    document = parent.ownerDocument
    assert document
    child = document.createElementNS(
        parent.namespaceURI, f"{parent.prefix}:{name}" if parent.prefix else name
    )
    if text:
        child.appendChild(document.createTextNode(text))
    return parent.appendChild(child)
