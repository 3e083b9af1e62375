"""What a person may choose about a file, and the account of how it was read."""

from dataclasses import dataclass

import numpy as np

from perceptron_core.arrays import Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.language import Notice, Words

_SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar", "、": "enumeration"}
_NAMES_LISTED = 12


@dataclass(frozen=True)
class Choices:
    """None and False mean "guess". A sheet or a column is a name, or its number in the file from 1."""

    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    label: str | None = None
    features: tuple[str, ...] | None = None
    positive: str | None = None  # Alone: this class against all the rest.
    negative: str | None = None  # With `positive`: keep only these two classes.
    multiclass: bool = False  # Keep every class, in sorted order, whatever `positive` says.
    decimal: str | None = None  # "." or ",", to settle a number such as 1,234.


@dataclass(frozen=True, eq=False)
class Reading:
    """A dataset, with what was chosen to get it and what else could be chosen."""

    dataset: Dataset
    notices: tuple[Notice, ...]
    rows: Ints  # Each point's row in the file.
    dropped_rows: tuple[int, ...]
    sheet: str | None
    sheets: tuple[str, ...]
    encoding: str | None
    separator: str | None
    decimal: str
    header: bool
    columns: tuple[str, ...]
    numeric_columns: tuple[str, ...]
    labels: tuple[str, ...]
    positive: str | None  # None where all classes are kept.
    negative: str | None  # None also where the negative class is all the rest.


def describe(reading: Reading, words: Words) -> list[str]:
    """How the file was read, a plain line for each decision. The notices are not among them."""
    dataset = reading.dataset
    if reading.separator is None or reading.encoding is None:
        source = words("data.read.sheet", name=dataset.name, sheet=reading.sheet, count=len(reading.sheets))
    else:
        separator = words(f"data.separator.{_SEPARATOR_NAMES[reading.separator]}")
        source = words("data.read.text", name=dataset.name, encoding=reading.encoding.upper(), separator=separator)
    features = [*dataset.features[:_NAMES_LISTED], "…"] if len(dataset.features) > _NAMES_LISTED else dataset.features
    counts = np.bincount(dataset.y, minlength=len(dataset.classes)).tolist()
    classes = [words("data.read.class", name=name, count=n) for name, n in zip(dataset.classes, counts, strict=True)]
    return [
        source,
        words("data.read.header" if reading.header else "data.read.no_header"),
        *([words("data.read.decimal_comma")] if reading.decimal == "," else []),
        words("data.read.rows", count=len(dataset.y), dropped=len(reading.dropped_rows)),
        words("data.read.features", count=len(dataset.features), features=features),
        words("data.read.classes", label=dataset.label, classes=classes)
        if reading.positive is None
        else words("data.read.two_classes", label=dataset.label, positive=classes[1], negative=classes[0]),
    ]
