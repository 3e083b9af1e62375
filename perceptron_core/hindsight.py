"""Averaged and pocket: two better answers to be had from the plain run's own trace."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Floats, Ints, frozen
from perceptron_core.models import Hyperplane, Model
from perceptron_core.trace import Trace

MAX_CLEAN_PASSES = 100_000


def mean_after(trace: Trace, checks: int) -> Hyperplane:
    """The mean of (w, b) after each of the first `checks` checks."""
    if checks == 0:
        return Hyperplane(trace.problem.start)
    problem, made = trace.problem, trace.update_checks[trace.update_checks <= checks]
    lifetimes = checks - made + 1  # an update is part of the weights from its own check on
    rows, tally = problem.tally(trace.terms[: len(made)], lifetimes)
    with pencil.lossless():
        start = pencil.floats(pencil.decimals(problem.start) * Decimal(checks))
    total = pencil.total(start, trace.settings.eta, problem.points(rows), tally.__matmul__, int(lifetimes.sum()))
    return Hyperplane(total, checks)


def means(trace: Trace) -> Floats:
    """The mean at every step, as it stands just after that step's update."""
    checks = trace.update_checks[:, None]
    lifetimes = np.diff(checks, axis=0, prepend=1)
    sums = np.cumsum(trace.weights[:-1] * lifetimes, axis=0) + trace.weights[1:]
    return np.concatenate([trace.weights[:1], sums / checks])


def pocket_steps(trace: Trace) -> Ints:
    """For every step, the step so far with the fewest training errors. Only strictly fewer replaces it."""
    errors, _ = trace.history()
    is_record = np.append(True, errors[1:] < np.minimum.accumulate(errors)[:-1])
    return np.maximum.accumulate(np.where(is_record, np.arange(len(errors)), 0))


@dataclass(frozen=True, eq=False, repr=False)
class AveragedTrace(Trace):
    @cached_property
    def model(self) -> Model:
        return mean_after(self, self.checks)

    def run_on(self) -> "AveragedTrace":
        """After convergence, clean passes pull the mean towards the last weights: add them until it makes no mistake."""
        if self.stop != "converged":
            return self
        rows = len(self.y)

        def separates(extra: int) -> bool:
            return not len(self.mistakes_of(mean_after(self, self.checks + extra * rows)))

        if separates(0):
            return self
        needed = bisect_left(range(MAX_CLEAN_PASSES + 1), True, key=separates)
        added = self.checks + rows * np.arange(1, min(needed, MAX_CLEAN_PASSES) + 1)
        stop = "converged" if needed <= MAX_CLEAN_PASSES else "limit"
        return replace(self, stop=stop, epoch_checks=frozen(np.append(self.epoch_checks, added)))


@dataclass(frozen=True, eq=False, repr=False)
class PocketTrace(Trace):
    @cached_property
    def pocket_steps(self) -> Ints:
        return frozen(pocket_steps(self))

    @cached_property
    def model(self) -> Model:
        return self.model_at(int(self.pocket_steps[-1]))
