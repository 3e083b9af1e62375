"""Data and settings, checked against each other: all that a run starts from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_core.arrays import Floats, Ints, augmented, frozen
from perceptron_core.errors import InputError
from perceptron_core.models import KernelSum
from perceptron_core.settings import Settings

MAX_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Problem:
    """`y` is ±1, or for `multiclass` the place of each row's label in `classes`."""

    X: Floats
    y: Ints
    classes: NDArray[Any]
    settings: Settings

    def __post_init__(self) -> None:
        settings, (count, width) = self.settings, self.X.shape
        if len(self.classes) > MAX_CLASSES:
            raise InputError("too_many_classes_to_learn", count=len(self.classes), limit=MAX_CLASSES)
        if len(settings.w0) not in (0, width, width * len(self.classes) * self.is_multiclass):
            raise InputError("start_of_wrong_length", found=len(settings.w0), expected=width)
        for name, rows in (("rows", settings.rows), ("picks", settings.picks)):
            if rows and max(rows) >= count:
                raise InputError("no_such_row", option=name, row=max(rows) + 1, rows=count)
        if settings.rows and sorted(settings.rows) != list(range(count)):
            raise InputError("rows_not_each_once", rows=count)

    @property
    def is_multiclass(self) -> bool:
        return self.settings.algorithm == "multiclass"

    @cached_property
    def is_linear(self) -> bool:
        return self.settings.kernel_function.name == "linear"

    @cached_property
    def start(self) -> Floats:
        """ŵ₀ = (w₀, b₀); for `multiclass`, a row for each class."""
        width = self.X.shape[1]
        start = np.zeros((len(self.classes) if self.is_multiclass else 1, width + 1))
        if self.settings.w0:
            start[:, :-1] = np.reshape(self.settings.w0, (-1, width))
        start[:, -1] = self.settings.b0
        return frozen(start if self.is_multiclass else start[0])

    @cached_property
    def radius(self) -> float:
        """R, the greatest ‖x̂‖ in the kernel's feature space; infinite where floats cannot hold it."""
        bias = not self.settings.no_bias
        with np.errstate(over="ignore"):
            square = self.settings.kernel_function.diagonal(self.X).max() + bias
            if self.is_linear and not 1e-290 < square < math.inf:
                return float(np.hypot.reduce(self.points(), axis=1).max())
        return math.sqrt(square)

    def points(self, rows: Ints | slice = slice(None)) -> Floats:
        """x̂ for these rows."""
        return augmented(self.X[rows], not self.settings.no_bias)

    def kernel_sum(self, support: Ints, tally: Ints) -> KernelSum:
        settings = self.settings
        kernel, bias = settings.kernel_function, not settings.no_bias
        return KernelSum(kernel, self.X[support], tally, settings.eta, settings.b0, bias)

    def tally(self, terms: Ints, times: Ints | None = None) -> tuple[Ints, Ints]:
        """The rows that these terms touch, and the net multiple of each x̂ that they add to each weight vector.

        An update is a sum of terms ±ηx̂. With two classes a term is named by its row i and adds ηyᵢx̂ᵢ. With C
        classes it is named i·C + c, and adds ηx̂ᵢ to class c if that is the row's own and subtracts it if not.
        """
        slots = len(self.classes) if self.is_multiclass else 1
        counts = np.bincount(terms, times, minlength=len(self.y) * slots).astype(np.int64).reshape(-1, slots)
        rows = np.flatnonzero(counts.any(axis=1))
        if self.is_multiclass:
            return rows, (counts[rows] * np.where(np.arange(slots) == self.y[rows, None], 1, -1)).T
        return rows, counts[rows, 0] * self.y[rows]
