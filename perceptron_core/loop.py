"""The one loop. It owns order, ties, recording and stopping, and knows a rule only by its margins and its update."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_core.arrays import Ints
from perceptron_core.cycles import CycleWatch
from perceptron_core.errors import InputError
from perceptron_core.orders import passes, random_stream
from perceptron_core.referee import Referee
from perceptron_core.rules import Rule

DEFAULT_MAX_UPDATES = 100_000
_SMALLEST_BLOCK = 24  # a product on fewer rows is no quicker
_LARGEST_BLOCK = 8192
_UPDATE_WORK = 5_000  # what Python adds to an update, in multiplications
_WEIGHT_WORK = 1_000  # each number in `Trace.weights` needs this much of the budget, which bounds its memory


@dataclass(frozen=True)
class Learner:
    """A rule, and how the loop is to drive it."""

    rule: Rule
    # Given a mistake (or all of them) and the slack, makes the update and returns the terms that it added.
    # None where the mistaken row is all that the rule needs, and is itself the one term.
    correct: Callable[[Any, float], list[int]] | None = None
    # Given the updates so far, may offer a rule in the same state that suits a long run better.
    quicker: Callable[[int], Rule | None] | None = None
    all_at_once: bool = False
    check_work: int = 1
    update_work: int = 0


class Log:
    def __init__(self) -> None:
        self.update_checks = array("q")  # checks made, up to and including each update's
        self.update_terms = array("q")  # terms added by then; empty if each update is one term
        self.epoch_checks = array("q")  # checks made by the end of each pass
        self.cycle_start: int | None = None


class _Capped(Exception):
    """A mistake was found, and no update is left for it."""


class Loop:
    def __init__(self, learner: Learner, referee: Referee) -> None:
        problem = referee.problem
        self.learner, self.rule, self.referee = learner, learner.rule, referee
        self.settings = settings = problem.settings
        self.rows = len(problem.y)
        self.log = Log()
        self.checks = self.passes_made = 0
        self.is_random = settings.order in ("shuffle", "random-mistake")
        self.check_work = learner.check_work + (40 if settings.order.startswith("shuffle") or settings.rows else 0)
        self.update_work = learner.update_work + _UPDATE_WORK
        self.pass_work = _UPDATE_WORK * (4 if self.is_random or learner.all_at_once else 2)
        cap = settings.max_updates or (settings.budget if settings.epochs or settings.picks else DEFAULT_MAX_UPDATES)
        stored = problem.start.size if problem.is_linear else 1
        self.cap = max(1, min(cap, settings.budget // max(self.update_work, _WEIGHT_WORK * stored)))
        self.block = 2 * _SMALLEST_BLOCK
        self._look_ahead(min(64, self.cap))

    @property
    def work(self) -> int:
        steps = len(self.log.update_checks) * self.update_work + self.passes_made * self.pass_work
        return steps + self.checks * self.check_work + self.referee.work

    def run(self) -> str:
        """Trains, and says why it stopped."""
        try:
            return self._follow_picks() if self.settings.picks else self._make_passes()
        except _Capped:
            # The run ends at its last update; the checks after it only looked for a clean pass.
            last = self.log.update_checks[-1]
            self.log.epoch_checks = array("q", [*(end for end in self.log.epoch_checks if end < last), last])
            return "limit"

    def _make_passes(self) -> str:
        settings, log, budget = self.settings, self.log, self.settings.budget
        stream = random_stream(settings.seed) if settings.order == "random-mistake" else None
        ends_on_cycle = not (self.is_random or settings.epochs or settings.algorithm == "averaged")
        watch = CycleWatch(self.referee, self.rule) if ends_on_cycle else None
        orders = passes(settings, self.rows)
        while True:
            before = len(log.update_checks)
            if stream or self.learner.all_at_once:
                self._survey(stream)
            else:
                self._sweep(next(orders), restart=settings.order == "restart")
            log.epoch_checks.append(self.checks)
            self.passes_made += 1
            updates = len(log.update_checks)
            if settings.epochs and (updates == before or self.passes_made == settings.epochs):
                # After a clean pass every further one is the same.
                end = self.checks + (settings.epochs - self.passes_made) * self.rows
                log.epoch_checks.extend(range(self.checks + self.rows, end + 1, self.rows))
                return "epochs"
            if updates == before:
                return "converged"
            if watch and (earlier := watch.same_state_as(self.rule, updates, self.slack)) is not None:
                log.cycle_start = earlier
                return "cycle"
            if self.work > budget:
                return "limit"

    def _sweep(self, order: Ints | None, restart: bool) -> None:
        """One pass, row by row in effect: test a block, jump to its first mistake, update, go on from there."""
        count, block, first_check, place = self.rows, self.block, self.checks + 1, 0
        while place < count:
            margins = self.rule.margins(slice(place, place + block) if order is None else order[place : place + block])
            suspect = (margins <= self.threshold).tobytes().find(1)
            if suspect < 0:
                place += block
                block = min(4 * block, _LARGEST_BLOCK)
                continue
            place += suspect
            row = place if order is None else order.item(place)
            if margins.item(suspect) < -self.slack or self._confirm(row):
                self._update(row, first_check + place)
                if restart:
                    count = place + 1
            place += 1
            block = (block >> 1) + suspect + _SMALLEST_BLOCK // 2
        self.checks += count
        self.block = block

    def _survey(self, stream: np.random.RandomState | None) -> None:
        """Tests every row, then updates on one mistake drawn at random, or on them all."""
        mistakes = self._all_mistakes()
        self.checks += self.rows
        if len(mistakes):
            self._update(mistakes.item(stream.randint(len(mistakes))) if stream else mistakes, self.checks)

    def _follow_picks(self) -> str:
        for update, row in enumerate(self.settings.picks, start=1):
            margin = self.rule.margins(slice(row, row + 1)).item()
            if margin > self.slack or (margin >= -self.slack and not self._confirm(row)):
                raise InputError("pick_is_no_mistake", row=row + 1, update=update)
            self._update(row, update)
        self.log.epoch_checks.append(len(self.settings.picks))
        return "picks" if len(self._all_mistakes()) else "converged"

    def _all_mistakes(self) -> Ints:
        margins = self.rule.margins(slice(None))
        wrong = margins <= self.threshold
        suspects = wrong.nonzero()[0]
        if np.count_nonzero(margins < -self.slack) == len(suspects):
            return suspects
        doubtful = suspects[margins[suspects] >= -self.slack]
        wrong[doubtful] = self.referee.mistakes(doubtful, self.slack)
        return wrong.nonzero()[0]

    def _confirm(self, row: int) -> bool:
        if self.referee.work > self.settings.budget and self.log.update_checks:
            raise _Capped
        return bool(self.referee.mistakes(np.array([row]), self.slack)[0])

    def _update(self, mistake: Any, check: int) -> None:
        checks = self.log.update_checks
        if len(checks) >= self.horizon:
            if len(checks) >= self.cap:
                raise _Capped
            self._look_ahead(min(2 * self.horizon, self.cap))
        checks.append(check)
        if self.learner.correct is None:
            self.rule.update(mistake)
            self.referee.terms.append(mistake)
        else:
            self.referee.terms.extend(self.learner.correct(mistake, self.slack))
            self.log.update_terms.append(len(self.referee.terms))

    def _look_ahead(self, horizon: int) -> None:
        """Prepares for the updates up to this many."""
        self.horizon, self.slack = horizon, self.referee.slack(horizon)
        self.threshold = np.array(self.slack)  # NumPy compares with this sooner than with a float
        if self.learner.quicker and self.rule is self.learner.rule:
            self.rule = self.learner.quicker(horizon) or self.rule
