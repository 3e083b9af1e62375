"""The record of a perceptron run: a few read-only columns, from which any check or update is rebuilt alone."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Floats, Ints, augmented, frozen
from perceptron_core.errors import InputError
from perceptron_core.models import Hyperplane, Hyperplanes, Model, is_mistake
from perceptron_core.orders import passes
from perceptron_core.recording import Recording, margins
from perceptron_core.settings import DUAL


@dataclass(frozen=True)
class Update:
    rows: Ints  # the mistake; for `batch`, all of them
    check: int
    epoch: int
    before: Model
    after: Model

    @property
    def row(self) -> int:
        return int(self.rows[0])


@dataclass(frozen=True)
class Check:
    row: int
    epoch: int
    step: int  # the updates made before it
    margin: float
    is_mistake: bool


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Recording):
    terms: Ints  # what the updates added, in order: see `Problem.tally`
    step_terms: Ints  # how many terms each step includes
    cycle_start: int | None  # the step whose state the last one repeats

    @property
    def period(self) -> int | None:
        """The updates in one round of the cycle."""
        return None if self.cycle_start is None else self.updates - self.cycle_start

    @property
    def updated_rows(self) -> Ints:
        """The row of each update; for `batch`, the rows of each in turn."""
        if self.problem.is_multiclass:
            return self.terms[self.step_terms[:-1]] // len(self.problem.classes)
        return self.terms

    @property
    def alpha(self) -> Floats | None:
        return self.alpha_at(self.updates) if self.settings.algorithm in DUAL else None

    def alpha_at(self, step: int) -> Floats:
        """η times each row's mistakes so far."""
        counts = np.bincount(self._terms_at(step), minlength=len(self.y))
        return pencil.total(np.zeros(1), self.settings.eta, np.ones(1), lambda one: counts * one, step)

    @cached_property
    def weights(self) -> Floats:
        """(w, b) at every step. Where the model is a kernel sum there is only b."""
        problem = self.problem
        if problem.is_multiclass:
            rows, slots = np.divmod(self.terms, len(problem.classes))
            signs = np.zeros((self.updates, len(problem.classes)), dtype=np.int64)
            update_of_term = np.repeat(np.arange(self.updates), np.diff(self.step_terms))
            signs[update_of_term, slots] = np.where(slots == self.y[rows], 1, -1)
        distinct, places = np.unique(self.updated_rows, return_inverse=True)
        kept = slice(None) if problem.is_linear else slice(-1, None)

        def running_sums(points: Any) -> Any:
            if problem.is_multiclass:
                changes = signs[:, :, None] * points[places][:, None, :]
            elif len(self.terms) == self.updates:
                changes = (self.y[distinct, None] * points)[places]
            else:
                signed = self.y[distinct, None] * points
                changes = np.array([signed[group].sum(axis=0) for group in np.split(places, self.step_terms[1:-1])])
            return np.concatenate([np.zeros((1, *changes.shape[1:]), dtype=changes.dtype), changes.cumsum(axis=0)])

        start, points = problem.start[..., kept], problem.points(distinct)[:, kept]
        return frozen(pencil.total(start, self.settings.eta, points, running_sums, len(self.terms)))

    def model_at(self, step: int) -> Model:
        problem, terms = self.problem, self._terms_at(step)
        rows, tally = problem.tally(terms)
        if not problem.is_linear:
            return problem.kernel_sum(rows, tally)
        weights = pencil.total(problem.start, self.settings.eta, problem.points(rows), tally.__matmul__, len(terms))
        return Hyperplanes(weights) if problem.is_multiclass else Hyperplane(weights)

    def margins_at(self, steps: Ints, X: Floats, y: Ints) -> Floats:
        if self.problem.is_multiclass:
            return np.stack([margins(Hyperplanes(weights), X, y) for weights in self.weights[steps]], axis=1)
        if self.problem.is_linear:
            return pencil.products(y[:, None] * augmented(X), self.weights[steps])
        support, places = np.unique(self.terms[: steps.max()], return_inverse=True)
        tallies = np.array([np.bincount(places[:step], minlength=len(support)) for step in steps]) * self.y[support]
        return y[:, None] * self.problem.kernel_sum(support, tallies).scores(X)

    def update(self, index: int) -> Update:
        """The update that leads from step `index` to the next."""
        before, after = self.model_at(index), self.model_at(index + 1)
        is_batch = self.settings.algorithm == "batch"
        rows = self.updated_rows[slice(*self.step_terms[index : index + 2]) if is_batch else slice(index, index + 1)]
        check = int(self.update_checks[index]) - 1
        return Update(rows, check, self._epoch_of(check), before, after)

    def check(self, index: int) -> Check:
        """One test of one row, whether or not it led to an update."""
        if not 0 <= index < self.checks:
            raise InputError("no_such_check", check=index + 1, checks=self.checks)
        epoch = self._epoch_of(index)
        place = index - (int(self.epoch_checks[epoch - 1]) if epoch else 0)
        order = self.settings.picks or next(islice(passes(self.settings, len(self.y)), epoch, None))
        row = place if order is None else int(order[place])
        step = int(np.searchsorted(self.update_checks, index, side="right"))
        margin = margins(self.model_at(step), self.X[[row]], self.y[[row]])
        return Check(row, epoch, step, float(margin[0]), bool(is_mistake(margin, self.y[[row]], self.settings.tie)[0]))

    @property
    def _scores_at_once(self) -> int:
        # Each block of steps computes the kernel matrix anew.
        return super()._scores_at_once if self.problem.is_linear else 4_000_000

    def _epoch_of(self, check: int) -> int:
        return int(np.searchsorted(self.epoch_checks, check, side="right"))

    def _terms_at(self, step: int) -> Ints:
        return self.terms[: self.step_terms[self._checked(step)]]
