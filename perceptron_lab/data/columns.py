"""Guessing each column's role: the label, a feature, or something to leave out."""

from collections import defaultdict

import numpy as np

from perceptron_core.arrays import Floats
from perceptron_core.errors import InputError
from perceptron_lab.data.classes import Labels, read_labels
from perceptron_lab.data.table import Table, counts_rows, shortened
from perceptron_lab.data.vocabulary import (
    folded,
    is_y,
    may_name_an_id,
    names_a_feature,
    names_a_label,
    names_an_id,
)
from perceptron_lab.language import Notice

# From this many rows on, consecutive whole numbers are no coincidence. In an exercise, 1, 2, 3 is a feature.
_LONG = 6
_FEW_CLASSES = 20


def guess_label(table: Table, taken: list[int]) -> int:
    """The column named like a label, else the last or the first with few values. `taken` are features."""
    free = [column for column in range(len(table.columns)) if column not in taken]
    _refuse_sideways(table)
    label = _named_label(table, free)
    if label is None:
        label = _outer_label(table, free)
    heading = "" if label is None else folded(table.headings[label])
    headings = [folded(heading) for heading in table.headings if heading]
    if headings.count(heading) > 1 or (label is None and len(set(headings)) < len(headings)):
        repeated = next(name for name in [heading, *headings] if headings.count(name) > 1)
        raise InputError("tables_side_by_side", column=repeated)
    if label is None:
        raise InputError("no_label_column", columns=shortened(table.columns))
    return label


def guess_features(table: Table, label: int) -> tuple[list[int], list[Notice]]:
    """The columns of numbers that measure something, and a notice for the rest."""
    grid, numeric = table.grid, table.numeric
    roles: dict[str, list[int]] = defaultdict(list)
    for column, heading in enumerate(table.headings):
        if column == label:
            continue
        if _is_named_id(table, column):
            roles["columns_ids"].append(column)
        elif not numeric[column]:
            is_sparse = 2 * grid.filled[:, column].sum() < len(grid.rows)
            roles["columns_empty" if is_sparse else "columns_text"].append(column)
        elif names_a_label(heading) and _few_classes(table, column):
            roles["columns_labels"].append(column)
        elif _numbers_rows(table, column) and not names_a_feature(heading):
            roles["columns_counting"].append(column)
        else:
            roles["features"].append(column)

    features = roles.pop("features", None) or roles.pop("columns_counting", [])
    notices = [columns_notice(table, reason, columns) for reason, columns in roles.items()]
    if len(grid.rows) > 3 and (doubtful := [column for column in features if counts_rows(grid.numbers[:, column])]):
        notices.append(columns_notice(table, "columns_may_count", doubtful))
    return features, notices


def columns_notice(table: Table, code: str, columns: list[int]) -> Notice:
    return Notice(code, {"count": len(columns), "columns": shortened([table.place(column) for column in columns])})


def _named_label(table: Table, free: list[int]) -> int | None:
    headings = table.headings
    named = [column for column in reversed(free) if names_a_label(headings[column])]
    # Beside a plain x, a y is a coordinate, unless nothing follows it.
    beside_x = "x" in map(folded, headings)
    ys = [column for column in free if is_y(headings[column]) and (not beside_x or column == free[-1])]
    usable = {column: labels for column in named + ys if (labels := _as_classes(table, column))}
    for column, labels in usable.items():
        if len(labels.keys) == 2 and (column in named or not named or labels.are_conventional):
            return column
    return next(iter(usable), None)


def _outer_label(table: Table, free: list[int]) -> int | None:
    def could_matter(column: int) -> bool:
        if _is_named_id(table, column) or 2 * table.grid.filled[:, column].sum() < len(table.grid.rows):
            return False
        if table.numeric[column]:
            return not _numbers_rows(table, column)
        labels = _few_classes(table, column)
        return labels is not None and len(labels.keys) > 1

    last = next(filter(could_matter, reversed(free)), None)
    first = next(filter(could_matter, free), None)
    if last is None or first is None:
        return None
    at_end = _few_classes(table, last)
    at_start = None if names_a_feature(table.headings[first]) else _few_classes(table, first)
    if at_start is None or len(at_start.keys) < 2:
        return last if at_end else None
    if at_end is None:
        return first
    # Both ends qualify. The first wins only with ±1 or yes and no, against what looks like a small count.
    plainly_first = at_start.are_conventional and at_start.keys != (0, 1) and not _among_signs(table, first)
    return first if plainly_first and table.numeric[last] and not at_end.are_conventional else last


def _among_signs(table: Table, column: int) -> bool:
    """Whether the next column is ±1 too, as the inputs of a logic gate are."""
    return bool((np.abs(table.grid.numbers[:, column + 1 : column + 2]) == 1).all())


def _as_classes(table: Table, column: int) -> Labels | None:
    """The column's classes, unless it holds measurements."""
    labels = read_labels(table.grid, column)
    if labels and len(labels.keys) > 2 and any(isinstance(key, float) and key % 1 for key in labels.keys):
        # A few slips of the pen in a column of labels should be pointed out, not hide the column.
        return labels if 4 * len(labels.keys) <= len(labels.of_row) and len(labels.keys) < 5 else None
    return labels


def _few_classes(table: Table, column: int) -> Labels | None:
    labels = _as_classes(table, column)
    if labels is None or not labels.keys:
        return None
    count, rows = len(labels.keys), int((labels.of_row >= 0).sum())
    repeats = count < rows if count <= 3 else count <= min(_FEW_CLASSES, rows // 2)
    one_each = count == rows <= 3 and set(labels.keys) in ({0, 1, 2}, {1, 2, 3}) and column == len(table.columns) - 1
    return labels if repeats or one_each or labels.are_conventional else None


def _is_named_id(table: Table, column: int) -> bool:
    """An "index" or an "NO" with fractions is a measurement."""
    return names_an_id(table.headings[column]) and not (table.grid.numbers[:, column] % 1 > 0).any()


def _numbers_rows(table: Table, column: int) -> bool:
    """Whether the values only tell the rows apart, even after some rows were sorted or deleted."""
    values = table.grid.numbers[table.grid.is_number[:, column], column]
    if len(values) < 2 or (values[:100] % 1).any() or (values % 1).any():
        return False
    heading = table.headings[column]
    unnamed_first = column == 0 and not heading
    if counts_rows(values) and (may_name_an_id(heading) or (unnamed_first and table.header)):
        return True
    if len(values) < _LONG:
        return False
    steps = np.diff(np.sort(values))
    in_order = bool((np.diff(values) > 0).all())
    # A short run from 20 to 25 is more likely ages than row numbers.
    telling = len(values) >= 2 * _LONG or (in_order and not 2 < values[0] < 100)
    if telling and steps.all() and (steps == 1).mean() >= 0.75:
        return True
    if unnamed_first and table.header and steps.all():
        return True
    return unnamed_first and _are_serial_numbers(values)


def _are_serial_numbers(values: Floats) -> bool:
    """Long, nearly all different, and not round as prices are."""
    return bool(np.median(values) >= 1e5 and len(np.unique(values)) >= 0.8 * len(values) and np.median(values % 10))


def _refuse_sideways(table: Table) -> None:
    """A table with a row per feature, as books print them, would otherwise be read across."""
    grid = table.grid
    if not 2 <= len(grid.rows) <= _FEW_CLASSES or table.numeric[0]:
        return
    names = grid.column(0).tolist()
    if len(set(names)) == len(names) and (is_y(names[-1]) or names_a_label(names[-1])):
        values = grid.row(len(names) - 1)[1:]
        if len(set(values)) <= 3 and len(values) > 2 and not any(map(names_a_label, table.headings)):
            raise InputError("table_sideways", row=int(grid.rows[-1]))
