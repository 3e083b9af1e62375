"""Kernels: what stands in for x·z in the dual form."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_core.arrays import Floats

GRAM_CACHE_BYTES = 200_000_000


@dataclass(frozen=True)
class Kernel:
    name: str = "linear"
    gamma: float = 1
    degree: int = 2
    coef0: Any = 1  # a float, or a Decimal when the points are Decimals

    def __call__(self, A: NDArray[Any], B: NDArray[Any]) -> NDArray[Any]:
        """The matrix of K(a, b), with a row for each point of A."""
        if self.name == "rbf":  # exp(−γ‖x − z‖²)
            with np.errstate(over="ignore"):  # exp(−∞) is 0, as it should be
                closeness: Floats = np.exp(-self.gamma * _squared_distances(A, B))
            return closeness
        products: NDArray[Any] = A @ B.T  # x·z
        if self.name == "poly":  # (x·z + c)^d
            products = reduce(np.multiply, [products + self.coef0] * self.degree)  # NumPy's ** is far slower
        return products

    def above_constant(self, A: Floats, B: Floats) -> Floats:
        """(x·z + c)^d − c^d, found without subtracting, so that a tiny x·z is not lost beside c."""
        products = excess = A @ B.T
        for power in range(1, self.degree):
            excess = excess * (products + self.coef0) + products * self.coef0**power
        return excess

    def gram_rows(self, X: Floats) -> Callable[[int], Floats]:
        """G[i] for any i, computed on demand: the whole matrix of 20,000 rows would take 3.2 GB."""

        @lru_cache(maxsize=GRAM_CACHE_BYTES // (8 * len(X) + 300))
        def gram_row(i: int) -> Floats:
            row: Floats = self(X[i : i + 1], X)[0]
            return row

        return gram_row

    def on_decimals(self) -> "Kernel":
        return replace(self, coef0=Decimal(repr(self.coef0)))

    def diagonal(self, X: Floats) -> Floats:
        """K(x, x) for each point: its squared length in the feature space."""
        if self.name == "rbf":
            return np.ones(len(X))
        squares: Floats = np.einsum("ij,ij->i", X, X)
        return (squares + self.coef0) ** self.degree if self.name == "poly" else squares


def _squared_distances(A: Floats, B: Floats) -> Floats:
    # Differences, not ‖x‖² − 2x·z + ‖z‖², which loses the distance between close points far from the origin.
    if A.shape[1] > 8:
        return np.array([np.einsum("ij,ij->i", gap, gap) for gap in (B - a for a in A)]).reshape(len(A), len(B))
    distances = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T, strict=True):
        distances += (a[:, None] - b) ** 2
    return distances
