"""Click's commands and options, with their help in the user's language."""

import locale
import os
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import click

from perceptron_lab.cli.console import printable, say
from perceptron_lab.language import LANGUAGES, Words, best_language

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]


class Option(click.Option):
    def __init__(self, *args: Any, phrase: str, usual: str = "", **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.phrase, self.usual = phrase, usual

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = printable(ctx.obj(self.phrase) + (f"  [default: {self.usual}]" if self.usual else ""))
        return super().get_help_record(ctx)


class Command(click.Command):
    """Its help is the phrase `cli.<name>.help`."""

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = printable(ctx.obj(f"cli.{self.name}.help"))
        super().format_help_text(ctx, formatter)


def option(*names: str, phrase: str, **settings: Any) -> Decorator:
    """`click.option`, with the key of a phrase in place of its help."""
    return click.option(*names, cls=Option, phrase=phrase, **settings)


def command(function: Function) -> click.Command:
    """A command named after the function, which gets `Words` as its first argument."""
    return click.command(cls=Command)(common_options(click.pass_obj(function)))


def common_options(function: Function) -> Function:
    language = option("--lang", phrase="cli.lang", type=click.Choice(LANGUAGES), expose_value=False)
    show_help = option(
        "-h", "--help", phrase="cli.help", is_flag=True, is_eager=True, expose_value=False, callback=_show_help
    )
    return language(show_help(function))


json_option = option("--json", "as_json", phrase="cli.json", is_flag=True)


def words_for(arguments: list[str]) -> Words:
    """The language is wanted before the arguments are parsed, since their faults are worded in it."""
    parts = [part for argument in arguments for part in argument.split("=", 1)]
    asked = [value for name, value in pairwise(parts) if name == "--lang"]
    by_system = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    return Words(best_language(next(filter(None, [*asked[::-1], *by_system]), None) or _windows_locale()))


def _windows_locale() -> str:
    return (locale.getlocale()[0] or "").replace("Chinese", "zh")


def _show_help(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        say(*ctx.get_help().splitlines())
        ctx.exit()
