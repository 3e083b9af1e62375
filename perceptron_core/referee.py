"""The calls that floats are too coarse to make: is this margin 0, and is this state the same as that one?"""

import math
from array import array
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Bools, Floats, Ints
from perceptron_core.errors import InputError
from perceptron_core.models import RBF_TIE, is_mistake, leads
from perceptron_core.pencil import DECIMAL_WORK
from perceptron_core.problem import Problem
from perceptron_core.rules import Multiclass

_CALL_WORK = 40_000  # what consulting the referee costs, in multiplications


class Referee:
    """Keeps the list of terms added so far (see `Problem.tally`), and from it works out any margin exactly."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.terms = array("q")
        self.work = 0
        self.hard_calls = 0  # margins that had to be worked out again
        self._sum: Any = 0
        self._settled = 0  # how many of the terms `_sum` includes
        self._places = 0.0
        self._measured = 0  # how many of the terms `_places` covers
        self._start_length = math.hypot(*problem.start.ravel().tolist())

    def slack(self, updates: int) -> float:
        """A bound on a float margin's error, up to this many updates. Beyond it, the float's sign is right."""
        problem, settings, R = self.problem, self.problem.settings, self.problem.radius
        summed = len(problem.y) if settings.algorithm == "batch" else 1 + problem.is_multiclass
        step = settings.eta * R * summed
        # Novikoff's second inequality bounds the weights, ‖ŵ‖ ≤ ‖ŵ₀‖ + ηR√k, unless several rivals move at once.
        length = self._start_length + step * (updates if settings.punish == "all" else math.sqrt(updates))
        if not R * max(R, length) < 1e307:
            raise InputError("overflow")
        operations: int = settings.degree * (problem.X.shape[1] + 2) + summed + 8
        rounding = pencil.EPSILON * R * (2 * (updates + operations) * length + updates * operations * step)
        is_rbf = settings.algorithm == "kernel" and settings.kernel == "rbf"
        return rounding + pencil.UNDERFLOW * (1 + settings.eta) * (1 + R) + is_rbf * RBF_TIE * settings.eta * updates

    def mistakes(self, rows: Ints, slack: float) -> Bools:
        """Which of these rows are mistakes, given that their float margins are within the slack of 0."""
        at_zero = not self.terms and not self._start_length
        margins = np.zeros(len(rows)) if at_zero or self._near_is_equal(rows, slack) else self._exact_margins(rows)
        return is_mistake(margins, self.problem.y[rows], self.problem.settings.tie)

    def rivals(self, row: int, scores: Floats, slack: float) -> list[int]:
        """The classes that a multiclass mistake punishes."""
        ranked = np.sort(scores)
        if (ranked[1:] - ranked[:-1]).min() <= 2 * slack:
            scores = self._exact_scores(np.array([row]))[0]
        return Multiclass.rivals(scores.tolist(), self.problem.y.item(row), self.problem.settings.punish)

    def cancel_out(self, first_term: int) -> bool:
        """Whether the terms from this one on add up to nothing."""
        problem = self.problem
        rows, tally = problem.tally(np.array(self.terms[first_term:]))
        if problem.is_linear:
            with pencil.lossless():
                return not problem.exact_sum(rows, tally).any()
        # A sum of feature vectors is zero if it is perpendicular to each of them.
        change = replace(problem.kernel_sum(rows, tally), b0=0.0)
        return not change.scores(problem.X[rows]).any()

    def _near_is_equal(self, rows: Ints, slack: float) -> bool:
        """Short decimals give scores with only so many places, and if the slack is finer, nearly 0 is 0."""
        problem, settings = self.problem, self.problem.settings
        if self._places == math.inf or not problem.is_linear or problem.is_multiclass:
            return False
        involved = problem.X[np.concatenate([rows, np.array(self.terms[self._measured :])])]
        self.work += _CALL_WORK + 10 * involved.size
        self._places, self._measured = pencil.places(involved, self._places), len(self.terms)
        weight_places = self._places + pencil.places_of(settings.eta)
        if self._start_length:
            weight_places = pencil.places(problem.start, weight_places)
        return bool(slack < 0.25 * 0.1 ** (self._places + weight_places))

    def _exact_margins(self, rows: Ints) -> Floats:
        problem, y = self.problem, self.problem.y[rows]
        self.hard_calls += len(rows)
        if not problem.is_linear:
            return y * self._kernel_scores(rows)
        scores = self._exact_scores(rows)
        if not problem.is_multiclass:
            return y * pencil.floats(scores)
        with pencil.lossless():
            return pencil.floats(leads(scores)[np.arange(len(rows)), y])

    def _exact_scores(self, rows: Ints) -> pencil.Exact:
        problem = self.problem
        touched, tally = problem.tally(self._unsettled_terms())
        self.work += (
            2 * _CALL_WORK + 2 * len(problem.y) + DECIMAL_WORK * (len(rows) + len(touched)) * problem.start.size
        )
        with pencil.lossless():
            self._sum = self._sum + problem.exact_sum(touched, tally)
            scores: pencil.Exact = pencil.decimals(problem.points(rows)) @ problem.exact_weights(self._sum).T
        return scores

    def _kernel_scores(self, rows: Ints) -> Floats:
        problem = self.problem
        self._sum = self._sum + np.bincount(self._unsettled_terms(), minlength=len(problem.y))
        support = np.flatnonzero(self._sum)
        per_value = 10 if problem.settings.kernel == "rbf" else DECIMAL_WORK
        self.work += 4 * _CALL_WORK + 5 * len(problem.y) + per_value * len(rows) * len(support) * problem.start.size
        return problem.kernel_sum(support, self._sum[support] * problem.y[support]).scores(problem.X[rows])

    def _unsettled_terms(self) -> Ints:
        fresh, self._settled = self.terms[self._settled :], len(self.terms)
        return np.array(fresh, dtype=np.int64)
