"""Array types, and the checks that every learner makes on its data."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    array.flags.writeable = False
    return array


def as_features(X: ArrayLike, width: int | None = None) -> Floats:
    """A read-only copy of X, one row per point. A flat list is one feature, or one point of a known `width`."""
    try:
        table = np.array(X, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError("features_not_a_table_of_numbers") from None
    if table.ndim == 1:
        table = table[None, :] if width and width > 1 else table[:, None]
    if table.ndim != 2 or table.size == 0:
        raise InputError("features_not_a_table_of_numbers")
    if width is not None and table.shape[1] != width:
        raise InputError("wrong_number_of_features", expected=width, found=table.shape[1])
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0] + 1
        raise InputError("value_not_finite", row=int(row), column=int(column))
    return frozen(table)


def as_labels(y: ArrayLike, rows: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise InputError("one_label_per_row", rows=rows, labels=labels.size)
    if labels.dtype.kind in "fO" and (missing := labels != labels).any():
        raise InputError("label_missing", row=int(missing.argmax()) + 1)
    return labels


def as_classes(y: ArrayLike, rows: int) -> tuple[Ints, NDArray[Any]]:
    """Each row's class as a number from 0, and the sorted labels that the numbers stand for."""
    try:
        classes, numbers = np.unique(as_labels(y, rows), return_inverse=True)
    except TypeError:
        raise InputError("labels_of_mixed_kinds") from None
    if len(classes) < 2:
        raise InputError("labels_of_one_class")
    return frozen(numbers.astype(np.int64)), classes


def as_signs(y: ArrayLike, rows: int, positive: object = None) -> tuple[Ints, NDArray[Any]]:
    """Labels as ±1, and the two labels (negative, positive). The greater label is +1 unless `positive` names one."""
    labels = as_labels(y, rows)
    if positive is not None:
        is_positive = labels == positive
        if not is_positive.any():
            raise InputError("positive_not_a_label", positive=positive)
    else:
        is_positive = labels == labels[0]
    others = labels[~is_positive]
    if not len(others):
        raise InputError("labels_of_one_class")
    signs = is_positive * 2 - 1
    if not (others == others[0]).all():
        if positive is None:
            raise InputError("labels_of_many_classes", count=len(set(labels.tolist())))
        return frozen(signs), np.array([None, positive], dtype=object)
    pair = np.array([others[0], labels[is_positive.argmax()]], dtype=labels.dtype)
    if positive is None and as_classes(pair, 2)[0][0] == 1:
        signs, pair = -signs, pair[::-1]
    return frozen(signs), pair


def augmented(X: Floats, bias: bool = True) -> Floats:
    """x̂ = (x, 1), so that ŵ = (w, b). Without a bias the last entry is 0, and b never moves."""
    rows = np.empty((len(X), X.shape[1] + 1))
    rows[:, :-1] = X
    rows[:, -1] = bias
    return rows
