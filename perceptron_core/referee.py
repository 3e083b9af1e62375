"""The calls that floats are too coarse to make: is this margin 0, and is this state the same as that one?"""

import math
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Bools, Floats, Ints
from perceptron_core.errors import InputError
from perceptron_core.models import RBF_TIE, is_mistake
from perceptron_core.problem import Problem
from perceptron_core.rules import Multiclass

_CALL_WORK = 30_000  # what consulting the referee costs, in multiplications
_DECIMAL_WORK = 1_000  # and each Decimal that it handles


class Referee:
    """Keeps the list of terms added so far (see `Problem.tally`), and from it works out any margin exactly."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.terms: list[int] = []
        self.work = 0
        self._settled = 0  # how many of the terms `_sum` includes
        self._sum: Any = 0
        settings, (count, width) = problem.settings, problem.X.shape
        self._radius = problem.radius
        self._start_length = math.hypot(*problem.start.flat)
        self._rows_at_once = {"batch": count, "multiclass": len(problem.classes)}.get(settings.algorithm, 1)
        self._operations = settings.degree * (width + 2) + self._rows_at_once + 8
        if not self._radius * (self._start_length + settings.eta * self._radius) * 1e16 < math.inf:
            raise InputError("overflow")

    def slack(self, updates: int) -> float:
        """A bound on a float margin's error, up to this many updates. Beyond it, the float's sign is right."""
        settings = self.problem.settings
        # Novikoff's second inequality bounds the weights: ‖ŵ‖ ≤ ‖ŵ₀‖ + ηR√k.
        length = self._start_length + settings.eta * self._radius * self._rows_at_once * math.sqrt(updates)
        slack = 2 * pencil.EPSILON * (updates + self._operations) * self._radius * length + pencil.UNDERFLOW
        is_rbf = settings.algorithm == "kernel" and settings.kernel == "rbf"
        return slack + is_rbf * RBF_TIE * settings.eta * updates

    def mistakes(self, rows: Ints, margins: Floats, slack: float) -> Bools:
        """Which of these rows are mistakes, when their float margins are within the slack of 0."""
        problem = self.problem
        at_zero = not self.terms and not self._start_length
        if not at_zero and not (slack < 0.5 and self._all_whole):
            margins = self._exact_margins(rows)
        return is_mistake(margins, problem.y[rows], problem.settings.tie)

    def rivals(self, row: int, scores: Floats, slack: float) -> list[int]:
        """The classes that a multiclass mistake punishes."""
        if np.diff(np.sort(scores)).min() <= 2 * slack and not (slack < 0.5 and self._all_whole):
            scores = self._exact_scores(np.array([row]))[0]
        return Multiclass.rivals(scores, self.problem.y[row], self.problem.settings.punish)

    def cancel_out(self, first_term: int) -> bool:
        """Whether the terms from this one on add up to nothing."""
        problem = self.problem
        rows, tally = problem.tally(np.array(self.terms[first_term:]))
        self.work += _CALL_WORK + len(self.terms) - first_term + _DECIMAL_WORK * len(rows)
        if problem.is_linear:
            with pencil.lossless():
                return not (tally.astype(object) @ pencil.decimals(problem.points(rows))).any()
        # A sum of feature vectors is zero if it is perpendicular to each of them.
        change = replace(problem.kernel_sum(rows, tally), b0=0.0)
        return not change.scores(problem.X[rows]).any()

    @cached_property
    def _all_whole(self) -> bool:
        """Floats hold integers exactly, so then there is nothing to work out again."""
        settings = self.problem.settings
        numbers = (settings.eta, settings.coef0, self.problem.start, self.problem.X)
        return settings.kernel_function.name != "rbf" and pencil.is_whole(*numbers)

    def _exact_margins(self, rows: Ints) -> Floats:
        problem, y = self.problem, self.problem.y[rows]
        if not problem.is_linear:
            return y * self._kernel_scores(rows)
        scores = self._exact_scores(rows)
        if not problem.is_multiclass:
            return y * pencil.floats(scores)
        with pencil.lossless():
            leads = [own[c] - np.delete(own, c).max() for own, c in zip(scores, y, strict=True)]
        return pencil.floats(np.array(leads))

    def _exact_scores(self, rows: Ints) -> pencil.Exact:
        problem = self.problem
        touched, tally = problem.tally(self._unsettled_terms())
        self.work += _CALL_WORK + len(problem.y) + _DECIMAL_WORK * (len(rows) + len(touched)) * problem.start.size
        with pencil.lossless():
            self._sum = self._sum + tally.astype(object) @ pencil.decimals(problem.points(touched))
            weights = pencil.decimals(problem.start) + Decimal(repr(problem.settings.eta)) * self._sum
            scores: pencil.Exact = pencil.decimals(problem.points(rows)) @ weights.T
        return scores

    def _kernel_scores(self, rows: Ints) -> Floats:
        problem = self.problem
        self._sum = self._sum + np.bincount(self._unsettled_terms(), minlength=len(problem.y))
        support = np.flatnonzero(self._sum)
        per_value = 10 if problem.settings.kernel == "rbf" else _DECIMAL_WORK
        self.work += 3 * _CALL_WORK + len(problem.y) + per_value * len(rows) * len(support) * problem.start.size
        return problem.kernel_sum(support, self._sum[support] * problem.y[support]).scores(problem.X[rows])

    def _unsettled_terms(self) -> Ints:
        fresh, self._settled = self.terms[self._settled :], len(self.terms)
        return np.array(fresh, dtype=np.int64)
