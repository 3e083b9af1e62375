"""What a learner holds at one step: something that gives each point a score."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from perceptron_core import pencil
from perceptron_core.arrays import Bools, Floats, Ints, augmented
from perceptron_core.kernels import Kernel

# Exponentials are irrational, so an RBF score counts as 0 when its terms cancel to this share of their size.
RBF_TIE = 1e-11


class Model(Protocol):
    def scores(self, X: Floats) -> Floats: ...


def is_mistake(margins: Floats, y: Ints, tie: str) -> Bools:
    """The one place where a tie is settled. A tie that predicts +1 is a mistake only on a negative row."""
    if tie == "mistake":
        return margins <= 0
    wrong: Bools = (margins < 0) | ((margins == 0) & (y == (-1 if tie == "positive" else 1)))
    return wrong


def leads(scores: NDArray[Any]) -> NDArray[Any]:
    """How far each class's score, along the last axis, is above the best of the others."""
    ranked = np.sort(scores, axis=-1)
    best, second = ranked[..., -1:], ranked[..., -2:-1]
    gaps: NDArray[Any] = scores - np.where(scores == best, second, best)
    return gaps


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """w·x + b, where (w, b) = weights / divisor. A mean keeps its sum and count apart, and so stays exact."""

    weights: Floats
    divisor: int = 1
    rounding: pencil.Rounding | None = field(default=None, repr=False)

    @property
    def w(self) -> Floats:
        return self._divided(self.weights[:-1])

    @property
    def b(self) -> float:
        return float(self._divided(self.weights[-1:])[0])

    def scores(self, X: Floats) -> Floats:
        return self._divided(pencil.products(augmented(X), self.weights[None], self.rounding)[:, 0])

    def _divided(self, values: Floats) -> Floats:
        return values if self.divisor == 1 else pencil.quotient(values, self.divisor)


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """A row (w, b) for each class."""

    weights: Floats
    rounding: pencil.Rounding | None = field(default=None, repr=False)

    @property
    def w(self) -> Floats:
        return self.weights[:, :-1]

    @property
    def b(self) -> Floats:
        return self.weights[:, -1]

    def scores(self, X: Floats) -> Floats:
        return pencil.products(augmented(X), self.weights[None], self.rounding)[:, 0]

    def leads(self, X: Floats) -> Floats:
        """For each point and class, how far that class's score is above all the others."""
        return pencil.products(augmented(X), self.weights[None], self.rounding, leads)[:, 0]


@dataclass(frozen=True, eq=False)
class KernelSum:
    """Σⱼ αⱼyⱼK(xⱼ, x) + b. `tally` holds yⱼ times the mistakes on each support point, so αⱼyⱼ = η·tally[j].

    `tally` may have a row for each of several steps; `scores` then has a column for each.
    """

    kernel: Kernel
    support: Floats
    tally: Ints
    eta: float
    b0: float
    bias: bool

    @property
    def b(self) -> float:
        with pencil.lossless():
            return float(pencil.decimal(self.b0) + pencil.decimal(self.eta) * int(self.tally.sum()) * self.bias) + 0.0

    def scores(self, X: Floats) -> Floats:
        tallies = np.atleast_2d(self.tally).astype(np.float64)
        score_block = self._rbf_scores if self.kernel.name == "rbf" else self._polynomial_scores
        at_once = max(1, 250_000 // (len(self.support) + 1))
        scores = np.concatenate(
            [score_block(X[first : first + at_once], tallies) for first in range(0, len(X), at_once)]
        )
        return scores if self.tally.ndim == 2 else scores[:, 0]

    def _rbf_scores(self, X: Floats, tallies: Floats) -> Floats:
        K = self.kernel(X, self.support)
        # The whole numbers go first, since they may cancel and leave a far point's tiny term to decide.
        same_point = K == 1
        K[same_point] = 0
        whole = same_point @ tallies.T + self.bias * tallies.sum(axis=1) + pencil.quotient(self.b0, self.eta)
        sums = whole + K @ tallies.T
        scores = np.copysign(np.maximum(self.eta * np.abs(sums), np.spacing(0.0)), sums)  # η cannot erase a sign
        return np.where(np.abs(sums) <= RBF_TIE * (K @ np.abs(tallies).T), 0.0, scores)

    def _polynomial_scores(self, X: Floats, tallies: Floats) -> Floats:
        kernel, support, eta = self.kernel, self.support, self.eta
        with np.errstate(over="ignore", invalid="ignore"):
            constant = (kernel.coef0**kernel.degree + self.bias) * tallies.sum(axis=1)
            scores = eta * (kernel.above_constant(X, support) @ tallies.T + constant) + self.b0
            sizes = eta * (kernel.above_constant(np.abs(X), np.abs(support)) @ np.abs(tallies).T + np.abs(constant))
            error = pencil.EPSILON * (len(support) + kernel.degree * (X.shape[1] + 4) + 4) * (sizes + abs(self.b0))
        least = min(pencil.smallest(X) * pencil.smallest(support), kernel.coef0 or 1)
        if least**kernel.degree * min(eta, 1) < 1e-280:
            error += pencil.UNDERFLOW * (1 + eta)

        def exactly(rows: Ints, steps: Ints) -> pencil.Exact:
            distinct, among = np.unique(rows, return_inverse=True)
            K = kernel.on_decimals()(pencil.decimals(X[distinct]), pencil.decimals(support))[among]
            sums: pencil.Exact = ((K + self.bias) * tallies[steps].astype(np.int64).astype(object)).sum(axis=1)
            return np.asarray(sums * pencil.decimals(eta) + pencil.decimals(self.b0))

        product_places = max(pencil.places(X) + pencil.places(support), pencil.places_of(kernel.coef0))
        count = max(kernel.degree * product_places + pencil.places_of(eta), pencil.places_of(self.b0))
        return pencil.settled(scores, error, count, exactly, len(support) + 1)
