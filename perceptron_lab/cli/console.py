"""Writing to a terminal or a pipe, whatever its encoding."""

import json
import sys
import unicodedata
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from perceptron_lab.exports.plain_text import aligned, one_line, width

_STAND_INS = {"α": "alpha", "γ": "gamma", "η": "eta", "·": "*", "−": "-", "‖": "|", "“": '"', "”": '"', "’": "'"}


def say(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))


def warn(line: str) -> None:
    click.echo(printable(line), err=True)


def say_table(headings: Sequence[str], lines: Sequence[Sequence[str]]) -> None:
    top, *rest = aligned([[printable(cell) for cell in line] for line in (headings, *lines)])
    say(*("  ".join(line).rstrip() for line in (top, ["-" * width(cell) for cell in top], *rest)))


def say_json(document: dict[str, Any]) -> None:
    """In ASCII, so that it is the same JSON whichever encoding the reader assumes."""
    click.echo(json.dumps(_plain(document)))


def printable(text: str) -> str:
    """One line, with what the console lacks spelt in what it has: η as eta, x₁ as x1."""
    return "".join(map(_printable_character, one_line(text)))


def _printable_character(character: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    for form in (character, _STAND_INS.get(character) or unicodedata.normalize("NFKC", character)):
        if form.encode(encoding, "ignore").decode(encoding) == form:
            return form
    return ascii(character)[1:-1]


def _plain(value: Any) -> Any:
    """Numbers as a pencil gives them: 3 and not 3.0, 0.3 and not 0.30000000000000004."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        value = value if value.is_integer() else float(f"{value:.15g}")
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value
