"""Text files and pasted cells: finding the separator and splitting the lines."""

import codecs
import csv
import re
from contextlib import suppress
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd

from perceptron_core.arrays import Ints
from perceptron_core.errors import InputError
from perceptron_lab.data.grid import SPACES, Grid, build_grid
from perceptron_lab.data.limits import MAX_COLUMNS, MAX_ROWS, check_shape
from perceptron_lab.data.numerals import parse_numbers

ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252")
# Big5 bytes are nearly always valid GB18030 too, so a person has to choose it.
_GUESSED_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]

# In order of preference. Each is a separator, then the marks that a Chinese keyboard types in its place.
_MARKS = ("\t", ";；", "|｜", ",，", ",", "、")
_WIDE_GAPS = "  "  # Two or more spaces, between cells that may hold single ones.
_CELL_BREAK = "\x1f"
_ARROW_TEXT = pd.api.types.pandas_dtype("large_string[pyarrow]")

_NOT_A_TABLE = re.compile(r"\x00|\A\s*(?:%PDF|<[!?a-zA-Z].*>|\{\\rtf|\[?\s*\{\s*\")")
_NUMBERS_RUN_TOGETHER = re.compile(r"(?:^|\s)[-+−(\[]?[\d.,]*\d[,)]?\s+[-+−]?[\d.,]*\d(?:[\s)\];]|$)")
_SWALLOWED_ROW = re.compile(r"\n[^\n]*\d[^\n]*\n|\n[-+−]?[\d.]+[,;\t ]+[-+−]?\d")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding is None:
        matches = charset_normalizer.from_bytes(content, cp_isolation=_GUESSED_ENCODINGS, threshold=1.0)
        if not matches:
            raise InputError("file_not_a_table")
        encoding = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset).encoding
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError("encoding_wrong", encoding=encoding, row=content.count(b"\n", 0, error.start) + 1) from None
    except (LookupError, ValueError):
        raise InputError("encoding_unknown", encoding=encoding, encodings=ENCODINGS) from None
    if _NOT_A_TABLE.search(text[:2000].lstrip("\ufeff")):
        raise InputError("file_not_a_table")
    return text, codecs.lookup(encoding).name


def text_grid(text: str, decimal: str | None) -> Grid:
    for invisible in "\ufeff\u200b\u200e\u200f\x1a":
        text = text.replace(invisible, "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip(",; \t\n")
    # Some exports put an empty line after each row. Counting first keeps a flood of lines out of memory.
    if text.count("\n") > 3 * MAX_ROWS:
        raise InputError("file_too_many_rows", limit=MAX_ROWS)
    lines = text.split("\n")
    written = [line for line in lines if line.strip(",; \t")]
    check_shape(len(written), 1)

    marks = _guess_separator(_sample(written))
    return build_grid(*_split(lines, marks), marks[0], decimal)


def _sample(lines: list[str]) -> list[str]:
    """The first lines, some from all over the file, and the longest; fewer of them where they are long."""
    longest = max(lines, key=len, default="")
    count = 30 if len(longest) < 500 else 8
    sample = lines[:count] + lines[count :: len(lines) // count + 1]
    return [line[: 30 * MAX_COLUMNS] for line in (sample if longest in sample else [*sample, longest])]


def _guess_separator(lines: list[str]) -> str:
    """The separator that frees the most numbers, in rows of one length."""
    text = "\n".join(lines)
    splits = {}
    for marks in _MARKS:
        if any(mark in text for mark in marks):
            with suppress(InputError):
                splits[marks] = _split(lines, marks)
    scores = {marks: _score(*split) for marks, split in splits.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    # Spaces also occur inside cells ("Student 7"), so they count only where the marks leave work undone.
    if best is None or not scores[best][0] or any(map(_NUMBERS_RUN_TOGETHER.search, splits[best][0])):
        for gap in (_WIDE_GAPS, SPACES):
            with suppress(InputError):
                splits[gap] = _split(lines, gap)
                scores[gap] = _score(*splits[gap])
    best = max(scores, key=scores.__getitem__, default=",")
    if best in splits and splits[best][1].max() > MAX_COLUMNS:
        build_grid(*splits[best], best[0], None)  # Refuses too many filled columns before the whole file is split.
    return best


def _score(cells: "pd.Series[str]", widths: Ints) -> tuple[int, int]:
    """The most numbers that rows of one length hold, and how many such rows there are."""
    is_number = ~np.isnan(parse_numbers(cells.str.strip()).values)
    numbers = np.bincount(np.repeat(widths, widths)[is_number], minlength=widths.max(initial=0) + 1)
    return max(((int(numbers[n]), int((widths == n).sum())) for n in np.unique(widths) if n > 1), default=(0, 0))


def _split(lines: list[str], marks: str) -> tuple["pd.Series[str]", Ints]:
    """Every row's cells, end to end, and how many each row has."""
    column, separator = _with_one_separator(pd.Series(lines, dtype="str"), marks)
    if _holds(column, '"'):
        if column.str.fullmatch(f'[^"]*(?:"[^"{separator}]*"[^"]*)*').all():
            column = column.str.replace('"', "", regex=False)  # No quotes shield a separator: the quick way.
        else:
            column, separator = pd.Series(_unquoted(column.tolist(), separator), dtype="str"), _CELL_BREAK
    # As an Arrow type, the lines split without making a Python object of each cell.
    rows: Any = column.astype(_ARROW_TEXT).str.split(separator, regex=False).list
    return rows.flatten().astype("str").reset_index(drop=True), rows.len().to_numpy(np.int64)


def _with_one_separator(lines: "pd.Series[str]", marks: str) -> tuple["pd.Series[str]", str]:
    is_spaced = marks in (SPACES, _WIDE_GAPS)
    if is_spaced:
        # "# x1 x2 y" is how NumPy writes a header.
        lines = lines.str.strip().str.replace(r"^# +", "#", regex=True)
    for mark in "\u00a0\u3000" if is_spaced else marks[1:]:
        if _holds(lines, mark):
            lines = lines.str.replace(mark, marks[0], regex=False)
    if marks == _WIDE_GAPS:
        return lines.str.replace(r"\s{2,}", "\t", regex=True), "\t"
    return lines.str.replace(r"\s{2,}|\t", SPACES, regex=True) if is_spaced else lines, marks[0]


def _holds(lines: "pd.Series[str]", mark: str) -> bool:
    return bool(lines.str.contains(mark, regex=False).any())


def _unquoted(lines: list[str], separator: str) -> list[str]:
    """The rows without their quotes, joined again by a character that no cell holds."""
    rows: list[str] = []
    try:
        for cells in csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True):
            row = _CELL_BREAK.join(cells)
            if "\n" in row and any(map(_SWALLOWED_ROW.search, cells)):
                raise InputError("quote_not_closed", row=len(rows) + 1)
            rows.append(row)
    except csv.Error:
        raise InputError("quote_not_closed", row=len(rows) + 1) from None
    return rows
