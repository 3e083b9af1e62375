"""The one marking routine. The page and `perceptron-lab check` call `mark`; a worksheet's key is `lines_of`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from perceptron_core import InputError, Settings, Trace
from perceptron_core.problem import Problem
from perceptron_core.training import run_perceptron
from perceptron_lab.practice.slips import changes_nothing, row_slips, stopping_slips, value_slips
from perceptron_lab.practice.values import Line, columns, state_at

MARKED_ALGORITHMS = ("primal", "dual", "kernel", "averaged", "pocket")
ANY_MISTAKE = "random-mistake"


@dataclass(frozen=True)
class Verdict:
    trace: Trace  # the right run: the student's right steps, and the next one if there is any
    right_steps: int
    slips: Sequence[str] = ()  # all that explain the first wrong step, the likeliest first
    line: Line | None = None  # the wrong one; None where a line is missing
    is_endless: bool = False  # the run does not converge, so a table may stop anywhere

    @property
    def first_wrong_step(self) -> int | None:
        return self.right_steps + 1 if self.slips else None


def mark(problem: Problem, lines: Sequence[Line], *, finished: bool = True) -> Verdict:
    """Compares lines with the trace. Unless `finished`, more may follow. A line with no values is judged by its row."""
    if problem.settings.algorithm not in MARKED_ALGORITHMS:
        raise InputError("practice_algorithm", algorithm=problem.settings.algorithm, choices=MARKED_ALGORITHMS)
    trace = _follow(problem, [line.row for line in lines if line.row is not None])
    lists_checks = _lists_checks(trace, lines)
    step = 0
    for line in lines:
        if line.row is None:
            if not changes_nothing(trace, step, line):
                return Verdict(trace, step, ["went_on" if step else "wrong_start"], line)
        elif not (lists_checks and _is_clean_check(trace, step, line)):
            if slips := _slips(trace, step, line):
                return Verdict(trace, step, slips, line)
            step += 1
    if not finished or step == trace.updates:
        return Verdict(trace, step)
    if _is_endless(problem):
        return Verdict(trace, step, is_endless=True)
    return Verdict(trace, step, stopping_slips(trace, step))


def lines_of(trace: Trace) -> list[Line]:
    """A run as the table that a student should hand in."""
    wanted = columns(trace.problem)
    return [Line(row, state_at(trace, step, wanted)) for step, row in enumerate(trace.updated_rows.tolist(), start=1)]


def varied(problem: Problem, **options: Any) -> Problem:
    """The same data under changed options, less those that then have no effect."""
    return replace(problem, settings=Settings.keeping_what_applies(vars(problem.settings) | options))


def _slips(trace: Trace, step: int, line: Line) -> list[str]:
    if step == trace.updates:
        return ["went_on"] if len(trace.mistakes_of(trace.model_at(step))) else ["updated_correct", "went_on"]
    if line.row != trace.updated_rows[step]:
        return row_slips(trace, step, line)
    return value_slips(trace, step, line.values)


def _follow(problem: Problem, rows: list[int]) -> Trace:
    """The run that these rows are to be compared with, up to one update past them."""
    settings = problem.settings
    if settings.algorithm in ("averaged", "pocket"):  # their steps are the primal's
        problem = varied(problem, algorithm="primal")
    cap = min(len(rows) + 1, settings.max_updates or len(rows) + 1)
    if settings.order != ANY_MISTAKE:
        # A set number of passes carries the run through a cycle, as a student's table may go.
        return run_perceptron(varied(problem, max_updates=cap, epochs=settings.epochs or cap + 1))
    picks = rows[:cap]
    try:
        trace = _picking(problem, picks)
    except InputError as error:
        if error.code != "pick_is_no_mistake":
            raise
        picks = picks[: cast(int, error.values["update"]) - 1]
        trace = _picking(problem, picks)
    left = trace.mistakes_of(trace.model_at(len(picks))).tolist()
    return _picking(problem, [*picks, left[0]]) if left and len(picks) < cap else trace


def _picking(problem: Problem, picks: list[int]) -> Trace:
    return run_perceptron(varied(problem, order="restart", picks=tuple(picks), max_updates=len(picks) or 1))


def _is_endless(problem: Problem) -> bool:
    stop = run_perceptron(problem).stop
    return stop == "cycle" or (stop == "limit" and not problem.settings.max_updates)


def _lists_checks(trace: Trace, lines: Sequence[Line]) -> bool:
    """Whether the table has a line for every check: up to its first line that changes nothing, it is the trace's."""
    with_rows = [line for line in lines if line.row is not None]
    for index, line in enumerate(with_rows[: trace.checks]):
        check = trace.check(index)
        if line.row != check.row:
            return False
        if not check.is_mistake:
            return bool(line.values) and changes_nothing(trace, check.step, line)
    return False


def _is_clean_check(trace: Trace, step: int, line: Line) -> bool:
    return line.row not in trace.mistakes_of(trace.model_at(step)) and changes_nothing(trace, step, line)
