"""Worksheets for a class: the choices, the two downloads, and the first sheet as it will print."""

import streamlit as st

from perceptron_lab.exports import FORMATS
from perceptron_lab.practice.answer_key import answer_key
from perceptron_lab.practice.exercise import Code
from perceptron_lab.practice.worksheets import Batch, worksheets_html
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.controls import control
from perceptron_lab.ui.practice.choosing import kind_controls


def show_worksheets(address: Address, code: Code) -> None:
    words, batch = address.words, Batch(code, address["count"], address["seed"])

    def sheets() -> str:
        return worksheets_html(batch.exercises, words)

    def key() -> bytes:
        return answer_key(batch.exercises, words)

    choices, preview = st.columns([1, 2.6], gap="medium")
    with choices.container(gap="xsmall"):
        kind_controls(address, code)
        with st.container(horizontal=True):
            control(address, "count", phrase="practice.count")
            control(address, "seed", phrase="practice.seed")
        sheets_name, key_name = batch.file_names(words)
        label = words("practice.page.download_sheets", count=batch.count)
        st.download_button(
            label, sheets, sheets_name, "text/html", key="sheets", on_click="ignore", type="primary", width="stretch"
        )
        label = words("practice.page.download_key")
        st.download_button(label, key, key_name, FORMATS[".xlsx"].mime, key="key", on_click="ignore", width="stretch")
        text.show(words("practice.page.printing"), kind="quiet")
    with preview.container(key="preview"):
        st.iframe(worksheets_html(Batch(code, 1, batch.seed).exercises, words), height=1080)
