"""The sheets of .xlsx, .xls and .ods files."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from perceptron_core.errors import InputError
from perceptron_lab.data.grid import Grid, build_grid
from perceptron_lab.data.span import XLS_SIGNATURE, ZIP_SIGNATURE, check_workbook

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def is_workbook(content: bytes) -> bool:
    """By the first bytes, since a file's extension is often wrong."""
    return content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


class Workbook:
    def __init__(self, content: bytes) -> None:
        if content.startswith(XLS_SIGNATURE) and _ENCRYPTED in content:
            raise InputError("workbook_locked")
        with _damage_reported():
            check_workbook(content)
            self._book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if not sheets:
            raise InputError("file_empty")
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible_sheets = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)

    def grid(self, name: str, decimal: str | None) -> Grid:
        with _damage_reported():
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merged = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, merged = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
        top, left = sheet.start or (0, 0)
        # A label merged down over several rows belongs to each of them.
        for (first, column), (last, last_column) in merged:
            if column == last_column and first >= top and 0 <= column - left < sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
        cells = pd.Series([_as_text(cell) for row in rows for cell in row], dtype="str")
        return build_grid(cells, np.array([len(row) for row in rows], dtype=np.int64), None, decimal, (top, left))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("workbook_locked") from None
    # Damage shows as a zip, zlib or XML error, or as a Rust panic, which is not an Exception.
    except BaseException as error:
        raise InputError("workbook_damaged") from error
