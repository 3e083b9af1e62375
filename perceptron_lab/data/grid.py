"""The filled cells of a file or sheet, each with its place."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from perceptron_core.arrays import Bools, Floats, Ints
from perceptron_core.lazy import cached_property
from perceptron_lab.data.limits import check_shape
from perceptron_lab.data.numerals import Numerals, parse_numbers

# The separator of a file whose cells are set apart by any run of spaces or tabs.
SPACES = " "


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangle of cells. They lie in one flat column, so that a million of them are parsed in one call."""

    texts: "pd.Series[str]"
    numerals: Numerals
    at: Ints  # Each cell's position in `texts`, whose first entry is the empty cell.
    rows: Ints  # Each row's number in the file, from 1.
    columns: Ints
    widths: Ints  # How many cells each row had in the file, empty ones included.
    separator: str | None  # None in a workbook.

    @cached_property
    def numbers(self) -> Floats:
        return self.numerals.values[self.at]

    @cached_property
    def is_number(self) -> Bools:
        return ~np.isnan(self.numbers)

    @cached_property
    def filled(self) -> Bools:
        return self.at > 0

    @cached_property
    def has_number(self) -> Bools:
        """One entry per row."""
        return np.asarray(self.is_number.any(axis=1))

    def cell(self, row: int, column: int) -> str:
        return self.texts.iloc[int(self.at[row, column])]

    def row(self, row: int) -> list[str]:
        return list(self.texts.iloc[self.at[row]].tolist())

    def column(self, column: int) -> "pd.Series[str]":
        return self.texts.iloc[self.at[:, column]]

    def with_rows(self, kept: Bools | slice) -> "Grid":
        return replace(self, at=self.at[kept], rows=self.rows[kept], widths=self.widths[kept])

    def with_columns(self, kept: Bools) -> "Grid":
        return replace(self, at=self.at[:, kept], columns=self.columns[kept])


def build_grid(
    cells: "pd.Series[str]", widths: Ints, separator: str | None, decimal: str | None, corner: tuple[int, int] = (0, 0)
) -> Grid:
    """From every row's cells, end to end, and how many each row has. Empty rows and columns are left out."""
    cells = cells.str.strip()
    filled = (cells != "").to_numpy(np.bool_)
    row_of = np.repeat(np.arange(len(widths)), widths)[filled]
    column_of = np.flatnonzero(filled) - (np.cumsum(widths) - widths)[row_of]
    row_used, column_used = np.bincount(row_of) > 0, np.bincount(column_of) > 0
    rows, columns = np.flatnonzero(row_used), np.flatnonzero(column_used)
    check_shape(len(rows), len(columns))

    at = np.zeros((len(rows), len(columns)), dtype=np.int64)
    at[(row_used.cumsum() - 1)[row_of], (column_used.cumsum() - 1)[column_of]] = np.arange(1, len(row_of) + 1)
    texts = pd.concat([pd.Series([""], dtype="str"), cells[filled]], ignore_index=True)
    numerals = parse_numbers(texts, decimal, stored=separator is None)
    return Grid(texts, numerals, at, rows + corner[0] + 1, columns + corner[1] + 1, widths[rows], separator)


def column_letter(number: int) -> str:
    """A column's name in a spreadsheet: 1 is A, 27 is AA."""
    before, last = divmod(int(number) - 1, 26)
    return (column_letter(before) if before else "") + chr(ord("A") + last)
