"""How the file was read, and the means to correct it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.data.reading import Reading, describe
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import bound
from perceptron_lab.ui.lab import files
from perceptron_lab.ui.lab.memory import memory

_GUESS = "\0"  # no column, sheet or label can be called this


def reading_panel(address: Address) -> None:
    """Folded to one line when all is well; open when the file needs a decision."""
    words = address.words
    reading, label, labels = None, None, []
    try:
        reading = files.reading(words, address["algorithm"] == "multiclass")
        label, labels = reading.dataset.label, list(reading.labels)
    except InputError as problem:
        if problem.code == "choose_classes":
            label, labels = str(problem.values["label"]), cast(list[str], problem.values["classes"])
    summary = words("lab.reading.needed") if reading is None else _summary(reading, address)
    with st.expander(text.literal(summary), expanded=reading is None, key=f"reading-{memory().uploads}"):
        _corrections(address, reading, label, labels)
        if reading:
            text.show(*describe(reading, words), kind="quiet")
        with suppress(InputError):
            st.dataframe(files.table().preview(6), height="content")
    if reading:
        notices = list(reading.notices)
        with suppress(InputError):
            notices += test.notices if (test := files.test_reading(reading)) else ()
        if notices:
            text.show(" ".join(map(words.explain, notices)), kind="quiet")


def _summary(reading: Reading, address: Address) -> str:
    data = reading.dataset
    features = [*data.features[:4], "…"] if len(data.features) > 4 else data.features
    return address.words("lab.reading.summary", name=data.name, count=len(data.y), features=features, label=data.label)


def _corrections(address: Address, reading: Reading | None, label: str | None, labels: list[str]) -> None:
    from perceptron_lab.data.reader import ENCODINGS

    words, kept = address.words, memory()
    menu = partial(_menu, address)
    try:
        table = files.table()
    except InputError:
        table = None
    with st.container(horizontal=True):
        if table and len(table.sheets) > 1:
            menu("sheet", table.sheets, table.sheet)
        if table is None or table.encoding:
            menu("encoding", ENCODINGS, table and table.encoding, str.upper)
        menu(
            "header",
            (True, False),
            table and table.header,
            lambda has: words(f"lab.reading.{'has' if has else 'no'}_header"),
        )
        menu(
            "decimal",
            (".", ","),
            reading and reading.decimal,
            lambda mark: f"3{mark}14",
            unset="" if reading else "guessed",
        )
    if table is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menu("label", table.columns, label)
        if labels and address["algorithm"] != "multiclass":
            menu("positive", labels, reading and reading.positive)
        if len(labels) > 2 and address["algorithm"] != "multiclass":
            menu("negative", [other for other in labels if other != kept.choices.positive], None, unset="the_rest")
            multiclass = partial(address.change, algorithm="multiclass")
            st.button(words("lab.reading.multiclass"), key="all-classes", on_click=multiclass)
    chosen = kept.choices.features or (reading.dataset.features if reading else ())
    shown = [name for name in chosen if name in table.numeric_columns]
    binding = bound(address, "features", shown, lambda names: _choose(address, features=tuple(names) or None))
    guessed = words("lab.reading.guessed")
    st.multiselect(
        words("lab.reading.features"), table.numeric_columns, placeholder=guessed, select_all=False, **binding
    )


def _menu(
    address: Address,
    name: str,
    offered: Sequence[Any],
    guessed: Any,
    spell: Callable[[Any], str] = str,
    unset: str = "",
) -> None:
    """Shows the choice that was made, or else what the reader guessed."""
    words, chosen = address.words, getattr(memory().choices, name)
    current = next((value for value in (chosen, guessed) if value is not None and value in offered), _GUESS)
    options = [*([_GUESS] if current == _GUESS or unset else []), *offered]

    def named(value: Any) -> str:
        return words(f"lab.reading.{unset or 'undecided'}") if value == _GUESS else spell(value)

    def store(value: Any) -> None:
        _choose(address, **{name: None if value == _GUESS else value})

    st.selectbox(
        words(f"lab.reading.{name}"), options, format_func=named, width=190, **bound(address, name, current, store)
    )


def _choose(address: Address, **changes: Any) -> None:
    kept = memory()
    choices = kept.choices
    if changes.keys() & {"sheet", "encoding", "header"}:  # the columns' names are about to change
        choices = files.layout_of(choices)
    if "label" in changes:
        choices = replace(choices, positive=None, negative=None, features=None)
    if changes.get("positive") == choices.negative:
        choices = replace(choices, negative=None)
    kept.choices = replace(choices, **changes)
    address.change(**files.ABOUT_THE_DATA)
