"""Checking a whole table: the verdict, the convention under which it would be right, and both in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from perceptron_core import Settings
from perceptron_core.problem import Problem
from perceptron_core.settings import OPTIONS
from perceptron_lab.language import Words
from perceptron_lab.practice.exercise import ORDERS
from perceptron_lab.practice.marking import Verdict, mark, varied
from perceptron_lab.practice.values import Line, written
from perceptron_lab.practice.working import correction, diagnosis, hint


@dataclass(frozen=True)
class Homework:
    problem: Problem
    verdict: Verdict
    right_under: Settings | None  # other settings, which make a wrong table wholly right

    @property
    def changes(self) -> dict[str, Any]:
        """The options in which the other convention differs."""
        given = vars(self.problem.settings)
        other = vars(self.right_under) if self.right_under else given
        return {name: other[name] for name in ("order", "tie", "no_bias", "eta") if other[name] != given[name]}

    def headline(self, words: Words) -> str:
        verdict = self.verdict
        if not verdict.slips:
            return words(
                f"practice.check.{'right_so_far' if verdict.is_endless else 'right'}", count=verdict.right_steps
            )
        slip, line = words(f"slip.{verdict.slips[0]}.name"), verdict.line.place if verdict.line else 0
        return words(
            f"practice.check.wrong{'_on_line' if line else ''}", step=verdict.first_wrong_step, slip=slip, line=line
        )

    def reason(self, words: Words) -> list[str]:
        """Sentences that say why the first wrong step is wrong."""
        if not self.verdict.slips:
            return []
        others = [words(f"slip.{slip}.name") for slip in self.verdict.slips[1:]]
        return [diagnosis(self.verdict, words), *([words("practice.check.also", slips=others)] if others else [])]

    def convention(self, words: Words) -> str | None:
        if self.right_under is None:
            return None
        keys = [name if name == "eta" else f"{name}.{value}".lower() for name, value in self.changes.items()]
        phrases = [words(f"practice.other.{key}", eta=written(self.right_under.eta)) for key in keys]
        sentence = words("practice.check.right_under", changes=words("practice.check.separator").join(phrases))
        course = self.right_under.convention if self.changes.keys() & {"order", "tie"} else None
        return words(f"practice.course.{course}", sentence=sentence) if course else sentence

    def as_json(self, words: Words) -> dict[str, Any]:
        verdict, is_wrong = self.verdict, bool(self.verdict.slips)
        sentences = [self.headline(words), *self.reason(words), self.convention(words)]
        return {
            "first_wrong_step": verdict.first_wrong_step,
            "reason": words("practice.sentence_gap").join(filter(None, sentences)),
            "slip": verdict.slips[0] if is_wrong else None,
            "possible_slips": list(verdict.slips),
            "right_steps": verdict.right_steps,
            "hint": hint(verdict, words) if is_wrong else None,
            "worked_step": correction(verdict, words) if is_wrong else None,
            "right_under": self.right_under and {"convention": self.right_under.convention, "options": self.changes},
        }


def check_homework(problem: Problem, lines: Sequence[Line]) -> Homework:
    problem = _in_form_of(problem, lines)
    verdict = mark(problem, lines)
    others = _other_conventions(problem) if verdict.slips and lines else ()
    return Homework(problem, verdict, next((other.settings for other in others if not mark(other, lines).slips), None))


def _in_form_of(problem: Problem, lines: Sequence[Line]) -> Problem:
    """From w = 0 the primal and the dual make the same updates, so the table's columns choose between them."""
    letters = {name[0] for line in lines for name in line.values} - {"b"}
    swap = {("primal", "α"): "dual", ("dual", "w"): "primal"}.get((problem.settings.algorithm, "".join(letters)))
    return varied(problem, algorithm=swap) if swap and not any(problem.settings.w0) else problem


def _other_conventions(problem: Problem) -> Iterator[Problem]:
    """The nearest first. Raschka's rule, η(y − ŷ)x, comes last: it is ours with η doubled."""
    given = problem.settings
    orders = dict.fromkeys([given.order, *ORDERS])
    ties = dict.fromkeys([given.tie, *OPTIONS["tie"].choices])
    own = (given.order, given.tie, given.no_bias)
    choices = sorted(
        product(orders, ties, (given.no_bias, not given.no_bias)),
        key=lambda choice: sum(new != old for new, old in zip(choice, own, strict=True)),
    )
    for order, tie, no_bias in choices[1:]:
        yield varied(problem, order=order, tie=tie, no_bias=no_bias, picks=())
    yield varied(problem, order="cyclic", tie="positive", eta=min(2 * given.eta, OPTIONS["eta"].high), picks=())
