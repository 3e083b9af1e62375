"""The practice page's layout, and the values that its address holds."""

from functools import cache
from pathlib import Path

import streamlit as st

from perceptron_core.options import choice
from perceptron_core.settings import OPTIONS
from perceptron_lab.practice.worksheets import COUNT
from perceptron_lab.sharing.links import LinkOptions
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import control
from perceptron_lab.ui.frame import heading
from perceptron_lab.ui.practice.choosing import code_in, problem_buttons
from perceptron_lab.ui.practice.homework import HOMEWORK, show_homework
from perceptron_lab.ui.practice.solving import show_exercise
from perceptron_lab.ui.practice.worksheets import show_worksheets
from perceptron_lab.ui.share import show_link

PRACTICE: LinkOptions = {
    "mode": choice("solve", "check", "sheets"),
    "code": None,
    "count": COUNT,
    "seed": OPTIONS["seed"],
    **HOMEWORK,
}


def show_practice() -> None:
    address = Address("practice", PRACTICE)
    words, mode = address.words, address["mode"]
    code, problems = code_in(address)
    st.html(_styles())
    if not address.is_bare:
        if heading(address).button(words("practice.page.share"), key="share"):
            st.dialog(words("practice.page.share"))(show_link)(words, {"code": str(code)})
        with st.container(horizontal=True, vertical_alignment="center", key="practice-bar"):
            control(address, "mode", phrase="practice.mode", buttons=True, label_visibility="collapsed")
            if mode == "solve":
                problem_buttons(address, code)
    with st.container():
        text.show(*map(words.explain, address.notices), *map(words.explain, problems), kind="notice")
    with st.container(key=f"practice-{mode}"):
        {"solve": show_exercise, "check": show_homework, "sheets": show_worksheets}[mode](address, code)


@cache
def _styles() -> str:
    return f"<style>{Path(__file__).with_name('practice.css').read_text('utf-8')}</style>"
