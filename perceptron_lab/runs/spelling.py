"""Options as people type them, on the command line, in a box or in a link. Here rows count from 1."""

import re
import unicodedata
from fractions import Fraction
from typing import Any

from perceptron_core.errors import InputError
from perceptron_core.options import Option

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?|[+-]?\d+/0*[1-9]\d*")
_FLAGS = {"1": True, "true": True, "0": False, "false": False}


def plain(text: str) -> str:
    """Full-width characters and the typographer's minus sign as ASCII."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("、", ",").replace("。", ".").strip()


def read_number(text: str) -> Fraction | None:
    """A decimal or a fraction such as −3/4; None for anything else."""
    text = plain(text)
    return Fraction(text) if len(text) < 400 and _NUMBER.fullmatch(text) else None


def split_list(text: str) -> list[str]:
    return [item for item in re.split(r"[\s,;]+", plain(text).strip("()[]")) if item]


def parse(name: str, option: Option, text: str) -> Any:
    if option.kind == "choice":
        return option.checked(name, text)
    if option.kind == "flag":
        return option.checked(name, _FLAGS.get(text.lower(), text))
    if option.kind == "rows":
        return option.checked(name, [_number(name, item) - 1 for item in split_list(text)])
    if option.kind == "numbers":
        return option.checked(name, [_number(name, item) for item in split_list(text)])
    return option.checked(name, _number(name, text) if text.strip() else None)


def spell(option: Option, value: Any) -> str:
    """The text that `parse` turns back into this value."""
    if value is None or option.kind == "choice":
        return value or ""
    if option.kind == "rows":
        return ",".join(str(row + 1) for row in value)
    return ",".join(repr(item + 0).removesuffix(".0") for item in (value if option.kind == "numbers" else [value]))


def _number(name: str, text: str) -> float:
    number = read_number(text)
    if number is None or abs(number) > 1e308:
        raise InputError("option_not_a_number", option=name, value=text)
    return int(number) if number.denominator == 1 and abs(number) < 2**53 else float(number)
