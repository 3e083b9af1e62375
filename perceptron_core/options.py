"""A named value with a default and a range. Widgets, links and command-line options are all made from these."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np

from perceptron_core.errors import InputError

Kind = Literal["choice", "flag", "integer", "number", "numbers", "rows"]


@dataclass(frozen=True)
class Option:
    kind: Kind
    default: Any = None
    choices: tuple[str, ...] = ()
    low: float = -1e300
    high: float = 1e300

    def checked(self, name: str, value: Any) -> Any:
        """The value in its one canonical form. None stands for the default."""
        if value is None:
            return self.default
        if self.kind == "choice":
            if not isinstance(value, str) or value not in self.choices:
                raise InputError("option_not_a_choice", option=name, value=value, choices=self.choices)
            return value
        if self.kind == "flag":
            if not isinstance(value, int | np.bool_) or value not in (True, False):
                raise InputError("option_not_a_choice", option=name, value=value, choices=("true", "false"))
            return bool(value)
        if self.kind in ("numbers", "rows"):
            return tuple(self._number(name, item) for item in _flat(value))
        return self._number(name, value)

    def _number(self, name: str, value: Any) -> float:
        whole = self.kind in ("integer", "rows")
        number: Any = float(value) if isinstance(value, Decimal | np.floating) else value
        is_real = isinstance(number, Real)
        if not is_real or number != number or abs(number) == math.inf:
            raise InputError("option_not_a_number", option=name, value=value)
        if whole and number != int(number):
            raise InputError("option_not_whole", option=name, value=number)
        if self.kind == "rows" and not 0 <= number <= 1e9:
            raise InputError("row_numbers_start_at_one", option=name, row=number + 1)
        if not self.low <= number <= self.high:
            raise InputError("option_out_of_range", option=name, value=number, low=self.low, high=self.high)
        return int(number) if whole else float(number) + 0.0


def _flat(value: Any) -> Iterator[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, Iterable) and not isinstance(value, str):
        for item in value:
            yield from _flat(item)
    else:
        yield value


def choice(*choices: str) -> Option:
    """One of several names, the first being the default."""
    return Option("choice", choices[0], choices)
