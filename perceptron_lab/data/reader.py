"""The one way in for people's files: bytes → grid of cells → table → dataset.

Bad input raises `InputError`. `load_table` and `interpret` are the two halves of `read`, so that a page can
show the table and offer corrections even when no dataset comes of it.
"""

from dataclasses import dataclass, replace

from perceptron_core.errors import InputError
from perceptron_lab.data.grid import Grid
from perceptron_lab.data.interpret import ENGLISH, GUESS, interpret, interpret_like
from perceptron_lab.data.limits import check_bytes
from perceptron_lab.data.reading import Choices, Reading, describe
from perceptron_lab.data.table import Table, find_table
from perceptron_lab.data.text import ENCODINGS, decode, text_grid
from perceptron_lab.data.vocabulary import folded
from perceptron_lab.data.workbook import Workbook, is_workbook
from perceptron_lab.language import Words

__all__ = [
    "ENCODINGS",
    "EXTENSIONS",
    "Cells",
    "Choices",
    "Reading",
    "Table",
    "describe",
    "interpret",
    "load_table",
    "read",
    "read_cells",
    "read_like",
]

# For a file picker. The reader itself goes by the content.
EXTENSIONS = ("xlsx", "xls", "ods", "csv", "tsv", "txt", "dat", "data")


@dataclass(frozen=True)
class Cells:
    """A small table as it was typed. `rows[i]` is row `row_numbers[i]` of the file."""

    header: tuple[str, ...] | None
    rows: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]


def read(content: bytes, name: str, choices: Choices = GUESS, words: Words = ENGLISH) -> Reading:
    return interpret(load_table(content, name, choices), choices, words)


def read_like(content: bytes, name: str, reading: Reading, choices: Choices = GUESS) -> Reading:
    """A test file, with the features and classes of `reading`. `choices` gives sheet, encoding, header and decimal."""
    return interpret_like(load_table(content, name, choices), reading)


def read_cells(content: bytes, name: str, choices: Choices = GUESS) -> Cells:
    table = load_table(content, name, choices)
    if not table.columns:
        raise InputError("file_empty")
    rows = tuple(tuple(table.grid.row(row)) for row in range(len(table.grid.rows)))
    return Cells(table.headings if table.header else None, rows, tuple(table.grid.rows.tolist()))


def load_table(content: bytes, name: str, choices: Choices = GUESS) -> Table:
    check_bytes(len(content))
    if choices.decimal not in (None, ".", ","):
        raise InputError("decimal_unknown", value=choices.decimal)
    if is_workbook(content):
        book = Workbook(content)
        sheet = None if choices.sheet is None else _find_sheet(book.sheets, choices.sheet)
        table = _guess_sheet(book, choices) if sheet is None else _sheet_table(book, sheet, choices)
        return replace(table, name=name)
    text, encoding = decode(content, choices.encoding)
    return replace(_table(text_grid(text, choices.decimal), choices), name=name, encoding=encoding)


def _table(grid: Grid, choices: Choices) -> Table:
    # Lines of text pasted into a spreadsheet land whole in one column.
    if len(grid.columns) == 1 and not grid.is_number.all():
        lines = [""] * int(grid.rows[-1])
        for row, line in zip(grid.rows, grid.column(0), strict=True):
            lines[row - 1] = " ".join(line.splitlines())
        grid = text_grid("\n".join(lines), choices.decimal)
    return find_table(grid, choices.header)


def _sheet_table(book: Workbook, sheet: str, choices: Choices) -> Table:
    return replace(_table(book.grid(sheet, choices.decimal), choices), sheet=sheet, sheets=book.sheets)


def _find_sheet(sheets: tuple[str, ...], wanted: str) -> str:
    if wanted in sheets:
        return wanted
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    if sheet := (by_number | {folded(sheet): sheet for sheet in sheets}).get(folded(wanted)):
        return sheet
    raise InputError("sheet_unknown", sheet=wanted, sheets=sheets)


def _guess_sheet(book: Workbook, choices: Choices) -> Table:
    """The first sheet that gives a dataset, or else the one with the most numbers."""
    sheets = book.visible_sheets or book.sheets
    if len(sheets) == 1:
        return _sheet_table(book, sheets[0], choices)
    tables, problems = [], []
    for sheet in sheets:
        try:
            tables.append(_sheet_table(book, sheet, choices))
            interpret(tables[-1], Choices(label=choices.label, features=choices.features, multiclass=True))
            return tables[-1]
        except InputError as problem:
            if problem.code == "workbook_damaged":
                raise
            if problem.code == "number_ambiguous":
                return tables[-1]
            problems.append(problem)
    if not tables:
        raise problems[0]
    return max(tables, key=lambda table: (table.grid.is_number.sum(), table.grid.filled.sum()))
