"""`train`: from data and options to a trace."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_core.arrays import as_classes, as_signs, as_table, frozen
from perceptron_core.descent import descend
from perceptron_core.errors import InputError
from perceptron_core.hindsight import AveragedTrace, PocketTrace
from perceptron_core.loop import Learner, Loop
from perceptron_core.problem import Problem
from perceptron_core.recording import Recording
from perceptron_core.referee import Referee
from perceptron_core.rules import Augmented, Batch, Dual, Multiclass, Primal, Rule
from perceptron_core.settings import GRADIENT, Settings
from perceptron_core.trace import Trace

_TERM_WORK = 2_000  # more than a term's time, so that the work cap bounds the trace's memory too


def train(X: ArrayLike, y: ArrayLike, *, positive: object = None, **options: Any) -> Any:
    """Runs a learner and records every step. The options are the fields of `Settings`, and `convention`.

    >>> trace = train([[3, 3], [4, 3], [1, 1]], [1, 1, -1], convention="li-hang")
    >>> trace.updated_rows.tolist(), trace.w.tolist(), trace.b
    ([0, 2, 2, 2, 0, 2, 2], [1.0, 1.0], -3.0)
    """
    return run(pose(X, y, Settings.of(**options), positive))


def pose(X: ArrayLike, y: ArrayLike, settings: Settings, positive: object = None) -> Problem:
    points = as_table(X)
    if settings.algorithm != "multiclass":
        return Problem(points, *as_signs(y, len(points), positive), settings)
    if positive is not None:
        raise InputError("unused_by_algorithm", option="positive", algorithm=settings.algorithm)
    return Problem(points, *as_classes(y, len(points)), settings)


def run(problem: Problem) -> Recording:
    return descend(problem) if problem.settings.algorithm in GRADIENT else run_perceptron(problem)


def run_perceptron(problem: Problem) -> Trace:
    make_learner, kind = _PERCEPTRONS[problem.settings.algorithm]
    referee = Referee(problem)
    referee.slack(1)  # refuses numbers that would overflow, before a rule multiplies them
    loop = Loop(make_learner(problem, referee), referee)
    stop, log = loop.run(), loop.log
    update_checks, epoch_checks, terms = (
        frozen(np.array(column, dtype=np.int64)) for column in (log.update_checks, log.epoch_checks, referee.terms)
    )
    step_terms = frozen(np.append(0, log.update_terms) if log.update_terms else np.arange(len(terms) + 1))
    trace = kind(
        problem,
        stop,
        update_checks,
        epoch_checks,
        terms,
        step_terms,
        log.cycle_start,
        referee.hard_calls,
        work=loop.work,
    )
    return trace.run_on() if isinstance(trace, AveragedTrace) else trace


def _primal(problem: Problem, referee: Referee) -> Learner:
    settings, width = problem.settings, problem.start.size
    recount = len(problem.y) * (width + 15) if settings.algorithm == "pocket" else 0
    rule = Primal(problem.X, problem.y, settings.eta, problem.start, not settings.no_bias)

    def quicker(updates: int) -> Rule | None:
        if updates * 500 < problem.X.size:  # too few so far to repay a copy of the data
            return None
        return Augmented(problem.points(), problem.y, settings.eta, np.append(rule.w, rule.b))

    return Learner(rule, quicker=quicker, check_work=width + 2, update_work=4 * width + recount)


def _dual(problem: Problem, referee: Referee) -> Learner:
    settings, X = problem.settings, problem.X
    rule = Dual(settings.kernel_function.gram_rows(X), problem.y, settings.eta, settings.b0, not settings.no_bias)
    return Learner(rule, check_work=3, update_work=3_000 + len(X) * (2 * X.shape[1] + 8))


def _batch(problem: Problem, referee: Referee) -> Learner:
    rule = Batch(problem.points(), problem.y, problem.settings.eta, problem.start)

    def correct(mistakes: Any, slack: float) -> Any:
        rule.update(mistakes)
        referee.work += len(mistakes) * (_TERM_WORK + 10 * problem.start.size)
        return mistakes.tolist()

    return Learner(rule, correct, all_at_once=True, check_work=problem.start.size + 2, update_work=20_000)


def _multiclass(problem: Problem, referee: Referee) -> Learner:
    rule = Multiclass(problem.points(), problem.y, problem.settings.eta, problem.start)

    def correct(row: Any, slack: float) -> list[int]:
        rivals = referee.rivals(row, rule.W @ rule.x[row], slack)
        rule.update((row, rivals))
        return [row * len(rule.W) + moved for moved in (problem.y.item(row), *rivals)]

    return Learner(rule, correct, check_work=100 + 2 * problem.start.size, update_work=60_000 + 2_000 * len(rule.W))


_PERCEPTRONS = {
    "primal": (_primal, Trace),
    "dual": (_dual, Trace),
    "kernel": (_dual, Trace),
    "averaged": (_primal, AveragedTrace),
    "pocket": (_primal, PocketTrace),
    "batch": (_batch, Trace),
    "multiclass": (_multiclass, Trace),
}
