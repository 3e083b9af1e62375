"""From a table to a dataset: the label, the features, the usable rows and the meaning of each class."""

from dataclasses import dataclass

import numpy as np

from perceptron_core.arrays import Bools, Ints, as_features, frozen
from perceptron_core.errors import InputError
from perceptron_lab.data.classes import Labels, key_of, read_labels
from perceptron_lab.data.columns import columns_notice, guess_features, guess_label
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.limits import MAX_CLASSES
from perceptron_lab.data.reading import Choices, Reading
from perceptron_lab.data.rows import Sieve
from perceptron_lab.data.table import Table, shortened
from perceptron_lab.data.vocabulary import folded
from perceptron_lab.language import Notice, Words

GUESS = Choices()
ENGLISH = Words()


@dataclass(frozen=True, eq=False)
class _Points:
    """The rows that have every feature and a label."""

    sieve: Sieve
    features: list[int]
    label: int
    labels: Labels
    notices: list[Notice]


@dataclass(frozen=True)
class _Meaning:
    """The dataset's classes, and the one that each label falls in; −1 leaves its rows out."""

    classes: tuple[str, ...]
    of_label: list[int]
    positive: str | None = None
    negative: str | None = None


def interpret(table: Table, choices: Choices = GUESS, words: Words = ENGLISH) -> Reading:
    points = _points(table, choices)
    return _reading(points, _meaning(points, choices, words))


def interpret_like(table: Table, model: Reading) -> Reading:
    """A test file, with the features and classes of `model`. It may hold just one of the classes."""
    *features, label = (_counterpart(table, model, name) for name in (*model.dataset.features, model.dataset.label))
    points = _points(table, Choices(label=label, features=tuple(features)))
    known = [key_of(name) for name in model.labels]
    classes = [key_of(name) for name in model.dataset.classes]
    against_rest = model.positive is not None and model.negative is None
    of_label = []
    for number, key in enumerate(points.labels.keys):
        # A new class joins "the rest", unless it may be the positive one under another name.
        if key not in known and not (against_rest and classes[1] in points.labels.keys):
            row, value = _first_row(points, number), points.labels.names[number]
            raise InputError("test_class_unknown", row=row, value=value, classes=shortened(model.labels))
        of_label.append(classes.index(key) if key in classes else 0 if against_rest else -1)
    meaning = _Meaning(model.dataset.classes, of_label, model.positive, model.negative)
    return _reading(points, meaning, model.dataset)


def _counterpart(table: Table, model: Reading, name: str) -> str:
    """The test file's column for one of the model's: by name where both have a header, else by position."""
    if not table.grid.is_number.any():
        raise InputError("no_data_rows")
    if table.header and model.header:
        if folded(name) not in map(folded, table.columns):
            raise InputError("test_column_missing", column=name, columns=shortened(table.columns))
        return name
    if len(table.columns) != len(model.columns):
        raise InputError("test_columns_differ", found=len(table.columns), expected=len(model.columns))
    return table.columns[model.columns.index(name)]


def _points(table: Table, choices: Choices) -> _Points:
    if not table.columns:
        raise InputError("file_empty")
    notices = []
    if table.title_rows:
        notices.append(Notice("rows_above", {"count": len(table.title_rows), "rows": shortened(table.title_rows)}))
    sieve = Sieve(table)
    sieve.drop_non_data()
    if not len(sieve.table.grid.rows):
        raise InputError("no_numbers" if len(table.grid.rows) else "no_data_rows")
    if len(table.columns) == 1:
        raise InputError("one_column")

    features, label, about_columns = _roles(sieve.table, choices)
    sieve.drop_gaps(~sieve.table.grid.is_number[:, features], features)
    if not len(sieve.table.grid.rows):
        raise InputError("no_complete_rows", row=min(sieve.dropped))
    labels = _labels(sieve.table, label)
    missing = labels.of_row < 0
    sieve.drop_gaps(missing[:, None], [label])
    labels = Labels(labels.keys, labels.names, labels.of_row[~missing])
    return _Points(sieve, features, label, labels, notices + about_columns + _thousands(sieve.table, features))


def _roles(table: Table, choices: Choices) -> tuple[list[int], int, list[Notice]]:
    """The feature columns, the label column, and notices about the others."""
    features = list(dict.fromkeys(table.find(name) for name in choices.features or ()))
    label = guess_label(table, features) if choices.label is None else table.find(choices.label)
    if label in features:
        raise InputError("label_is_a_feature", column=table.place(label))
    for column in features:
        if not table.grid.is_number[:, column].any():
            row, value = int(table.grid.rows[0]), table.grid.cell(0, column)[:40]
            raise InputError("feature_not_numbers", column=table.place(column), row=row, value=value)
    if features:
        unused = sorted(set(range(len(table.columns))) - {label, *features})
        return features, label, [columns_notice(table, "columns_not_chosen", unused)] if unused else []
    features, notices = guess_features(table, label)
    if not features:
        raise InputError("no_feature_columns", label=table.place(label))
    return features, label, notices


def _labels(table: Table, label: int) -> Labels:
    if (labels := read_labels(table.grid, label)) is None:
        raise InputError("label_too_many_values", label=table.place(label), limit=MAX_CLASSES)
    if not labels.keys:
        raise InputError("label_column_empty", label=table.place(label))
    return labels


def _thousands(table: Table, features: list[int]) -> list[Notice]:
    """Refuse a feature such as 1,234 that can be read two ways, or say how it was read."""
    grid = table.grid

    def first(marked: Bools) -> dict[str, object] | None:
        if not marked.any() or not (cells := marked[grid.at[:, features]]).any():
            return None
        row, feature = np.argwhere(cells)[0]
        column = features[feature]
        return {"row": int(grid.rows[row]), "column": table.place(column), "value": grid.cell(row, column)}

    if place := first(grid.numerals.undecided):
        raise InputError("number_ambiguous", **place)
    return [Notice("comma_as_thousands", place)] if (place := first(grid.numerals.as_thousands)) else []


def _meaning(points: _Points, choices: Choices, words: Words) -> _Meaning:
    labels, names = points.labels, points.labels.names
    label, every = points.sieve.table.columns[points.label], range(len(names))
    if len(names) == 1:
        if dropped := sorted(points.sieve.dropped):
            reason = words.explain(points.sieve.notices[-1])
            raise InputError("one_class_left", label=label, value=names[0], rows=shortened(dropped), reason=reason)
        raise InputError("one_class_only", label=label, value=names[0])
    if choices.multiclass:
        return _Meaning(names, list(every))

    positive = None if choices.positive is None else labels.find(choices.positive)
    negative = None if choices.negative is None else labels.find(choices.negative)
    if positive is None:
        if len(names) > 2:
            rows = [_first_row(points, number) for number in every]
            raise InputError("choose_classes", label=label, classes=list(names), rows=rows)
        positive = labels.positive_of(0, 1) if negative is None else 1 - negative
    if positive == negative:
        raise InputError("same_class_twice", value=names[positive])
    if negative is None and len(names) > 2:
        of_label = [int(number == positive) for number in every]
        return _Meaning((words("data.term.rest"), names[positive]), of_label, names[positive])
    negative = 1 - positive if negative is None else negative
    of_label = [{negative: 0, positive: 1}.get(number, -1) for number in every]
    return _Meaning((names[negative], names[positive]), of_label, names[positive], names[negative])


def _first_row(points: _Points, number: int) -> int:
    return int(points.sieve.table.grid.rows[(points.labels.of_row == number).argmax()])


def _reading(points: _Points, meaning: _Meaning, named_like: Dataset | None = None) -> Reading:
    sieve = points.sieve
    y: Ints = np.array(meaning.of_label, dtype=np.int64)[points.labels.of_row]
    if (y < 0).all():
        raise InputError("test_classes_absent", classes=meaning.classes)
    sieve.drop_together(y < 0, "rows_of_other_classes")
    table, grid = sieve.table, sieve.table.grid
    features = named_like.features if named_like else tuple(table.columns[column] for column in points.features)
    label = named_like.label if named_like else table.columns[points.label]
    X = as_features(grid.numbers[:, points.features])
    return Reading(
        dataset=Dataset(X, frozen(y[y >= 0]), features, meaning.classes, label, table.name),
        notices=(*points.notices, *sieve.notices),
        rows=frozen(grid.rows.copy()),
        dropped_rows=tuple(sorted(sieve.dropped)),
        sheet=table.sheet,
        sheets=table.sheets,
        encoding=table.encoding,
        separator=grid.separator,
        decimal=grid.numerals.decimal,
        header=table.header,
        columns=table.columns,
        numeric_columns=tuple(
            name for name, usable in zip(table.columns, table.numeric, strict=True) if usable or name in features
        ),
        labels=points.labels.names,
        positive=meaning.positive,
        negative=meaning.negative,
    )
