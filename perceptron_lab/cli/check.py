"""`perceptron-lab check`: the first wrong step in a student's table."""

from pathlib import Path
from typing import Any

import click

from perceptron_core.errors import InputError
from perceptron_core.problem import Problem
from perceptron_lab.cli.console import say, say_json
from perceptron_lab.cli.failure import flag
from perceptron_lab.cli.opening import lab_options, open_lab, read_file
from perceptron_lab.cli.parts import command, json_option
from perceptron_lab.language import Words
from perceptron_lab.practice.exercise import Code
from perceptron_lab.practice.generator import problem_with_steps
from perceptron_lab.practice.homework import check_homework
from perceptron_lab.practice.step_table import read_steps
from perceptron_lab.practice.working import correction, hint
from perceptron_lab.runs.outcome import convention_line


@command
@lab_options
@click.argument("answer", type=Path)
@json_option
def check(words: Words, file: Path, answer: Path, as_json: bool, **options: Any) -> None:
    problem, account = _problem(file, options, words)
    homework = check_homework(problem, read_steps(read_file(answer), click.format_filename(answer.name), problem))
    if as_json:
        say_json(homework.as_json(words))
        return
    say(*account, convention_line(homework.problem.settings, words), "")
    say(homework.headline(words), *homework.reason(words))
    if convention := homework.convention(words):
        say("", convention)
    if homework.verdict.slips:
        say("", words("practice.check.hint", hint=hint(homework.verdict, words)), "", words("practice.check.worked"))
        say(*(f"  {line}" for line in correction(homework.verdict, words)))


def _problem(file: Path, options: dict[str, Any], words: Words) -> tuple[Problem, list[str]]:
    """FILE's problem and how it was read. A worksheet's code may stand in for FILE."""
    if file.exists() or not Code.looks_like(str(file)):
        opened = open_lab(file, options, words)
        return opened.lab.problem, opened.account(words)
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError("practice_code_decides", option=flag(given[0]))
    return problem_with_steps(Code.read(str(file))), []
