"""The learning rules, each as the textbook gives it: a margin, and an update.

`margins` takes a block of rows, so that the loop can test many with one product. Order, ties, recording and
stopping belong to the loop. A hat means augmented: ŵ = (w, b) and x̂ = (x, 1), so w·x + b = ŵ·x̂.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from perceptron_core.arrays import Floats, Ints

Rows = slice | Ints


class Rule(Protocol):
    def margins(self, rows: Rows, /) -> Floats:
        """Positive where a row is on its own side."""

    def update(self, mistake: Any, /) -> None: ...


class Primal:
    """Li Hang, algorithm 2.1."""

    def __init__(self, x: Floats, y: Ints, eta: float, start: Floats, bias: bool) -> None:
        self.x, self.y, self.eta, self.bias = x, y.astype(float), eta, bias
        self.w, self.b = start[:-1].copy(), start.item(-1)

    def margins(self, rows: Rows) -> Floats:
        margins: Floats = self.y[rows] * (self.x[rows].dot(self.w) + self.b)  # yᵢ(w·xᵢ + b)
        return margins

    def update(self, i: int) -> None:
        eta_y = self.eta * self.y.item(i)
        self.w += eta_y * self.x[i]  # w ← w + ηyᵢxᵢ
        self.b += eta_y * self.bias  # b ← b + ηyᵢ


class Augmented:
    """The same, as Novikoff's proof writes it. An update takes half the time, once the table of yx̂ is made."""

    def __init__(self, x: Floats, y: Ints, eta: float, start: Floats) -> None:
        self.w = start.copy()
        self.yx = y[:, None] * x
        self.eta_yx = self.yx if eta == 1 else eta * self.yx

    def margins(self, rows: Rows) -> Floats:
        margins: Floats = self.yx[rows].dot(self.w)  # yᵢ(ŵ·x̂ᵢ)
        return margins

    def update(self, i: int) -> None:
        self.w += self.eta_yx[i]  # ŵ ← ŵ + ηyᵢx̂ᵢ


class Batch(Augmented):
    """Gradient descent on the perceptron loss: one update for all current mistakes."""

    def update(self, mistakes: Any) -> None:
        self.w += self.eta_yx[mistakes].sum(axis=0)  # ŵ ← ŵ + η Σ yᵢx̂ᵢ


class Dual:
    """Li Hang, algorithm 2.2. With G[j, i] = K(xⱼ, xᵢ) in place of xⱼ·xᵢ, it is the kernel perceptron."""

    def __init__(self, gram_row: Callable[[int], Floats], y: Ints, eta: float, b: float, bias: bool) -> None:
        self.G, self.y, self.eta, self.b, self.bias = gram_row, y.astype(float), eta, b, bias
        self.sums = np.zeros(len(y))  # Σⱼ αⱼyⱼG[j, i] for each row i

    def margins(self, rows: Rows) -> Floats:
        margins: Floats = self.y[rows] * (self.sums[rows] + self.b)  # yᵢ(Σⱼ αⱼyⱼG[j, i] + b)
        return margins

    def update(self, i: int) -> None:
        eta_y = self.eta * self.y.item(i)
        self.sums += eta_y * self.G(i)  # αᵢ ← αᵢ + η
        self.b += eta_y * self.bias  # b ← b + ηyᵢ


class Multiclass:
    """A weight vector for each class; the highest score wins. Here y is the class's number."""

    def __init__(self, x: Floats, y: Ints, eta: float, start: Floats) -> None:
        self.x, self.y, self.eta, self.W = x, y, eta, start.copy()
        self.hide_own = np.where(np.arange(len(start)) == y[:, None], -np.inf, 0)

    def margins(self, rows: Rows) -> Floats:
        scores = self.x[rows] @ self.W.T
        own = scores[np.arange(len(scores)), self.y[rows]]
        margins: Floats = own - (scores + self.hide_own[rows]).max(axis=1)  # its class's score less the best rival's
        return margins

    def update(self, mistake: tuple[int, list[int]]) -> None:
        i, rivals = mistake
        self.W[self.y[i]] += self.eta * self.x[i]  # its own class moves towards xᵢ
        self.W[rivals] -= self.eta * self.x[i]  # the rivals move away

    @staticmethod
    def rivals(scores: list[Any], own: int, punish: str) -> list[int]:
        """All other classes that do not score below its own, or the top one (the first, among equals)."""
        others = [rival for rival in range(len(scores)) if rival != own and scores[rival] >= scores[own]]
        return others if punish == "all" else [max(others, key=scores.__getitem__)]
