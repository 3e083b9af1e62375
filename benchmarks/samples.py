"""Seeded data of any size."""

import io

import numpy as np
from openpyxl import Workbook

from perceptron_core.arrays import Floats, Ints


def cloud(rows: int, features: int, noise: float = 0.0, seed: int = 0, margin: float = 0.1) -> tuple[Floats, Ints]:
    """Normal points, each moved `margin` away from a hyperplane. `noise` is the share of labels then flipped."""
    random = np.random.default_rng(seed)
    X, normal = random.normal(size=(rows, features)), random.normal(size=features)
    normal /= np.linalg.norm(normal)
    y = np.where(X @ normal > 0.2, 1, -1)
    return X + margin * np.outer(y, normal), np.where(random.random(rows) < noise, -y, y)


def names(features: int, owner: str = "x") -> list[str]:
    return [f"{owner}_{column}" for column in range(features)]


def as_csv(X: Floats, y: Ints, owner: str = "x", spelling: str = "%.3f") -> bytes:
    file, header = io.BytesIO(), ",".join([*names(X.shape[1], owner), "label"])
    np.savetxt(file, np.column_stack([X, y]), [spelling] * X.shape[1] + ["%d"], ",", header=header, comments="")
    return file.getvalue()


def as_workbook(X: Floats, y: Ints) -> bytes:
    file, book = io.BytesIO(), Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [[*names(X.shape[1]), "label"], *np.column_stack([X.round(3), y]).tolist()]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()
