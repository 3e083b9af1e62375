"""Arithmetic that agrees with a pencil.

A float stands for the decimal that it prints as: 0.1 is one tenth. Floats do the work, and wherever their rounding
could change a sign or show in a weight, `Decimal`s do that piece again.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_core.arrays import Floats

Exact = NDArray[Any]  # of Decimals

EPSILON = 2.0**-52
UNDERFLOW = 1e-290  # below this a float product may have lost digits
_FEW = 64  # this many scores are cheap enough to do by pencil without asking


def digits(count: int) -> AbstractContextManager[Context]:
    return localcontext(Context(prec=count, Emax=MAX_EMAX, Emin=MIN_EMIN))


def lossless() -> AbstractContextManager[Context]:
    """Inside this, Decimals add and multiply without rounding."""
    return digits(20_000)


def decimals(values: ArrayLike) -> Exact:
    array = np.asarray(values)
    return np.array([Decimal(repr(value)) for value in array.ravel().tolist()], dtype=object).reshape(array.shape)


def floats(values: Exact) -> Floats:
    """The nearest floats. A value too small for one keeps its sign."""
    nearest = values.astype(np.float64) + 0.0
    lost = (nearest == 0) & (values != 0)
    nearest[lost] = np.where(values[lost] > 0, math.ulp(0), -math.ulp(0))
    return nearest


def quotient(values: ArrayLike, divisor: float) -> Floats:
    with digits(40):
        return floats(decimals(np.atleast_1d(values)) / Decimal(repr(divisor)))


def is_whole(*arrays: ArrayLike) -> bool:
    return all((np.rint(array) == array).all() for array in arrays)


def total(start: Floats, eta: float, X: Floats, add_up: Callable[[Any], Any], terms: int) -> Floats:
    """start + η · add_up(X), correctly rounded, where `add_up` adds or subtracts at most `terms` rows of X."""
    eta_places = max(0, -int(Decimal(repr(eta)).normalize().as_tuple().exponent))
    largest = float(np.abs(start).max()) + eta * terms * float(np.abs(X).max(initial=0))
    places = min(22, math.floor(15 - math.log10(largest))) if 0 < largest < 1e15 else -1
    if places >= eta_places:
        # Moving the decimal point makes every number an integer, and floats add integers exactly.
        scale, row_scale = 10.0**places, 10.0 ** (places - eta_places)
        whole_start, whole_rows = np.rint(start * scale), np.rint(X * row_scale)
        if (whole_rows / row_scale == X).all() and (whole_start / scale == start).all():
            return np.asarray((whole_start + round(eta * 10.0**eta_places) * add_up(whole_rows)) / scale + 0.0)
    if not all(float(f"{value:.15g}") == value for value in X.flat[:12].tolist()):
        return np.asarray(start + eta * add_up(X))  # computed values, which nobody typed and no pencil will check
    with lossless():
        return floats(decimals(start) + Decimal(repr(eta)) * add_up(decimals(X)))


def in_doubt(sums: Floats, magnitudes: Floats, operations: int, *inputs: Floats) -> tuple[Any, ...]:
    """Where `sums` need a pencil, given the size of their terms and the numbers that were multiplied."""
    if magnitudes.max(initial=0) < 2.0**53 and is_whole(*inputs):
        return np.nonzero(np.zeros_like(sums, dtype=bool))
    doubt = np.abs(sums) < EPSILON * (operations + 4) * magnitudes
    smallest = min(float(np.abs(array).min(initial=1, where=array != 0)) for array in inputs)
    if smallest < 1e-14:  # a high power of this may underflow
        doubt |= magnitudes < UNDERFLOW
    return np.nonzero(doubt | (sums.size <= _FEW))


def products(A: Floats, B: Floats) -> Floats:
    """A Bᵀ with every sign right, zeros included."""
    sums: Floats = A @ B.T + 0.0
    rows, columns = in_doubt(sums, np.abs(A) @ np.abs(B).T, A.shape[1], B, A)
    if len(rows):
        with lossless():
            sums[rows, columns] = floats((chosen_decimals(A, rows) * chosen_decimals(B, columns)).sum(axis=1))
    return sums


def chosen_decimals(table: Floats, rows: NDArray[np.intp]) -> Exact:
    """table[rows] as Decimals, converting a row once however often it is chosen."""
    distinct, places = np.unique(rows, return_inverse=True)
    return decimals(table[distinct])[places]
