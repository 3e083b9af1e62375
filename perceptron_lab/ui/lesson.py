"""A lesson as a page: its question, its controls, the player, and the text below."""

from functools import partial
from typing import Any

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.course import PAGES
from perceptron_lab.course.lesson import Lesson, Prepared, prepare
from perceptron_lab.runs.sources import LAB, lab_values
from perceptron_lab.sharing.links import write_link
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import control, reset_button
from perceptron_lab.ui.frame import heading, page_file
from perceptron_lab.ui.lab.memory import lab_dataset, memory
from perceptron_lab.ui.player import Event, show_player, summon_player
from perceptron_lab.ui.share import share_button


def show_lesson(lesson: Lesson) -> None:
    address = Address(lesson.name, lesson.options)
    words = address.words
    problems = [words.explain(notice) for notice in address.notices]
    try:
        prepared = _prepared(lesson, address)
    except InputError as problem:
        problems.append(words.explain(problem))
        prepared = prepare(lesson, lesson.defaults, words)

    if not address.is_bare:
        with heading(address):
            reset_button(address)
            share_button(words, words(f"page.{lesson.name}.title"), prepared.lab, prepared.replay, _is_own(address))
        _controls(lesson, address)
    with st.container():
        text.show(*problems, kind="notice")
    show_player(prepared.replay, partial(_react, lesson, address, prepared))
    if not address.is_bare:
        with st.container(key="prose"):
            _prose(lesson, address, prepared)


def _is_own(address: Address) -> bool:
    return address.values.get("data") == "own"


def _prepared(lesson: Lesson, address: Address) -> Prepared:
    if not _is_own(address):
        return prepare(lesson, address.values, address.words)
    own = lab_dataset()
    if own is None:
        raise InputError("no_own_data")
    key = (lesson.name, tuple(address.values.items()), address.words, own)
    if st.session_state.get("own-lesson", (None,))[0] != key:
        st.session_state["own-lesson"] = (key, prepare(lesson, address.values, address.words, own))
    prepared: Prepared = st.session_state["own-lesson"][1]
    return prepared


def _react(lesson: Lesson, address: Address, prepared: Prepared, event: Event) -> None:
    try:
        changes = lesson.react(event, prepared.lab)
        address.change(**{name: lesson.options[name].checked(name, value) for name, value in changes.items()})
    except (InputError, KeyError, TypeError):
        pass  # no player sends such an event


def _controls(lesson: Lesson, address: Address) -> None:
    shown = {name: knob for name, knob in lesson.controls.items() if knob.shown(address.values)}
    if not shown:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="controls"):
        for name, knob in shown.items():
            control(address, name, phrase=knob.phrase, stops=knob.stops, buttons=True)


def _prose(lesson: Lesson, address: Address, prepared: Prepared) -> None:
    words, prose = address.words, prepared.prose
    st.markdown(f"{prose.body}\n\n## {words('page.predict')}\n\n{prose.question}")
    st.expander(words("page.reveal"), key="answer").markdown(prose.answer)
    if prose.beliefs:
        st.header(words("page.beliefs"), anchor=False)
    for name, paragraph in prose.beliefs.items():
        with st.container(border=True):
            st.markdown(paragraph)
            st.button(
                words("page.show_me"), key=f"belief-{name}", on_click=_show, args=(address, prepared.examples[name])
            )
    # Highlighting code costs a browser more than the rest of the page, so it waits until the fold is opened.
    fold = st.expander(words("page.source"), key="source", on_change="rerun")
    if fold.open:
        fold.code(lesson.source, language="python")
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        query = memory().link if _is_own(address) else write_link(lab_values(prepared.lab, prepared.source), LAB)
        st.page_link(page_file("lab"), label=words("page.to_lab"), query_params=query | {"lang": words.lang})
        following = list(PAGES)[list(PAGES).index(lesson.name) + 1]
        st.page_link(page_file(following), label=words("page.next", title=words(f"page.{following}.title")))


def _show(address: Address, example: dict[str, Any]) -> None:
    address.go(example, example.get("step"))
    summon_player()
