"""Changing the data: by edits on the plot, or in a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from perceptron_core.arrays import as_features, frozen
from perceptron_core.errors import InputError
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.sources import SOURCE, as_points, drawn
from perceptron_lab.sharing.links import pack_table
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.lab.memory import memory
from perceptron_lab.ui.player import Event

_MOST_CELLS = 20_000


def edit_on_plot(address: Address, event: Event) -> None:
    if address["data"] != "drawn":  # a late event from the plot of other data
        return
    kept, option = memory(), SOURCE["points"]
    assert option is not None
    try:
        if event.get("type") == "undo" and kept.undo:
            address.change(points=kept.undo.pop(), rows=(), picks=())
        elif event.get("type") in ("points", "clear"):
            points = option.checked("points", [value for point in event.get("points", ()) for value in point])
            drawn(points, address.words)
            _redraw(address, points)
    except InputError as problem:
        kept.refused = problem
    except TypeError:
        pass  # no player sends such an event


def _redraw(address: Address, points: tuple[float, ...]) -> None:
    memory().undo.append(address["points"])
    address.change(points=points, rows=(), picks=())


def table_editor(address: Address, data: Dataset, is_private: bool) -> None:
    """A row takes part once all its cells are filled."""
    import pandas as pd

    words, kept = address.words, memory()
    columns = [f"feature {j}" for j in range(len(data.features))]
    frame = pd.DataFrame(data.X[: _MOST_CELLS // len(columns)], columns=columns)
    frame["class"] = pd.Series([data.classes[index] for index in data.y[: len(frame)]], dtype="str")
    frame.index += 1
    looks: dict[str, Any] = {
        column: st.column_config.NumberColumn(name, format="plain", step=1e-9)
        for column, name in zip(columns, data.features, strict=True)
    }
    looks["class"] = st.column_config.SelectboxColumn(data.label, options=data.classes)
    fits_in_link = is_private or address["data"] == "drawn" or pack_table(data)
    if len(frame) < len(data.y) or not fits_in_link:
        text.show(words("lab.table_too_large", shown=len(frame), count=len(data.y)), kind="quiet")
        st.dataframe(frame, column_config=looks)
        return
    text.show(words("lab.table_hint"), kind="quiet")
    key = f"editor-{hash((data.X.tobytes(), data.y.tobytes()))}"

    def edited() -> None:
        changes = st.session_state[key]
        rows = [row | changes["edited_rows"].get(place, {}) for place, row in enumerate(frame.to_dict("records"))]
        rows = [row for place, row in enumerate(rows) if place not in changes["deleted_rows"]] + changes["added_rows"]
        if any(row.get(column) is None for row in rows for column in frame.columns):
            return
        try:
            X = as_features([[row[column] for column in columns] for row in rows]) if rows else data.X[:0]
        except InputError as problem:
            kept.refused = problem
            return
        changed = replace(data, X=X, y=frozen(np.array([data.classes.index(row["class"]) for row in rows], dtype=int)))
        _adopt(address, changed, is_private)

    st.data_editor(frame.reset_index(drop=True), column_config=looks, num_rows="dynamic", key=key, on_change=edited)


def _adopt(address: Address, data: Dataset, is_private: bool) -> None:
    """Edited data stays where it was: a person's own in memory, and any other in the link."""
    kept = memory()
    test = kept.shown.lab.test_file if kept.shown and kept.shown.lab else None
    if is_private:
        kept.own, kept.file, kept.test_file = Lab(data, test_file=test), None, None
        address.change(rows=(), picks=())
    elif address["data"] == "drawn":
        _redraw(address, as_points(data))
    elif len(data.y) and (table := pack_table(data, test)):
        address.change(data="table", table=table, rows=(), picks=())
    else:
        kept.refused = InputError("edit_not_kept")
