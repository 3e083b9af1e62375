"""The record of a perceptron run: a few read-only columns, from which any check or update is rebuilt alone."""

from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Floats, Ints, augmented, frozen
from perceptron_core.errors import InputError
from perceptron_core.lazy import cached_property
from perceptron_core.models import KernelSum, Model, is_mistake, leads
from perceptron_core.orders import passes
from perceptron_core.recording import Recording, margins
from perceptron_core.settings import DUAL

_KERNEL_STEPS = 128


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
    hard_calls: int = 0  # checks that floats could not settle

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
        return pencil.total(np.zeros(1), self.settings.eta, np.ones(1), lambda one: counts * one, step)[0]

    @property
    def weights(self) -> Floats:
        """(w, b) at every step. Where the model is a kernel sum there is only b."""
        return self._weights[0]

    @property
    def scoring_work(self) -> int:
        problem = self.problem
        if problem.is_linear:
            return problem.start.size + (60 * len(problem.classes) if problem.is_multiclass else 15)
        return 15 + len(self._support[0]) * (3 * int(self.X.shape[1]) + 20)

    def model_at(self, step: int) -> Model:
        problem = self.problem
        rows, tally = problem.tally(self._terms_at(step))
        return problem.linear_model(rows, tally) if problem.is_linear else problem.kernel_sum(rows, tally)

    def margins_at(self, steps: Ints, X: Floats, y: Ints) -> Floats:
        if not self.problem.is_linear:
            return y[:, None] * self._kernel_sums(steps).scores(X)
        (weights, term_error), rounding = self._weights, None
        if term_error is not None:
            error = np.outer(self.step_terms[steps], term_error)
            rounding = pencil.Rounding(error, lambda among: self._exact_weights(steps[among]))
        if self.problem.is_multiclass:
            return pencil.products(augmented(X), weights[steps], rounding, leads)[np.arange(len(y)), :, y]
        return pencil.products(y[:, None] * augmented(X), weights[steps], rounding)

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
        skipped = epoch if self.settings.order == "shuffle" else 0
        order = next(islice(passes(self.settings, len(self.y)), skipped, None))
        row = self.settings.picks[place] if self.settings.picks else place if order is None else int(order[place])
        step = int(np.searchsorted(self.update_checks, index, side="right"))
        margin = margins(self.model_at(step), self.X[[row]], self.y[[row]])
        return Check(row, epoch, step, float(margin[0]), bool(is_mistake(margin, self.y[[row]], self.settings.tie)[0]))

    @cached_property
    def _support(self) -> tuple[Ints, Ints]:
        """The rows that were ever updated on, and each of `updated_rows` as a place among them."""
        is_used = np.bincount(self.updated_rows) > 0
        return is_used.nonzero()[0], (is_used.cumsum() - 1)[self.updated_rows]

    @cached_property
    def _weights(self) -> tuple[Floats, Floats | None]:
        """The weights, and unless they are exact a bound on the error that a term adds to each column."""
        problem, eta, terms = self.problem, self.settings.eta, len(self.terms)
        kept = slice(None) if problem.is_linear else slice(-1, None)
        points = problem.points(self._support[0])[:, kept]
        weights, is_exact = pencil.total(problem.start[..., kept], eta, points, self._running_sums, terms)
        if is_exact:
            return frozen(weights), None
        vectors = weights.reshape(-1, weights.shape[-1])
        widest_update = eta * np.diff(self.step_terms).max(initial=0) * np.abs(points).max(axis=0, initial=0)
        size = 2 * np.maximum(vectors.max(axis=0), -vectors.min(axis=0)) + widest_update
        return frozen(weights), 2 * pencil.EPSILON * size + pencil.UNDERFLOW

    def _running_sums(self, points: Any) -> Any:
        """The sum of the terms at each step, given the x̂ of the support as floats or as Decimals."""
        problem, (support, places) = self.problem, self._support
        sums = np.zeros((self.updates + 1, *problem.start.shape[:-1], points.shape[1]), dtype=points.dtype)
        if problem.is_multiclass:
            rows, slots = np.divmod(self.terms, len(problem.classes))
            updates = np.repeat(np.arange(self.updates), np.diff(self.step_terms))
            sums[updates + 1, slots] = np.where(slots == self.y[rows], 1, -1)[:, None] * points[places[updates]]
        elif len(self.terms) == self.updates:
            sums[1:] = (self.y[support, None] * points)[places]
        else:
            signed = self.y[support, None] * points
            for step, (first, last) in enumerate(pairwise(self.step_terms), start=1):
                sums[step] = signed[places[first:last]].sum(axis=0)
        return np.cumsum(sums, axis=0, out=sums)

    def _exact_weights(self, steps: Ints) -> pencil.Exact:
        problem, (ends, among) = self.problem, np.unique(self.step_terms[steps], return_inverse=True)
        changes = [problem.exact_sum(*problem.tally(self.terms[first:last])) for first, last in pairwise([0, *ends])]
        return problem.exact_weights(np.cumsum(changes, axis=0))[among]

    def _kernel_sums(self, steps: Ints) -> KernelSum:
        (support, places), (ends, among) = self._support, np.unique(steps, return_inverse=True)
        counts = [np.bincount(places[first:last], minlength=len(support)) for first, last in pairwise([0, *ends])]
        return self.problem.kernel_sum(support, np.cumsum(counts, axis=0)[among] * self.y[support])

    @property
    def _step_work(self) -> int:
        problem, rows, support = self.problem, len(self.y), len(self._support[0])
        # About the same share of rows will need Decimals as did in the run.
        decimals = problem.start.size * (3 if problem.is_linear else support * (self.settings.kernel == "poly"))
        exact_work = pencil.DECIMAL_WORK * decimals * rows * self.hard_calls // self.checks
        if problem.is_linear:
            return super()._step_work + exact_work
        # The steps of a block share one kernel matrix, and each multiplies it by a tally.
        return 5_000 + rows * (30 + support // 2 + self.scoring_work // _KERNEL_STEPS) + exact_work

    def _steps_at_once(self, scores_per_step: int) -> int:
        return super()._steps_at_once(scores_per_step) if self.problem.is_linear else _KERNEL_STEPS

    def _epoch_of(self, check: int) -> int:
        return int(np.searchsorted(self.epoch_checks, check, side="right"))

    def _terms_at(self, step: int) -> Ints:
        return self.terms[: self.step_terms[self._checked(step)]]
