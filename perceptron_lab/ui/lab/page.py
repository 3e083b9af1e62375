"""The lab page's layout."""

from contextlib import suppress
from functools import partial

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.data.builtin import BUILT_IN, credit
from perceptron_lab.data.prepare import scales_differ
from perceptron_lab.player.scenes import is_wide, pair_of
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.outcome import result, separability, separable_or_unknown
from perceptron_lab.runs.sources import LAB, PAGE_CAPS, drawn
from perceptron_lab.sharing.links import defaults_of, write_link
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import bound, reset_button
from perceptron_lab.ui.frame import heading, page_file
from perceptron_lab.ui.lab.editor import edit_on_plot, table_editor
from perceptron_lab.ui.lab.experiments import experiment_panel
from perceptron_lab.ui.lab.memory import memory
from perceptron_lab.ui.lab.reading import reading_panel
from perceptron_lab.ui.lab.run import Shown, run_for
from perceptron_lab.ui.lab.settings import data_controls, learner_controls
from perceptron_lab.ui.player import show_player
from perceptron_lab.ui.share import share_button

_TOPICS = ("result", "analysis", "experiment", "data")


def show_lab() -> None:
    address = Address("lab", LAB)
    words, kept = address.words, memory()
    buttons = None if address.is_bare else heading(address)
    side, main = (None, st.container()) if address.is_bare else st.columns([1, 4.3], gap="medium")
    main = main.container(key="lab-main")
    messages = main.container(gap="xsmall")
    problems = []
    try:
        with messages, st.spinner(words("lab.working"), show_time=True):
            kept.shown = run_for(address.values, words)
    except InputError as problem:
        problems.append(problem)
    if kept.refused:
        # Data from before a file with three classes can only repeat that file's complaint.
        problems, kept.refused = [kept.refused, *(one for one in problems if one.code != "needs_two_classes")], None
    if address["data"] == "drawn":
        kept.drawing = {name: address[name] for name in ("points", "axes")}
    kept.link = write_link(address.values, LAB)
    shown = kept.shown or run_for(defaults_of(LAB), words)

    with messages:
        text.show(*map(words.explain, address.notices), kind="notice")
        text.show(*map(words.explain, problems), kind="error")
        if address["data"] == "upload" and kept.file:
            reading_panel(address)
    with main:
        show_player(shown.replay, partial(edit_on_plot, address))
    if side is None or buttons is None:
        return
    with side.container(key="lab-controls"):
        data_controls(address)
        learner_controls(address)
    with buttons:
        if shown.lab and not problems:
            _offers(address, shown.lab)
        reset_button(address)
        share_button(words, shown.lab.dataset.name if shown.lab else "", shown.lab, shown.replay, shown.is_private)
    with main:
        _below(address, shown)


def _offers(address: Address, lab: Lab) -> None:
    """What is likely to be wanted next: comparable scales, or a longer run."""
    words = address.words
    if not lab.standardise and scales_differ(lab.dataset):
        st.button(words("lab.suggest_standardising"), key="suggest", on_click=partial(address.change, standardise=True))
    higher = {name: int(min(10 * address[name], PAGE_CAPS[name].high)) for name in ("max_updates", "max_work")}
    if lab.trace.stop == "limit" and any(higher[name] > address[name] for name in higher):
        kind = "secondary" if separable_or_unknown(lab) is False else "primary"
        st.button(words("lab.run_longer"), key="longer", on_click=partial(address.change, **higher), type=kind)  # type: ignore[arg-type]


def _below(address: Address, shown: Shown) -> None:
    words, lab = address.words, shown.lab
    if lab and is_wide(lab):
        _pair_controls(address, lab)
    tabs = st.tabs([words(f"lab.tab.{topic}") for topic in _TOPICS], key=f"topic-{words.lang}", on_change="rerun")
    topic, tab = next((topic, tab) for topic, tab in zip(_TOPICS, tabs, strict=True) if tab.open)
    with tab:
        try:
            if topic == "data":
                _data_panel(address, shown)
            elif lab is None:
                text.show(words("lab.draw_both"))
            elif topic == "experiment":
                experiment_panel(address, lab)
            elif topic == "result":
                text.show(*memory().latest("result", (lab, words), lambda: result(lab, words)))
            else:
                with st.spinner(words("lab.working"), show_time=True):
                    text.show(*separability(lab, words))
                if len(lab.dataset.classes) == 2:
                    st.page_link(page_file("novikoff"), label=words("lab.to_novikoff"), query_params={"data": "own"})
        except InputError as problem:
            text.show(words.explain(problem), kind="error")


def _pair_controls(address: Address, lab: Lab) -> None:
    features, pair = lab.dataset.features, pair_of(lab.training, address["pair"])
    with st.container(horizontal=True):
        for place, axis in enumerate(("across", "up")):

            def store(feature: int, place: int = place) -> None:
                address.change(pair=(feature, pair[1]) if place == 0 else (pair[0], feature))

            label, binding = address.words(f"lab.pair_{axis}"), bound(address, axis, pair[place], store)
            st.selectbox(label, range(len(features)), format_func=features.__getitem__, width=220, **binding)


def _data_panel(address: Address, shown: Shown) -> None:
    from perceptron_lab.data.template import template_workbook

    words = address.words
    with suppress(InputError):
        table_editor(address, shown.lab.dataset if shown.lab else drawn(address["points"], words), shown.is_private)
    if address["data"] in BUILT_IN:
        text.show(credit(address["data"], words), kind="quiet")
    template = partial(template_workbook, words)
    st.download_button(words("lab.template"), template, "perceptron-template.xlsx", key="template", on_click="ignore")
