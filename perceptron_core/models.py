"""What a learner holds at one step: something that gives each point a score."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

import numpy as np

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


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """w·x + b, where (w, b) = weights / divisor. A mean keeps its sum and count apart, and so stays exact."""

    weights: Floats
    divisor: int = 1

    @property
    def w(self) -> Floats:
        return self._divided(self.weights[:-1])

    @property
    def b(self) -> float:
        return float(self._divided(self.weights[-1:])[0])

    def scores(self, X: Floats) -> Floats:
        return pencil.products(augmented(X), self.weights[None, :])[:, 0] / self.divisor

    def _divided(self, values: Floats) -> Floats:
        return values if self.divisor == 1 else pencil.quotient(values, self.divisor)


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """A row (w, b) for each class."""

    weights: Floats

    @property
    def w(self) -> Floats:
        return self.weights[:, :-1]

    @property
    def b(self) -> Floats:
        return self.weights[:, -1]

    def scores(self, X: Floats) -> Floats:
        return pencil.products(augmented(X), self.weights)

    def leads(self, X: Floats) -> Floats:
        """For each point and class, how far that class's score is above all the others."""
        points, leads = augmented(X), []
        for own in range(len(self.weights)):
            gaps = pencil.total(np.zeros(1), 1, self.weights, lambda W, own=own: W[own] - W, 2)  # type: ignore[misc]
            leads.append(pencil.products(points, np.delete(gaps, own, axis=0)).min(axis=1))
        return np.stack(leads, axis=1)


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
        net = int(self.tally.sum()) * self.bias
        return float(pencil.total(np.array([self.b0]), self.eta, np.ones(1), lambda one: net * one, abs(net))[0])

    def scores(self, X: Floats) -> Floats:
        tallies = np.atleast_2d(self.tally).astype(np.float64)
        score_block = self._rbf_scores if self.kernel.name == "rbf" else self._polynomial_scores
        blocks = np.array_split(X, min(len(X), 1 + len(X) * len(self.support) // 1_000_000))
        scores = np.concatenate([score_block(block, tallies) for block in blocks])
        return scores if self.tally.ndim == 2 else scores[:, 0]

    def _rbf_scores(self, X: Floats, tallies: Floats) -> Floats:
        K = self.kernel(X, self.support)
        # The whole numbers go first, since they may cancel and leave a far point's tiny term to decide.
        same_point = K == 1
        K[same_point] = 0
        whole = same_point @ tallies.T + self.bias * tallies.sum(axis=1) + pencil.quotient(self.b0, self.eta)
        sums = whole + K @ tallies.T
        return np.where(np.abs(sums) <= RBF_TIE * (K @ np.abs(tallies).T), 0.0, self.eta * sums)

    def _polynomial_scores(self, X: Floats, tallies: Floats) -> Floats:
        kernel, size = self.kernel, np.abs(tallies).T
        scores: Floats = self.eta * ((kernel(X, self.support) + self.bias) @ tallies.T) + self.b0
        magnitudes = self.eta * ((kernel(np.abs(X), np.abs(self.support)) + self.bias) @ size) + abs(self.b0)
        operations = len(self.support) + kernel.degree * (X.shape[1] + 2)
        constants = np.array([self.eta, self.b0, kernel.coef0])
        rows, steps = pencil.in_doubt(scores, magnitudes, operations, constants, X, self.support)
        if len(rows):
            with pencil.lossless():
                distinct, places = np.unique(rows, return_inverse=True)
                K = kernel.on_decimals()(pencil.decimals(X[distinct]), pencil.decimals(self.support))[places]
                sums = ((K + self.bias) * tallies[steps].astype(np.int64).astype(object)).sum(axis=1)
                scores[rows, steps] = pencil.floats(Decimal(repr(self.eta)) * sums + Decimal(repr(self.b0)))
        return scores
