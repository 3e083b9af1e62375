"""The classes in a label column, and which of them is the positive one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptron_core.arrays import Ints
from perceptron_core.errors import InputError
from perceptron_lab.data.grid import Grid
from perceptron_lab.data.limits import MAX_CLASSES
from perceptron_lab.data.numerals import parse_numbers
from perceptron_lab.data.table import shortened
from perceptron_lab.data.vocabulary import AFFIRMATIVE, DASHES, NEGATIONS, NEGATIVE, folded, is_missing

# What makes two labels the same: +1 and 1.0 by their value, "Yes" and "yes " by their folded text.
Key = float | str


@dataclass(frozen=True, eq=False)
class Labels:
    """A column read as classes, in sorted order: numbers by value, then words."""

    keys: tuple[Key, ...]
    names: tuple[str, ...]
    of_row: Ints  # −1 where the label is missing.

    @property
    def are_conventional(self) -> bool:
        """Two values that are hardly ever anything but labels."""
        keys = set(self.keys)
        return keys in ({-1, 1}, {0, 1}) or (len(keys) == 2 and bool(keys & AFFIRMATIVE and keys & NEGATIVE))

    def find(self, wanted: str) -> int:
        if wanted in self.names:
            return self.names.index(wanted)
        if (key := key_of(wanted)) not in self.keys:
            raise InputError("class_unknown", value=wanted, classes=shortened(self.names))
        return self.keys.index(key)

    def positive_of(self, first: int, second: int) -> int:
        """The affirmative one of two classes, or else the later in sorted order."""

        def rank(number: int, other: int) -> tuple[bool, bool, int]:
            key = self.keys[number]
            denies = key in NEGATIVE or any(key == f"{prefix}{self.keys[other]}" for prefix in NEGATIONS)
            return not denies, key in AFFIRMATIVE, number

        return first if rank(first, second) > rank(second, first) else second


def read_labels(grid: Grid, column: int) -> Labels | None:
    """None where the column has too many different values to be classes."""
    spelling_of_row, spellings = pd.factorize(grid.column(column))
    if len(spellings) > 5 * MAX_CLASSES:
        return None
    values = np.empty(len(spellings))
    values[spelling_of_row] = grid.numbers[:, column]
    keys = [None if is_missing(text) else _key(text, value) for text, value in zip(spellings, values, strict=True)]

    names: dict[Key, str] = {}
    for key, text in zip(keys, spellings, strict=True):
        if key is not None:
            names.setdefault(key, " ".join(text.split()) if isinstance(key, str) else repr(key).removesuffix(".0"))
    if len(names.keys() - DASHES) >= 2 and "+" not in names:
        names = {key: name for key, name in names.items() if key not in DASHES}
    if len(names) > MAX_CLASSES:
        return None

    order = sorted(names, key=lambda key: (isinstance(key, str), key))
    class_of_spelling = np.array([order.index(key) if key in names else -1 for key in keys], dtype=np.int64)
    return Labels(tuple(order), tuple(names[key] for key in order), class_of_spelling[spelling_of_row])


def key_of(label: str) -> Key:
    return _key(label, parse_numbers(pd.Series([label.strip()], dtype="str")).values[0])


def _key(text: str, value: float) -> Key:
    return folded(text) if np.isnan(value) else float(value)
