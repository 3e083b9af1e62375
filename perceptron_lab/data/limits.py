"""How large a table may be."""

from perceptron_core.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100
# Rows times columns, gaps included. Text within MAX_BYTES passes this only when most of its cells are empty.
MAX_CELLS = MAX_BYTES // 2

# A workbook's XML takes about five times the room of the same cells as text, and its reader 32 bytes a cell.
MAX_UNPACKED_BYTES = 5 * MAX_BYTES
MAX_SHEET_CELLS = 5_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("file_too_large", limit=MAX_BYTES // MEGABYTE)


def check_shape(rows: int, columns: int) -> None:
    """`rows` may include a header."""
    if rows > MAX_ROWS + 1:
        raise InputError("file_too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("file_too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise InputError("file_too_many_cells", rows=rows, columns=columns, limit=MAX_CELLS)
