"""The one loop. It owns order, ties, recording and stopping, and knows a rule only by its margins and its update."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from perceptron_core.arrays import Ints
from perceptron_core.cycles import CycleWatch
from perceptron_core.errors import InputError
from perceptron_core.orders import passes, random_stream
from perceptron_core.referee import Referee
from perceptron_core.rules import Rule

DEFAULT_MAX_UPDATES = 100_000
_SMALLEST_BLOCK = 48  # a product on fewer rows is no quicker
_LARGEST_BLOCK = 8192


@dataclass(frozen=True)
class Learner:
    """A rule, and how the loop is to drive it."""

    rule: Rule
    # Given a mistake (or all of them) and the slack, makes the update and returns the terms that it added.
    # None where the mistaken row is all that the rule needs, and is itself the one term.
    correct: Callable[[Ints | int, float], list[int]] | None = None
    all_at_once: bool = False
    ends_on_cycle: bool = True
    check_work: int = 1
    update_work: int = 0


@dataclass
class Log:
    update_checks: list[int] = field(default_factory=list)  # checks made, up to and including each update's
    update_terms: list[int] = field(default_factory=list)  # terms added by then; empty if each update is one term
    epoch_checks: list[int] = field(default_factory=list)  # checks made by the end of each pass
    cycle_start: int | None = None


class _Capped(Exception):
    """A mistake was found, and no update is left for it."""


class Loop:
    def __init__(self, learner: Learner, referee: Referee) -> None:
        self.learner, self.rule, self.referee = learner, learner.rule, referee
        self.settings = settings = referee.problem.settings
        self.rows = len(referee.problem.y)
        self.log = Log()
        self.checks = 0
        self.budget = settings.max_work * 1_000_000
        self.update_work = learner.update_work + 5_000
        cap = settings.max_updates or (self.budget if settings.epochs or settings.picks else DEFAULT_MAX_UPDATES)
        self.cap = max(1, min(cap, self.budget // self.update_work))
        self.horizon = 0  # the slack holds until this many updates
        self.slack = referee.slack(0)
        self.block = _SMALLEST_BLOCK

    def run(self) -> str:
        """Trains, and says why it stopped."""
        try:
            return self._follow_picks() if self.settings.picks else self._make_passes()
        except _Capped:
            # The run ends at its last update; the checks after it only looked for a clean pass.
            last = self.log.update_checks[-1]
            self.log.epoch_checks[:] = [*(end for end in self.log.epoch_checks if end < last), last]
            return "limit"

    def _make_passes(self) -> str:
        settings, log = self.settings, self.log
        stream = random_stream(settings.seed) if settings.order == "random-mistake" else None
        is_fixed = settings.order not in ("shuffle", "random-mistake")
        watch = CycleWatch(self.referee) if is_fixed and self.learner.ends_on_cycle and not settings.epochs else None
        orders = passes(settings, self.rows)
        while True:
            before = len(log.update_checks)
            if stream or self.learner.all_at_once:
                self._survey(stream)
            else:
                self._sweep(next(orders), restart=settings.order == "restart")
            log.epoch_checks.append(self.checks)
            updates = len(log.update_checks)
            if settings.epochs and (updates == before or len(log.epoch_checks) == settings.epochs):
                # After a clean pass every further one is the same.
                remaining = settings.epochs - len(log.epoch_checks)
                log.epoch_checks += range(self.checks + self.rows, self.checks + remaining * self.rows + 1, self.rows)
                return "epochs"
            if updates == before:
                return "converged"
            if watch and (earlier := watch.same_state_as(updates)) is not None:
                log.cycle_start = earlier
                return "cycle"
            if self.checks * self.learner.check_work + updates * self.update_work + self.referee.work > self.budget:
                return "limit"

    def _sweep(self, order: Ints | None, restart: bool) -> None:
        """One pass, row by row in effect: test a block, jump to its first mistake, update, go on from there."""
        margins_of, count, block = self.rule.margins, self.rows, self.block
        first_check = self.checks + 1
        place = 0
        while place < count:
            margins = margins_of(slice(place, place + block) if order is None else order[place : place + block])
            suspect = (margins <= self.slack).tobytes().find(1)
            if suspect < 0:
                place += block
                block = min(4 * block, _LARGEST_BLOCK)
                continue
            place += suspect
            row = place if order is None else order.item(place)
            if margins.item(suspect) < -self.slack or self._confirm(row, margins.item(suspect)):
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
            if margin > self.slack or (margin >= -self.slack and not self._confirm(row, margin)):
                raise InputError("pick_is_no_mistake", row=row + 1, update=update)
            self._update(row, update)
        self.log.epoch_checks.append(len(self.settings.picks))
        return "picks" if len(self._all_mistakes()) else "converged"

    def _all_mistakes(self) -> Ints:
        margins = self.rule.margins(slice(None))
        wrong = margins <= self.slack
        doubtful = np.flatnonzero(wrong & (margins >= -self.slack))
        if len(doubtful):
            wrong[doubtful] = self.referee.mistakes(doubtful, margins[doubtful], self.slack)
        return np.flatnonzero(wrong)

    def _confirm(self, row: int, margin: float) -> bool:
        if self.referee.work > self.budget and self.log.update_checks:
            raise _Capped
        return bool(self.referee.mistakes(np.array([row]), np.array([margin]), self.slack)[0])

    def _update(self, mistake: Ints | int, check: int) -> None:
        checks = self.log.update_checks
        if len(checks) >= self.horizon:
            if len(checks) >= self.cap:
                raise _Capped
            self.horizon = min(2 * self.horizon + 64, self.cap)
            self.slack = self.referee.slack(self.horizon)
        checks.append(check)
        if self.learner.correct is None:
            self.rule.update(mistake)
            self.referee.terms.append(mistake)  # type: ignore[arg-type]
        else:
            self.referee.terms += self.learner.correct(mistake, self.slack)
            self.log.update_terms.append(len(self.referee.terms))
