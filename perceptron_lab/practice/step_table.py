"""Reading a table of steps as students write it: with or without a header, down the page or across it."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from perceptron_core import InputError
from perceptron_core.problem import Problem
from perceptron_lab.data.limits import check_bytes
from perceptron_lab.data.reader import Choices, read_cells
from perceptron_lab.data.table import shortened
from perceptron_lab.data.text import decode
from perceptron_lab.data.workbook import Workbook, is_workbook
from perceptron_lab.language import subscript
from perceptron_lab.practice.values import Line, columns, differing, exact, names
from perceptron_lab.runs.spelling import plain, read_number

MAX_LINES = 2_000
_MOST_SHEETS = 10

_GLUE = "¦"  # stands for a vector's commas while the table is split into cells
_VECTOR = re.compile(r"[(\[（]([^()\[\]（）\n]*)[)\]）](?:\^?[Tᵀ])?")
_VALUE_NAME = re.compile(r"\b\w{1,8} ?= ?")  # as in w = (3, 3), b = 1
_VALUE_HEADING = re.compile(r"(?:(w|weights?|θ|theta|权重|权值)|(α|alpha|a)|(b|bias|偏置))(\d{0,4})")
_ROW_HEADING = re.compile(r"row|point|mistake|misclass|sample|example|index|点|行|样本|^(i|x|xi)$")
_STEP_HEADING = re.compile(r"step|iter|update|epoch|pass|迭代|步|次|轮|序|^(k|t|n|no\.?|#)$")
_ROW_NAME = re.compile(r"(?:x|p|row|point|#|第|点|样本)?[\s_^({]*(\d{1,9})(?:\.0)?[)}\s]*(?:行|个点|点)?")
_NO_ROW = re.compile(r"[-–—/\\]*|(x_?)?0(\.0)?|none|no|n/?a|start|init\w*|end|done|stop|无\w*|初\w*|结束|收敛")


class Cell(NamedTuple):
    text: str
    line: int  # in the file


def read_steps(content: bytes, name: str, problem: Problem) -> list[Line]:
    records = _records(content, name)
    is_across = sum(_is_value_heading(record[0].text) for record in records) > 1
    if is_across:
        records = [list(column) for column in zip(*records, strict=True)]
    if len(records) > MAX_LINES + 1:
        raise InputError("steps_too_many", limit=MAX_LINES)
    top = next((at for at, record in enumerate(records) if any(_is_value_heading(cell.text) for cell in record)), None)
    if top is None:
        lines = _bare_lines(records, problem)
    else:
        row_column, value_columns = _roles([_heading(cell.text) for cell in records[top]], problem)
        cells = [
            (record[row_column], [(record[at], held) for at, held in value_columns]) for record in records[top + 1 :]
        ]
        lines = [_line(row, values, problem) for row, values in cells]
    for line in lines[1:-1]:
        if line.row is None and line.values:
            raise InputError("steps_row_missing", line=line.place, rows=len(problem.y))
    lines = [replace(line, place=0) if is_across else line for line in lines if line.row is not None or line.values]
    return _shifted(lines) if _shows_values_before(lines, problem) else lines


def _records(content: bytes, name: str) -> list[list[Cell]]:
    check_bytes(len(content))
    if not is_workbook(content):
        text = decode(content, None)[0] if content.strip() else ""
        if text.strip().count("\n") > 2 * MAX_LINES + 2:
            raise InputError("steps_too_many", limit=MAX_LINES)
        text = _VALUE_NAME.sub("", _VECTOR.sub(_glued, text))
        return _cells(text.encode(), name, Choices(header=False, encoding="utf-8"))
    # The data may be on another sheet, so the one with the headings of a table of steps comes first.
    book, sheets = Workbook(content), []
    for sheet in (book.visible_sheets or book.sheets)[:_MOST_SHEETS]:
        try:
            sheets.append(_cells(content, name, Choices(sheet, header=False)))
        except InputError as error:
            if error.code != "file_empty":
                raise
        if sheets and any(_is_value_heading(cell.text) for record in sheets[-1][:10] for cell in record):
            return sheets[-1]
    if not sheets:
        raise InputError("file_empty")
    return sheets[0]


def _cells(content: bytes, name: str, choices: Choices) -> list[list[Cell]]:
    table = read_cells(content, name, choices)
    records = [[Cell(text, line) for text in row] for row, line in zip(table.rows, table.row_numbers, strict=True)]
    return [record for record in records if any(cell.text.strip("-:= ") for cell in record)]  # not a ruled line


def _glued(vector: re.Match[str]) -> str:
    return "(" + re.sub(r"[\s,;，；、]+", _GLUE, vector[1].strip()) + ")"


def _heading(text: str) -> str:
    return re.sub(r"[\s_(){}\[\]$\\*]", "", plain(text).lower())


def _is_value_heading(text: str) -> bool:
    return bool(_VALUE_HEADING.fullmatch(_heading(text)))


def _roles(headings: list[str], problem: Problem) -> tuple[int, list[tuple[int, list[str]]]]:
    """The column that names the rows, and each column of values with the names of those that it holds."""
    rows, width = problem.X.shape
    found = {at: match for at, heading in enumerate(headings) if (match := _VALUE_HEADING.fullmatch(heading))}
    has_b = any(match[3] for match in found.values())
    # w0 is the bias in many books; beside a b, it is the first weight as a program numbers them.
    from_zero = {"α" if match[2] else "w" for match in found.values() if match[4] == "0" and (has_b or match[2])}
    held: list[tuple[int, list[str]]] = []
    for at, match in found.items():
        letter, count = ("α", rows) if match[2] else ("w", width)
        if match[3] or (match[4] == "0" and letter not in from_zero):
            held.append((at, ["b"]))
        else:
            held.append(
                (at, [letter + subscript(int(match[4]) + (letter in from_zero))] if match[4] else names(letter, count))
            )
    given = [name for _, column in held for name in column]
    needed = names("w", width) if problem.is_linear and any(name[0] == "w" for name in given) else []
    needed += names("α", rows) if not problem.is_linear or any(name[0] == "α" for name in given) else []
    needed = [*needed, "b"] if needed and ("b" in given or not problem.settings.no_bias) else needed or columns(problem)
    others = [at for at in range(len(headings)) if at not in found]
    named = [at for at in others if _ROW_HEADING.search(headings[at])]
    unnamed = [at for at in others if at < min(found) and not _STEP_HEADING.search(headings[at])]
    if sorted(given) != sorted(needed) or not (named or unnamed):
        raise InputError("steps_columns", found=shortened(headings), expected=shortened(["row", *map(plain, needed)]))
    return (named or unnamed)[0], held


def _bare_lines(records: list[list[Cell]], problem: Problem) -> list[Line]:
    """With no header, a line is the row and then the values, perhaps after a step number."""
    wanted = columns(problem)
    table = [[Cell(part, cell.line) for cell in record for part in _parts(cell.text)] for record in records]
    for cells in table:
        while not cells[-1].text:
            cells.pop()
    firsts = [read_number(cells[0].text) for cells in table]
    counts_steps = firsts in (list(range(len(table))), list(range(1, len(table) + 1)))
    longest = max(map(len, table), default=0)
    has_steps = counts_steps and longest > len(wanted) + 1
    if problem.settings.no_bias and longest - has_steps == len(wanted) + 2:
        wanted.append("b")
    lines = []
    for cells in table:
        if len(cells) != has_steps + 1 + len(wanted):
            expected = shortened(["k"] * has_steps + ["row", *map(plain, wanted)])
            raise InputError("steps_line_length", line=cells[0].line, found=len(cells), expected=expected)
        row, *values = cells[has_steps:]
        lines.append(_line(row, [(cell, [name]) for cell, name in zip(values, wanted, strict=True)], problem))
    return lines


def _line(row_cell: Cell, value_cells: list[tuple[Cell, list[str]]], problem: Problem) -> Line:
    row = _row(row_cell, problem)
    values: dict[str, Fraction] = {}
    for cell, held in value_cells:
        if row is None and not cell.text:
            continue
        parts = _parts(cell.text) if len(held) > 1 else [cell.text.strip("()").replace(",", ".")]
        numbers = [read_number(part) for part in parts] if parts != ["0"] else [Fraction(0)] * len(held)
        known = [number for number in numbers if number is not None and abs(number) < 10**300]
        if not len(known) == len(numbers) == len(held):
            raise InputError(
                "steps_not_a_number", line=cell.line, value=_as_typed(cell), columns=shortened(held), count=len(held)
            )
        values |= zip(held, known, strict=True)
    return Line(row, values, row_cell.line)


def _row(cell: Cell, problem: Problem) -> int | None:
    """A row by its number, as x₃, or by its coordinates."""
    text = plain(cell.text).lower().strip("$")
    if _NO_ROW.fullmatch(text):
        return None
    if (match := _ROW_NAME.fullmatch(text)) and 1 <= int(match[1]) <= len(problem.y):
        return int(match[1]) - 1
    point = [read_number(part) for part in _parts(text)]
    if not match and len(point) == problem.X.shape[1]:
        same = [row for row, x in enumerate(problem.X.tolist()) if list(map(exact, x)) == point]
        if len(same) == 1:
            return same[0]
    raise InputError("steps_no_such_row", line=cell.line, value=_as_typed(cell), rows=len(problem.y))


def _parts(text: str) -> list[str]:
    return re.split(rf"[{_GLUE}\s,;]+", _VECTOR.sub(r"\1", plain(text)).strip())


def _as_typed(cell: Cell) -> str:
    return cell.text.replace(_GLUE, ", ")[:40]


def _shows_values_before(lines: list[Line], problem: Problem) -> bool:
    """Some tables put each row beside the values it was tested with, and end on a line with the last values alone."""
    if len(lines) < 2 or lines[0].row is None or lines[-1].row is not None:
        return False
    start = dict(zip([*names("w", problem.X.shape[1]), "b"], map(exact, problem.start), strict=True))
    return not differing(lines[0].values, {name: start.get(name, Fraction(0)) for name in lines[0].values}, {})


def _shifted(lines: list[Line]) -> list[Line]:
    return [replace(after, row=line.row) for line, after in pairwise(lines)]
