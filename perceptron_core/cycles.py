"""Noticing that a run is back where it has been."""

import sys
from bisect import bisect_left

import numpy as np

from perceptron_core import pencil
from perceptron_core.lazy import cached_property
from perceptron_core.orders import random_stream
from perceptron_core.referee import Referee
from perceptron_core.rules import Rule

_PRIME = sys.hash_info.modulus  # Python hashes a Decimal to its remainder modulo this
_PROBE_ROWS = 8
_PROBE_WEIGHTS = np.sqrt(np.arange(_PROBE_ROWS) + np.pi) / 32  # they add up to less than 1
_MOST_PROBES = 4096


class CycleWatch:
    """Compares the states at the ends of passes, in three stages that are each dearer and surer than the last.

    Equal states give the first few rows equal margins, to within the slack. Once two such probes are that close, each
    state gets a fingerprint that no rounding touches. When two fingerprints match, the referee checks the sum itself.
    """

    def __init__(self, referee: Referee, rule: Rule) -> None:
        self.referee, self.problem = referee, referee.problem
        self._weights = _PROBE_WEIGHTS[: len(self.problem.y)]
        self._probes: list[float] | None = [self._probe(rule)]
        self._waiting = [(0, 0)]  # the states without a fingerprint, as (terms, updates)
        self._seen: dict[int, tuple[int, int]] = {}
        self._term_prints: dict[int, int] = {}
        self._print = self._counted = 0

    def same_state_as(self, rule: Rule, updates: int, slack: float) -> int | None:
        """Called between passes: the number of updates after which the state was the present one, if it was."""
        self._waiting.append((len(self.referee.terms), updates))
        if self._is_plainly_new(rule, slack):
            return None
        for state in self._waiting:
            earlier = self._seen.setdefault(self._fingerprint(state[0]), state)
        self._waiting.clear()
        return earlier[1] if earlier[1] < updates and self.referee.cancel_out(earlier[0]) else None

    def _probe(self, rule: Rule) -> float:
        return float(rule.margins(slice(_PROBE_ROWS)).dot(self._weights))

    def _is_plainly_new(self, rule: Rule, slack: float) -> bool:
        if (probes := self._probes) is None:
            return False
        probe = self._probe(rule)
        place = bisect_left(probes, probe - 4 * slack)
        if len(probes) > _MOST_PROBES or (place < len(probes) and probes[place] <= probe + 4 * slack):
            self._probes = None
            return False
        probes.insert(place, probe)
        return True

    def _fingerprint(self, terms: int) -> int:
        """The score that the first terms would give to one arbitrary point, modulo a prime."""
        for term in self.referee.terms[self._counted : terms]:
            if term not in self._term_prints:
                self._term_prints[term] = self._term_print(term)
            self._print += self._term_prints[term]
        self._counted = terms
        return self._print % _PRIME

    def _term_print(self, term: int) -> int:
        problem, kernel = self.problem, self.problem.settings.kernel_function
        row, slot = divmod(term, len(problem.classes)) if problem.is_multiclass else (term, 0)
        self.referee.work += 2 * pencil.DECIMAL_WORK * (problem.X.shape[1] + 2)
        one, *point = self._arbitrary_point
        value = sum(_remainder(x) * z for x, z in zip(problem.X[row].tolist(), point, strict=True))
        if kernel.name == "poly":
            value = (value + _remainder(kernel.coef0)) ** kernel.degree
        elif kernel.name == "rbf":  # distinct points are independent there, as they are under a very high power
            value = pow(value + one, 65_537, _PRIME)
        is_added = problem.y[row] == (slot if problem.is_multiclass else 1)
        value += 0 if problem.settings.no_bias else one
        return (value if is_added else -value) * pow(one + 1, slot, _PRIME) % _PRIME

    @cached_property
    def _arbitrary_point(self) -> list[int]:
        point: list[int] = random_stream(0).randint(2**62, size=self.problem.X.shape[1] + 1, dtype=np.int64).tolist()
        return point


def _remainder(value: float) -> int:
    return hash(pencil.decimal(abs(value))) * (-1 if value < 0 else 1)
