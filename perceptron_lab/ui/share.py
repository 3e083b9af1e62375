"""The Share dialog: a link with its QR code, and the run as files."""

from functools import partial

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_lab.exports import FORMATS
from perceptron_lab.exports.replay_page import replay_page
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import Lab
from perceptron_lab.server.launch import class_address
from perceptron_lab.sharing.links import VERSION, pack_table
from perceptron_lab.sharing.saved_lab import save
from perceptron_lab.ui import text
from perceptron_lab.ui.player import component


def share_button(words: Words, title: str, lab: Lab | None, replay: bytes, is_private: bool = False) -> None:
    """`is_private` says that the data came from a file, which goes into a link only when a person asks."""
    if st.button(words("share.button"), key="share"):
        st.dialog(words("share.title"), width="large")(_dialog)(words, title, lab, replay, is_private)


def show_link(words: Words, query: dict[str, str] | None = None) -> None:
    """The page's address as it stands in the browser, with these keys added, and its QR code."""
    host = class_address(st.get_option("server.address") or "0.0.0.0")
    added = {"v": str(VERSION), "lang": words.lang} | (query or {})
    component("share")(key="link", data={"phrases": words.section("share"), "query": added, "host": host})


def _dialog(words: Words, title: str, lab: Lab | None, replay: bytes, is_private: bool) -> None:
    link, choices = st.columns([3, 2], gap="medium")
    with choices:
        query = {"bare": "1"} if st.checkbox(words("share.bare"), key="share-bare") else {}
        if is_private and lab:
            table = pack_table(lab.dataset, lab.test_file) if st.query_params.get("data") == "upload" else None
            if table and st.checkbox(words("share.include"), key="share-include"):
                query |= {"data": "table", "table": table}
            else:
                text.show(words("share.private" if table else "share.private_large"), kind="notice")
        _downloads(words, title, lab, replay)
    with link:
        show_link(words, query)


def _downloads(words: Words, title: str, lab: Lab | None, replay: bytes) -> None:
    """Each file is made only when its button is pressed."""
    for suffix, (mime, write) in FORMATS.items():
        if suffix == ".html":
            make = partial(lambda: replay_page(replay, title, words).encode())
        elif lab and (suffix != ".json" or _can_be_saved(lab, words)):
            make = partial(write, lab, words)
        else:
            continue
        name, label = f"perceptron-lab{suffix}", words(f"share.format{suffix}")
        st.download_button(label, make, name, mime, key=f"download-{suffix[1:]}", on_click="ignore", width="stretch")
    text.show(words("share.pictures"), kind="quiet")


def _can_be_saved(lab: Lab, words: Words) -> bool:
    try:
        return lab.dataset.X.size < 200_000 or bool(save(lab))
    except InputError as problem:
        text.show(words.explain(problem), kind="notice")
        return False
