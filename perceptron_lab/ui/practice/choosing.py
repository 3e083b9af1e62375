"""Choosing a problem. Its code, in the address, is all that names it."""

import random
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.practice.exercise import LEVELS, NUMBERS, ORDERS, TOPICS, TOPICS_WITH_ORDERS, Code
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import bound

FIRST_PROBLEM = Code(number=1)


def code_in(address: Address) -> tuple[Code, list[InputError]]:
    try:
        return Code.read(address["code"]) if address["code"] else FIRST_PROBLEM, []
    except InputError as problem:
        return FIRST_PROBLEM, [problem]


def problem_buttons(address: Address, code: Code) -> None:
    words = address.words
    with st.container(horizontal=True, width="content", gap="xsmall"):
        # Widgets drawn in a closed popover would open on their defaults, not on the address's values.
        with (menu := st.popover(words("practice.page.choose"), key="kind", on_change="rerun")):
            if menu.open:
                kind_controls(address, code)
                code_box(address, code)
        st.button(words("practice.page.new"), key="new-problem", on_click=new_problem, args=(address, code))


def new_problem(address: Address, code: Code) -> None:
    address.change(code=str(replace(code, number=random.randrange(NUMBERS))))


def kind_controls(address: Address, code: Code) -> None:
    """Topic, level and order."""
    words = address.words

    def store(name: str, value: Any) -> None:
        order = {"order": "cyclic"} if name == "topic" and value not in TOPICS_WITH_ORDERS else {}
        address.change(code=str(replace(code, **{name: value, **order})))

    def binding(name: str) -> dict[str, Any]:
        shown = bound(address, f"problem-{name}", getattr(code, name), partial(store, name))
        return {"label": words(f"practice.page.{name}"), **shown}

    topics, orders = words.section("practice.topic"), words.section("practice.order")
    st.selectbox(options=TOPICS, format_func=topics.__getitem__, filter_mode=None, **binding("topic"))
    st.segmented_control(options=LEVELS, required=True, **binding("level"))
    if code.topic in TOPICS_WITH_ORDERS:
        st.selectbox(
            options=ORDERS, format_func=lambda name: orders[f"{name}.name"], filter_mode=None, **binding("order")
        )


def code_box(address: Address, code: Code) -> None:
    """A code that cannot be read leaves the problem as it is."""

    def store(typed: str) -> None:
        try:
            address.change(code=str(Code.read(typed)))
        except InputError as problem:
            st.session_state["code-complaint"] = address.words.explain(problem)

    st.text_input(address.words("practice.sheet.code"), max_chars=40, **bound(address, "code", str(code), store))
    if complaint := st.session_state.pop("code-complaint", None):
        text.show(complaint, kind="error")
