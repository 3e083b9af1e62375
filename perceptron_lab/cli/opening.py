"""What commands share: FILE and the options that turn it into a lab.

@command
@lab_options
def train(words, file, **options):
    lab = open_lab(file, options, words).lab
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from perceptron_core.errors import InputError
from perceptron_core.options import Option
from perceptron_core.settings import CONVENTION, CONVENTIONS, DEFAULTS, OPTIONS, Settings, why_unused
from perceptron_lab.cli.console import warn
from perceptron_lab.cli.failure import flag
from perceptron_lab.cli.parts import Decorator, Function, option
from perceptron_lab.data.limits import MAX_BYTES
from perceptron_lab.data.reader import Choices, Reading, describe, read, read_like
from perceptron_lab.exports.handout import about_data, about_preparation
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import PREPARATION, Lab
from perceptron_lab.runs.spelling import parse, spell
from perceptron_lab.sharing.saved_lab import is_saved_lab, load

_DECLARED = {"convention": CONVENTION} | OPTIONS | PREPARATION
_PLACEHOLDERS = {"integer": "N", "number": "X", "numbers": "X,X,...", "rows": "N,N,..."}
_READER_PLACEHOLDERS = {
    "sheet": "NAME",
    "label": "COLUMN",
    "features": "A,B,...",
    "positive": "VALUE",
    "negative": "VALUE",
    "encoding": "NAME",
    "decimal": "[.|,]",
}


@dataclass(frozen=True)
class Opened:
    lab: Lab
    reading: Reading | None  # None for a saved lab

    def account(self, words: Words) -> list[str]:
        """How the file was read."""
        if self.reading is None:
            return [words("cli.saved_lab"), *about_data(self.lab, words)]
        return [*describe(self.reading, words), *about_preparation(self.lab, words)]

    def as_json(self) -> dict[str, Any]:
        data = self.lab.training
        return {
            "rows": len(data.y),
            "features": data.features,
            "label": data.label,
            "positive": None if self.lab.problem.is_multiclass else data.classes[1],
            "classes": data.classes,
            "dropped_rows": self.reading.dropped_rows if self.reading else [],
        }


def lab_options(function: Function) -> Function:
    """Adds the argument `file`, and a keyword argument for each option of the reader and the learner."""
    return click.argument("file", type=Path)(reading_options(function))


def reading_options(function: Function) -> Function:
    """`lab_options` without FILE."""
    decorators = [
        *(option(flag(name), phrase=f"cli.reader.{name}", metavar=text) for name, text in _READER_PLACEHOLDERS.items()),
        option("--header/--no-header", phrase="cli.reader.header", default=None),
        option("--test", phrase="cli.reader.test", type=Path, metavar="FILE"),
        *(declared_option(name) for name in _DECLARED),
    ]
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def declared_option(name: str) -> Decorator:
    """A learner's option, from its declaration. Its value is None unless it is given."""
    declared, phrase = _DECLARED[name], f"option.{name}.help"
    if declared.kind == "flag":
        return option(flag(name), phrase=phrase, is_flag=True, default=None)
    return option(
        flag(name),
        phrase=phrase,
        metavar=_PLACEHOLDERS.get(declared.kind) or f"[{'|'.join(declared.choices)}]",
        usual="" if name == "convention" else spell(declared, declared.default),
        callback=lambda _, __, text: parsed(name, declared, text),
    )


def open_lab(file: Path, options: Mapping[str, Any], words: Words) -> Opened:
    """The lab that FILE and the options describe. The reader's notices go to standard error."""
    given = {name: value for name, value in options.items() if value is not None}
    content = read_file(file)
    opened = _saved(load(content), given) if is_saved_lab(content) else _from_table(content, file, given, words)
    lab = replace(opened.lab, **{name: given[name] for name in PREPARATION if name in given})
    if lab.test_file and given.get("hold_out"):
        raise InputError("cli_two_tests")
    if len(lab.dataset.classes) > 2 and lab.settings.algorithm != "multiclass":
        raise InputError("cli_saved_classes", count=len(lab.dataset.classes))
    return replace(opened, lab=lab)


def read_file(file: Path) -> bytes:
    """A byte past the limit is enough for the reader to refuse a file."""
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def parsed(name: str, declared: Option, text: str | None) -> Any:
    if text is not None and not text.strip():
        raise InputError("cli_option_empty", option=name)
    return None if text is None else parse(name, declared, text)


def _settings(given: Mapping[str, Any], saved: Mapping[str, Any]) -> Settings:
    """Options outrank the convention, which outranks a saved lab."""
    asked = {name: value for name, value in given.items() if name in OPTIONS}
    preset = CONVENTIONS.get(given.get("convention", ""), {})
    context = DEFAULTS | dict(saved) | preset | asked
    kept = {name: value for name, value in saved.items() if name not in preset and not why_unused(name, context)}
    return Settings.of(given.get("convention"), **kept | asked)


def _saved(lab: Lab, given: Mapping[str, Any]) -> Opened:
    for name in (*_READER_PLACEHOLDERS, "header", "test"):
        if name in given:
            raise InputError("cli_saved_is_read", option=flag(name))
    return Opened(replace(lab, settings=_settings(given, lab.settings.changed())), None)


def _from_table(content: bytes, file: Path, given: Mapping[str, Any], words: Words) -> Opened:
    settings = _settings(given, {})
    chosen = {name: given[name] for name in (*_READER_PLACEHOLDERS, "header") if name in given}
    is_multiclass = settings.algorithm == "multiclass"
    if is_multiclass and (needless := chosen.keys() & {"positive", "negative"}):
        raise InputError("unused_by_algorithm", option=max(needless), algorithm=settings.algorithm)
    if "features" in chosen:
        chosen["features"] = tuple(name.strip() for name in re.split("[,，、]", chosen["features"]))
    choices = Choices(**chosen, multiclass=is_multiclass)
    reading = read(content, click.format_filename(file.name), choices, words)
    test = _test_reading(given["test"], reading, choices, words) if "test" in given else None
    lab = Lab(reading.dataset, settings, test.dataset if test else None)
    for notice in reading.notices:
        warn(words.explain(notice))
    for notice in test.notices if test else ():
        warn(words("cli.in_file", name=test and test.dataset.name, message=words.explain(notice)))
    return Opened(lab, reading)


def _test_reading(file: Path, reading: Reading, choices: Choices, words: Words) -> Reading:
    name = click.format_filename(file.name)
    try:
        return read_like(read_file(file), name, reading, replace(choices, sheet=None))
    except InputError as error:
        raise InputError("cli_in_test_file", name=name, message=words.explain(error)) from None
