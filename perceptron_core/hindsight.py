"""Averaged and pocket: two better answers to be had from the plain run's own trace."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from perceptron_core import pencil
from perceptron_core.arrays import Floats, Ints, frozen
from perceptron_core.lazy import cached_property
from perceptron_core.models import Hyperplane, Model
from perceptron_core.trace import Trace

MAX_CLEAN_PASSES = 100_000


def mean_after(trace: Trace, checks: int) -> Hyperplane:
    """The mean of (w, b) after each of the first `checks` checks."""
    if checks == 0:
        return Hyperplane(trace.problem.start)
    problem, made = trace.problem, trace.update_checks[trace.update_checks <= checks]
    lifetimes = checks - made + 1  # an update is part of the weights from its own check on
    return cast(Hyperplane, problem.linear_model(*problem.tally(trace.terms[: len(made)], lifetimes), mean_of=checks))


def means(trace: Trace) -> Floats:
    """The mean at every step, as it stands just after that step's update."""
    checks, places = trace.update_checks[:, None], pencil.places(trace.weights)
    # With the point moved, short decimals add up exactly, and only the division rounds.
    scale = 10.0**places if places < math.inf else 1
    weights = np.rint(trace.weights * scale) if places < math.inf else trace.weights
    lifetimes = np.diff(checks, axis=0, prepend=1)
    sums = np.cumsum(weights[:-1] * lifetimes, axis=0) + weights[1:]
    return np.concatenate([trace.weights[:1], sums / (checks * scale)])


def pocket_steps(trace: Trace) -> Ints:
    """For every step, the step so far with the fewest training errors. Only strictly fewer replaces it."""
    errors, _ = trace.history(np.arange(trace.updates + 1))
    is_record = np.append(True, errors[1:] < np.minimum.accumulate(errors)[:-1])
    return np.maximum.accumulate(np.where(is_record, np.arange(len(errors)), 0))


@dataclass(frozen=True, eq=False, repr=False)
class AveragedTrace(Trace):
    @cached_property
    def model(self) -> Model:
        return mean_after(self, self.checks)

    def run_on(self) -> "AveragedTrace":
        """Clean passes pull the mean towards the last weights: add them until it makes no mistake either."""
        if self.stop != "converged":
            return self
        rows = len(self.y)

        def separates(extra: int) -> bool:
            return not len(self.mistakes_of(mean_after(self, self.checks + extra * rows)))

        enough = next((extra for extra in (0, 16, 1024) if separates(extra)), MAX_CLEAN_PASSES + 1)
        needed = bisect_left(range(enough), True, key=separates)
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
