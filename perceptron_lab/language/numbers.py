"""Numbers as a person writes them."""

from collections.abc import Iterable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 12, *, minus: str = "−") -> str:
    """At most `digits` significant digits, with no trailing zeros and no negative zero."""
    text = f"{float(f'{value + 0.0:.{digits}g}'):.15g}"
    return text.replace("-", minus)


def vector(values: Iterable[float], digits: int = 12, *, minus: str = "−") -> str:
    return "(" + ", ".join(number(value, digits, minus=minus) for value in values) + ")"


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)
