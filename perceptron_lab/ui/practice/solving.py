"""Be the algorithm: one task at a time, each marked on the server, and the score at the end."""

import csv
import io
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from perceptron_lab.language import Words
from perceptron_lab.practice.attempt import Attempt
from perceptron_lab.practice.exercise import Code
from perceptron_lab.practice.generator import exercise
from perceptron_lab.practice.values import State, bracketed, spelt, written
from perceptron_lab.runs.notation import point
from perceptron_lab.runs.spelling import read_number
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.player import Event, show_player
from perceptron_lab.ui.practice.choosing import new_problem
from perceptron_lab.ui.practice.paper import plot, show_table, show_tables


def show_exercise(address: Address, code: Code) -> None:
    words = address.words
    if "attempt" not in st.session_state or st.session_state["attempt"].exercise.code != code:
        st.session_state["attempt"] = Attempt(exercise(code))
    attempt: Attempt = st.session_state["attempt"]
    with st.container(key="statement"):
        text.show(attempt.exercise.statement(words))
    scene, card, paper = st.columns([1.15, 1.15, 0.85], gap="medium")
    with scene:
        show_player(plot(attempt, words), partial(_pick_on_plot, attempt), key="exercise-player")
    with card.container(key="card"):
        with st.container():
            _last_result(attempt, words)
        if attempt.stage == "done":
            _score(address, attempt)
        else:
            _task(attempt, words)
    with paper:
        show_tables(attempt, words)
        text.show(attempt.exercise.title(words), f"{words('practice.sheet.code')} {code}", kind="quiet")


def _pick_on_plot(attempt: Attempt, event: Event) -> None:
    row = event.get("row", -1)
    if (
        attempt.stage == "pick"
        and event.get("step") == len(attempt.lines)
        and row in range(len(attempt.exercise.points))
    ):
        attempt.pick(int(row))


def _last_result(attempt: Attempt, words: Words) -> None:
    """The working of the task just finished, until there is something to say about the present one."""
    if attempt.finished and attempt.task.earns_mark:
        last = attempt.finished[-1]
        outcome = "shown" if last.shown else "right"
        working = attempt.last_working(words) if last.shown or not last.name.endswith("gram") else []  # it is long
        with st.container(key=f"result-{outcome}"):
            text.show(words(f"practice.page.{outcome}"), *working)


def _task(attempt: Attempt, words: Words) -> None:
    # A key for each task, so that a second click cannot answer the next one.
    task, key = attempt.task, f"{attempt.exercise.code}-{len(attempt.finished)}"
    st.subheader(task.title(words), anchor=False)
    text.show(attempt.asks(words))
    if task.name in ("pick", "update"):
        _givens(attempt, words)
    if task.name == "pick":
        _rows(attempt, words, key)
    elif task.name == "separable":
        with st.container(horizontal=True):
            for answer, value in (("yes", 1), ("no", 0)):
                label = words(f"practice.page.{answer}")
                st.button(
                    label, key=f"{answer}-{key}", on_click=attempt.answer, args=({"separable": value},), width="stretch"
                )
    else:
        _boxes(attempt, words, key)
    if box := st.session_state.pop("unreadable", None):
        text.show(words("practice.page.not_a_number", box=box), kind="error")
    elif diagnosis := attempt.diagnosis(words):
        text.show(diagnosis, kind="error")
    if task.hinted:
        text.show(words("practice.check.hint", hint=attempt.hint(words)), kind="notice")
        st.button(words("practice.page.show"), key=f"show-{key}", on_click=attempt.show, type="tertiary")
    else:
        st.button(words("practice.page.hint"), key=f"hint-{key}", on_click=attempt.ask_for_hint, type="tertiary")


def _givens(attempt: Attempt, words: Words) -> None:
    row, exercise = attempt.picked, attempt.exercise
    chosen = [] if row is None else [f"{point(row)} = {bracketed(exercise.points[row])}, y = {exercise.label(row)}"]
    with st.container(key="givens"):
        text.show(words("practice.page.now", state=spelt(attempt.state)), *chosen)


def _rows(attempt: Attempt, words: Words, key: str) -> None:
    exercise = attempt.exercise
    with st.container(horizontal=True, gap="xsmall", key="rows"):
        for row, x in enumerate(exercise.points):
            label = f"**{point(row)}**\u2002{bracketed(x)}\u2002{exercise.label(row)}"
            st.button(label, key=f"row-{row + 1}-{key}", on_click=attempt.pick, args=(row,), width="stretch")
        st.button(words("practice.page.over"), key=f"over-{key}", on_click=attempt.pick, args=(None,), width="stretch")


def _boxes(attempt: Attempt, words: Words, key: str) -> None:
    names = attempt.boxes()
    # Only one α changes in a step, so the others need not be typed again.
    kept: State = {name: value for name, value in attempt.state.items() if name in names and name[0] == "α"}

    def box(name: str) -> dict[str, Any]:
        return {"key": f"{name}-{key}", "autocomplete": "off"}

    def submit() -> None:
        values = {}
        for name in names:
            typed = st.session_state[f"{name}-{key}"].strip()
            values[name] = read_number(typed) if typed else kept.get(name)
            if values[name] is None:
                st.session_state["unreadable"] = name
                return
        attempt.answer({name: value for name, value in values.items() if value is not None})

    with st.form(f"answer-{key}", border=False):
        if attempt.task.name.endswith("gram"):
            for _, line in groupby(names, lambda name: name[1]):
                row = st.container(horizontal=True, gap="xsmall", horizontal_alignment="right")
                for name in line:
                    row.text_input(name, placeholder=name, label_visibility="collapsed", width=58, **box(name))
        else:
            row = st.container(horizontal=True, gap="xsmall")
            for name in names:
                stays = written(kept[name]) if name in kept else None
                row.text_input(name, placeholder=stays, width=48 if kept else 100, **box(name))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(words("practice.page.submit"), on_click=submit, type="primary")
            text.show(words("practice.page.unchanged" if kept else "practice.page.numbers"), kind="quiet")


def _score(address: Address, attempt: Attempt) -> None:
    words, code, tasks = address.words, attempt.exercise.code, attempt.finished
    headings, *report = attempt.report(words)
    st.subheader(words("practice.page.score", score=attempt.score, tasks=len(tasks)), anchor=False)
    lost = [[task, slips, helped] for task, mark, slips, helped in report if mark == "0"]
    text.show(words("practice.page.marks" if lost else "practice.page.flawless"), kind="quiet")
    if lost:
        show_table("slips", [headings[0], *headings[2:]], lost)
    sheet = io.StringIO()
    summary = [
        [words("practice.sheet.code"), str(code)],
        [words("practice.report.score"), str(attempt.score), str(len(tasks))],
    ]
    csv.writer(sheet).writerows([*summary, [], headings, *report])
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            words("practice.page.new"), key="next-problem", on_click=new_problem, args=(address, code), type="primary"
        )
        content, name = sheet.getvalue().encode("utf-8-sig"), f"practice-{code}.csv"
        st.download_button(words("practice.page.download"), content, name, "text/csv", key="result", on_click="ignore")
        st.button(words("practice.page.again"), key="again", on_click=st.session_state.pop, args=("attempt", None))
