"""The lab page's controls. One that would have no effect on the run is not shown."""

from functools import partial

import numpy as np
import streamlit as st

from perceptron_core.generators import GENERATORS
from perceptron_core.settings import CONVENTIONS, DEFAULTS, WHOLE_SET, why_unused
from perceptron_lab.data.builtin import BUILT_IN
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.reading import Choices
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.sources import as_points, is_drawable
from perceptron_lab.sharing.links import pack_table
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import bound, control
from perceptron_lab.ui.lab import files
from perceptron_lab.ui.lab.memory import File, memory
from perceptron_lab.ui.lab.run import COMPARABLE

_BESIDE_ALGORITHM = ("kernel", "gamma", "degree", "coef0", "punish", "hidden", "activation")
_FOLDED = ("order", "tie", "eta", "w0", "b0", "no_bias", "rows", "picks", "epochs", "max_updates", "seed")
_SHAPED_BY = {
    "margin": ("separable", "noisy", "outlier"),
    "noise": ("noisy", "xor-clusters", "circles", "moons", "spirals"),
}
_NO_CONVENTION = "own"


def data_controls(address: Address) -> None:
    words, name, kept = address.words, address["data"], memory()
    offered = [*BUILT_IN, "drawn", *(["upload"] if kept.file or kept.own else [])]
    st.selectbox(
        words("dataset.label"),
        offered if name in offered else [*offered, name],
        format_func=lambda choice: words(f"dataset.{choice}"),
        filter_mode=None,
        **bound(address, "data", name, partial(_choose_data, address)),
    )
    if name in GENERATORS:
        with st.container(horizontal=True, gap="xsmall"):
            for option in ("n", *(option for option, names in _SHAPED_BY.items() if name in names), "data_seed"):
                control(address, option, width=64)
    shown = kept.shown
    if name != "drawn" and shown and shown.lab and not shown.is_private and is_drawable(shown.lab.dataset):
        st.button(
            words("lab.edit_points"),
            key="edit-points",
            on_click=_edit,
            args=(address, shown.lab.dataset),
            width="stretch",
        )
    files.uploader(address, words("lab.upload"))
    with (
        st.popover(words("lab.paste"), width="stretch", key="paste", on_change="rerun"),
        st.form("pasted", border=False),
    ):
        st.text_area(words("lab.paste_here"), key="pasted-cells", height=180)
        st.form_submit_button(words("lab.paste_use"), on_click=_take_pasted, args=(address,))


def learner_controls(address: Address) -> None:
    words, values = address.words, address.values
    control(address, "algorithm")
    for name in _BESIDE_ALGORITHM:
        if not why_unused(name, values):
            control(address, name)
    if values["algorithm"] not in WHOLE_SET:
        _convention(address)
    if values["algorithm"] in COMPARABLE:
        control(address, "compare")
    with (details := st.expander(words("lab.details"), key="details", on_change="rerun")):
        for name in _FOLDED if details.open else ():  # folded, they would take a tenth of each rerun
            if not why_unused(name, values):
                control(address, name, help=words(f"option.{name}.help"))
    with st.expander(words("lab.preparation"), key="preparation"):
        control(address, "standardise", help=words("option.standardise.help"))
        kept = memory()
        if kept.shown and kept.shown.lab and kept.shown.lab.test_file:
            st.button(
                words("lab.drop_test_file"),
                key="drop-test",
                on_click=_drop_test_data,
                args=(address, kept.shown.lab.dataset),
            )
            return
        control(address, "hold_out", stops=(0.0, 0.2, 0.3, 0.5), help=words("option.hold_out.help"))
        if values["data"] == "upload" and kept.file:
            files.uploader(address, words("lab.upload_test"), for_testing=True)


def _convention(address: Address) -> None:
    words, rules = address.words, (address["order"], address["tie"])
    current = next((name for name, its in CONVENTIONS.items() if rules == (its["order"], its["tie"])), _NO_CONVENTION)

    def adopt(name: str) -> None:
        # What the last convention brought with it goes with it.
        undone = {
            option: DEFAULTS[option]
            for option, value in CONVENTIONS.get(current, {}).items()
            if address[option] == value
        }
        address.change(**undone | CONVENTIONS.get(name, {}))

    st.selectbox(
        words("option.convention.label"),
        [*CONVENTIONS, *([current] if current == _NO_CONVENTION else [])],
        format_func=lambda name: words(f"option.convention.{name}"),
        filter_mode=None,
        **bound(address, "convention", current, adopt),
    )


def _choose_data(address: Address, name: str) -> None:
    """Three classes bring the multiclass learner with them, and drawn points are still there on coming back."""
    algorithm = (
        "multiclass" if name == "iris-all" else "primal" if address["data"] == "iris-all" else address["algorithm"]
    )
    drawing = memory().drawing if name == "drawn" else {}
    address.change(data=name, algorithm=algorithm, **files.ABOUT_THE_DATA | drawing)


def _edit(address: Address, data: Dataset) -> None:
    """The axes are fixed round the points now, so that they keep still while the points move."""
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    room = np.where(high > low, 0.4 * (high - low), 1)
    axes = tuple(float(f"{value:.3g}") for value in np.column_stack([low - room, high + room]).flat)
    memory().undo.append(memory().drawing.get("points", ()))
    address.change(data="drawn", points=as_points(data), axes=axes, table="")


def _drop_test_data(address: Address, data: Dataset) -> None:
    if address["data"] == "table":
        address.change(table=pack_table(data))
    else:
        memory().own, memory().test_file = Lab(data), None


def _take_pasted(address: Address) -> None:
    cells = File(address.words("lab.pasted"), st.session_state["pasted-cells"].encode("utf-8", "replace"))
    st.session_state["paste"] = False  # left open, it would hide the controls
    memory().uploads += 1
    files.take(address, cells, Choices(encoding="utf-8"))
