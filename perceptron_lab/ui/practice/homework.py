"""Check my homework: a problem and a table of steps in, the first wrong step and the replay there out."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from perceptron_core import InputError, Settings
from perceptron_core.options import choice
from perceptron_core.settings import DEFAULTS, OPTIONS, why_unused
from perceptron_lab.language import Words
from perceptron_lab.player.replay import Replay, view
from perceptron_lab.player.runs import recorded, unrun
from perceptron_lab.player.scenes import scene
from perceptron_lab.practice.exercise import ORDERS, Code
from perceptron_lab.practice.generator import exercise, problem_with_steps
from perceptron_lab.practice.homework import Homework, check_homework
from perceptron_lab.practice.marking import ANY_MISTAKE
from perceptron_lab.practice.values import columns
from perceptron_lab.practice.working import correction, hint
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.notation import listed
from perceptron_lab.runs.sources import PAGE_CAPS
from perceptron_lab.runs.spelling import plain
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import bound, control
from perceptron_lab.ui.lab.memory import File, claim_upload, memory
from perceptron_lab.ui.player import show_player
from perceptron_lab.ui.practice.choosing import code_box

_RULES = {
    "algorithm": choice("primal", "dual", "kernel"),
    "order": choice(*ORDERS),
    **{
        name: OPTIONS[name]
        for name in ("tie", "eta", "w0", "b0", "no_bias", "rows", "kernel", "gamma", "degree", "coef0")
    },
    "epochs": PAGE_CAPS["epochs"],
}
HOMEWORK = {"source": choice("points", "code"), **_RULES}

_TEXTBOOK_POINTS = "x1, x2, y\n3, 3, +1\n4, 3, +1\n1, 1, -1"
_TABLE_WITH_A_SLIP = "row, w1, w2, b\nx1, 3, 3, 1\nx3, 2, 2, 0\nx3, 1, 1, 0\nx3, 0, 0, -1"


@dataclass
class Desk:
    """What the student has handed in. It lasts for this visit, and is in no link."""

    typed: dict[str, str] = field(default_factory=lambda: {"points": _TEXTBOOK_POINTS, "steps": ""})
    files: dict[str, File] = field(default_factory=dict)
    uploads: int = 0

    def file(self, name: str, words: Words) -> File:
        return self.files.get(name) or File(words("lab.pasted"), self.typed[name].encode("utf-8", "replace"))


@dataclass(frozen=True)
class Marked:
    replay: bytes
    homework: Homework | None = None  # None until there are steps to check


def show_homework(address: Address, code: Code) -> None:
    words = address.words
    desk: Desk = st.session_state.setdefault("desk", Desk())
    inputs, outcome = st.columns([1, 2.6], gap="medium")
    handed_in = (tuple(address.values.items()), tuple(desk.typed.values()), tuple(desk.files.values()), words)
    notes: list[str] = []
    headings, marked, errors = "", None, []
    try:
        lab, notes = memory().latest("homework-lab", handed_in, lambda: _lab(address, code, desk))
        headings = listed(["row", *map(plain, columns(lab.problem))])
        marked = memory().latest("homework", handed_in, partial(_mark, lab, desk, words))
    except InputError as problem:
        errors.append(words.explain(problem))
    with inputs.container(key="desk"):
        _inputs(address, code, desk, headings)
    with outcome.container(key="outcome"):
        with st.container(gap="xsmall"):
            text.show(*errors, kind="error")
            if marked and marked.homework:
                _verdict(marked.homework, words)
            elif marked:
                text.show(words("practice.page.waiting"))
        if marked:
            _replay(address, marked)
        if marked and marked.homework and marked.homework.verdict.slips:
            with st.container(key="result-shown"):
                text.show(words("practice.check.worked"), *correction(marked.homework.verdict, words))
        text.show(*notes, kind="quiet")


def _inputs(address: Address, code: Code, desk: Desk, headings: str) -> None:
    words = address.words
    control(address, "source", phrase="practice.source", buttons=True, label_visibility="collapsed", width="stretch")
    if address["source"] == "code":
        code_box(address, code)
    else:
        _hand_in(address, desk, "points", height=124)
        with (menu := st.popover(words("practice.page.rules"), key="rules", width="stretch", on_change="rerun")):
            for name in _RULES if menu.open else ():
                if not why_unused(name, DEFAULTS | address.values):
                    control(address, name, help=words(f"option.{name}.help"))
    _hand_in(address, desk, "steps", height=170, placeholder=headings)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(words("practice.page.check"), key="check", type="primary")  # leaving the box is what sends its text
        if not desk.typed["steps"] and "steps" not in desk.files:
            st.button(
                words("practice.page.example"), key="example", on_click=_example, args=(address,), type="tertiary"
            )


def _hand_in(address: Address, desk: Desk, name: str, height: int, placeholder: str = "") -> None:
    """A box to type or paste in, and a file picker. Whichever was used last counts."""
    words, key = address.words, f"{name}-file-{desk.uploads}"

    def typed(content: str) -> None:
        desk.typed[name] = content
        desk.files.pop(name, None)

    def uploaded() -> None:
        if file := claim_upload(key):
            desk.files[name], desk.typed[name] = file, ""
            desk.uploads += 1

    label = words(f"practice.page.{name}")
    placeholder = words("practice.page.file", name=desk.files[name].name) if name in desk.files else placeholder
    with st.container(key=f"hand-in-{name}"):
        st.text_area(label, height=height, placeholder=placeholder, **bound(address, name, desk.typed[name], typed))
        st.file_uploader(label, key=key, on_change=uploaded, label_visibility="collapsed")


def _example(address: Address) -> None:
    st.session_state["desk"] = Desk({"points": _TEXTBOOK_POINTS, "steps": _TABLE_WITH_A_SLIP})
    address.go({"mode": "check", "code": address["code"]})


def _lab(address: Address, code: Code, desk: Desk) -> tuple[Lab, list[str]]:
    """The problem, and how it was read."""
    from perceptron_lab.data.reader import describe, read  # pandas is slow to load

    words = address.words
    if address["source"] == "code":
        return Lab(exercise(code).dataset, problem_with_steps(code).settings), [exercise(code).statement(words)]
    settings = Settings.keeping_what_applies(
        {name: address[name] for name in _RULES} | {"max_work": PAGE_CAPS["max_work"].default}
    )
    file = desk.file("points", words)
    reading = read(file.content, file.name, words=words)
    lab = Lab(reading.dataset, settings)
    return lab, [*describe(reading, words), *map(words.explain, reading.notices)]


def _mark(lab: Lab, desk: Desk, words: Words) -> Marked:
    from perceptron_lab.practice.step_table import read_steps

    problem, file = lab.problem, desk.file("steps", words)
    if not file.content.strip():
        points = scene(lab, words, pointsOnly=True, plain=True)
        return Marked(Replay([unrun(lab.dataset, lab.settings)], [points], transport=False).encode(words))
    homework = check_homework(problem, read_steps(file.content, file.name, problem))
    verdict, settings = homework.verdict, homework.problem.settings
    step = min(verdict.right_steps + 1, verdict.trace.updates) * ("wrong_start" not in verdict.slips)
    if verdict.is_endless:
        step = verdict.right_steps
    cap = max(PAGE_CAPS["max_updates"].default, step)
    shown = Lab(lab.dataset, replace(settings, max_updates=cap))
    if settings.order == ANY_MISTAKE or shown.trace.updates < step:  # the student's own route, or on through a cycle
        shown = Lab(lab.dataset, verdict.trace.settings)
    stage = [scene(shown, words, grow=1.1), view("arithmetic")]
    replay = Replay([recorded(shown, words)], stage, more=[view("table")], opens_at=step)
    return Marked(replay.encode(words), homework)


def _replay(address: Address, marked: Marked) -> None:
    """A player keeps its step for as long as the run is the same, so each result gets a player of its own."""
    key = f"homework-player-{hash(marked.replay)}"
    if key not in st.session_state:
        address.change()  # which drops the last player's step
    show_player(marked.replay, key=key)


def _verdict(homework: Homework, words: Words) -> None:
    verdict = homework.verdict
    if not verdict.slips:
        with st.container(key="result-right"):
            text.show(homework.headline(words))
        return
    with st.container(key="verdict"):
        reason = words("practice.sentence_gap").join(homework.reason(words))
        text.show(
            homework.headline(words), reason, words("practice.check.hint", hint=hint(verdict, words)), kind="error"
        )
    if convention := homework.convention(words):
        text.show(convention, kind="notice")
