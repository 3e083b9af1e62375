"""Measuring a workbook before it is opened.

The workbook reader allocates the whole rectangle that a sheet's filled cells span, so one far-off cell in a
tiny file can take gigabytes. These scans find that rectangle in the raw bytes. Formatted, empty cells do not count.
"""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

from perceptron_core.errors import InputError
from perceptron_lab.data.grid import column_letter
from perceptron_lab.data.limits import MAX_COLUMNS, MAX_ROWS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

_XLSX_ROOT = re.compile(rb"<(\w+:)?worksheet\b")
# A filled cell is a tag that does not close itself and has a value, an inline string or a formula inside.
_XLSX_CELL = rb"""<%sc\s(?:[^>]*?\s)??r=["']([A-Z]+[0-9]+)[^>]*+(?<!/)>\s*+<(?!/)"""
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")
# The records NUMBER, RK, LABELSST and BOOLERR: type, length, row, column.
_XLS_CELL = re.compile(rb"(?:\x03\x02\x0e|\x7e\x02\x0a|\xfd\x00\x0a|\x05\x02\x08)\x00(..)(.)\x00", re.DOTALL)


def check_workbook(content: bytes) -> None:
    if content.startswith(XLS_SIGNATURE):
        _check_span(_xls_places(content))
        return
    with ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError("workbook_too_large", limit=MAX_UNPACKED_BYTES // MEGABYTE)
        if any(part.filename.endswith("workbook.bin") for part in parts):
            raise InputError("file_not_a_table")
        for part in parts:
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            if part.filename == "content.xml":
                for sheet in re.split(rb"<table:table[ >]", xml)[1:]:
                    _check_span(_ods_places(sheet))
            elif root := _XLSX_ROOT.search(xml, 0, 2000):
                _check_span(_xlsx_places(xml, root[1] or b""))


def _check_span(places: Iterable[tuple[int, int]]) -> None:
    """Refuse as soon as the (row, column) places seen so far span too much."""
    top = left = 2**62
    bottom = right = 0
    for row, column in places:
        top, bottom, left, right = min(top, row), max(bottom, row), min(left, column), max(right, column)
        rows, columns = bottom - top + 1, right - left + 1
        if rows > MAX_ROWS + 1 or columns > MAX_COLUMNS or rows * columns > MAX_SHEET_CELLS:
            span = f"{column_letter(left)}{top}:{column_letter(right)}{bottom}"
            raise InputError("sheet_too_large", span=span, rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_SHEET_CELLS)


def _xlsx_places(xml: bytes, prefix: bytes) -> Iterator[tuple[int, int]]:
    """Two corners for each megabyte of the sheet: the first, then from the end, where a stray cell lies."""
    cell = re.compile(_XLSX_CELL % prefix)
    for start in [0, *reversed(range(MEGABYTE, len(xml), MEGABYTE))]:
        if names := b" ".join(cell.findall(xml, start, start + MEGABYTE + 1000)):
            rows = list(map(int, set(names.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ").split())))
            columns = list(map(_column_number, set(names.translate(None, b"0123456789").split())))
            yield min(rows), min(columns)
            yield max(rows), max(columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_places(sheet: bytes) -> Iterator[tuple[int, int]]:
    """Two corners for each filled row. Cells here have no address, only a count of repeats."""
    row = 1
    for xml in re.split(rb"<table:table-row(?=[ />])", sheet)[1:]:
        height = _repeats(xml[: xml.find(b">")])
        if b"value-type" in xml:
            first, last = _ods_columns(xml)
            yield row, first
            yield row + height - 1, last
        row += height


def _ods_columns(xml: bytes) -> tuple[int, int]:
    column, first, last = 1, 0, 1
    for attributes in _ODS_CELL.findall(xml):
        width = _repeats(attributes)
        if b"value-type" in attributes:
            first, last = first or column, column + width - 1
        column += width
    return first or 1, last


def _repeats(attributes: bytes) -> int:
    repeat = _ODS_REPEAT.search(attributes)
    return int(repeat[1]) if repeat else 1


def _xls_places(content: bytes) -> Iterator[tuple[int, int]]:
    cells = _XLS_CELL.findall(content)
    rows = [int.from_bytes(row, "little") + 1 for row in {row for row, _ in cells}]
    columns = [int.from_bytes(column, "little") + 1 for column in {column for _, column in cells}]
    if cells:
        yield min(rows), min(columns)
        yield max(rows), max(columns)
