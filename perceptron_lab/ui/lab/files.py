"""Taking in a file or pasted cells. The reader is imported on first use, since pandas is slow to load."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.reading import Choices, Reading
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.sources import lab_values
from perceptron_lab.sharing.saved_lab import is_saved_lab, load
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.lab.memory import File, claim_upload, memory

if TYPE_CHECKING:
    from perceptron_lab.data.table import Table

# These say nothing about other data.
ABOUT_THE_DATA: dict[str, Any] = {"rows": (), "picks": (), "w0": (), "pair": (), "points": (), "axes": (), "table": ""}


def uploader(address: Address, label: str, for_testing: bool = False) -> None:
    """Any name is taken, since the reader goes by the content. The picker is new and empty each time."""
    kept = memory()
    key = f"{'test' if for_testing else 'upload'}-{kept.uploads}"

    def received() -> None:
        if file := claim_upload(key):
            kept.uploads += 1
            if for_testing:
                take_test_file(address, file)
            else:
                take(address, file)

    st.file_uploader(label, key=key, on_change=received)


def take(address: Address, file: File, choices: Choices = Choices()) -> None:  # noqa: B008 (it is frozen)
    """Makes this the lab's data. If no table is in it, the data that was there stays."""
    from perceptron_lab.data.reader import load_table

    kept = memory()
    try:
        if is_saved_lab(file.content):
            kept.own, kept.file, kept.test_file = load(file.content), None, None
            address.go(lab_values(kept.own, {"data": "upload"}))
            return
        table = load_table(file.content, file.name, choices)
        if not len(table.grid.rows):
            raise InputError("file_empty")
    except InputError as problem:
        kept.refused = problem
        return
    kept.latest("table", (file, layout_of(choices)), lambda: table)
    kept.file, kept.choices, kept.test_file = file, choices, None
    kept.own = kept.shown.lab if kept.shown else None
    address.change(data="upload", **ABOUT_THE_DATA)


def take_test_file(address: Address, file: File) -> None:
    kept = memory()
    try:
        _test_reading(file, reading(address.words, address["algorithm"] == "multiclass"))
        kept.test_file = file
    except InputError as problem:
        kept.refused = problem


def table() -> "Table":
    from perceptron_lab.data.reader import load_table

    kept = memory()
    if (file := kept.file) is None:
        raise InputError("upload_not_in_link")
    return kept.latest(
        "table", (file, layout_of(kept.choices)), lambda: load_table(file.content, file.name, kept.choices)
    )


def reading(words: Words, multiclass: bool) -> Reading:
    from perceptron_lab.data.reader import interpret

    kept = memory()
    choices = replace(kept.choices, multiclass=multiclass)
    return kept.latest("reading", (kept.file, choices, words), lambda: interpret(table(), choices, words))


def test_reading(training: Reading) -> Reading | None:
    file = memory().test_file
    return _test_reading(file, training) if file else None


def uploaded_data(words: Words, multiclass: bool) -> tuple[Dataset, Dataset | None]:
    """The file's data. While the file cannot be read, the data from before it stays in use."""
    kept = memory()
    if kept.file or not kept.own:
        try:
            training = reading(words, multiclass)
            test = test_reading(training)
            kept.own = Lab(training.dataset, test_file=test.dataset if test else None)
        except InputError as problem:
            if not kept.own:
                raise
            kept.refused = kept.refused or problem
    return kept.own.dataset, kept.own.test_file


def _test_reading(file: File, training: Reading) -> Reading:
    from perceptron_lab.data.reader import read_like

    return memory().latest("test", (file, training), lambda: read_like(file.content, file.name, training))


def layout_of(choices: Choices) -> Choices:
    """The choices that decide the table, before any column has a role."""
    return Choices(choices.sheet, choices.encoding, choices.header, decimal=choices.decimal)
