"""What every page has around it: navigation, styles, its heading and the choice of language."""

import json
import re
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from perceptron_lab import APP_ROOT
from perceptron_lab.course import LESSON_NAMES, PAGES
from perceptron_lab.language import LANGUAGES, Words
from perceptron_lab.server.turns import Turns
from perceptron_lab.ui.address import Address, current_words


def page_file(name: str) -> Path:
    return APP_ROOT / "pages" / f"{name}.py"


@Turns().take()
def navigate() -> None:
    words, is_bare = current_words(), st.query_params.get("bare") == "1"
    st.set_page_config(layout="wide", page_icon=_icon())
    pages = [
        st.Page(page_file(name), title=_tab(name, words), url_path=path or None, default=not path)
        for name, path in PAGES.items()
    ]
    page = st.navigation(pages, position="hidden" if is_bare else "top", expanded=True)
    st.html(_styles(words.lang, is_bare))
    page.run()


def heading(address: Address) -> DeltaGenerator:
    """Draws the page's question and the language switch, and returns the place for buttons between them."""
    words, title = address.words, address.words(f"page.{address.page}.title")
    st.set_page_config(page_title=f"{title} · {words('product')}")
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False, width="stretch")
        buttons = st.container(horizontal=True, width="content", vertical_alignment="center", key="heading-buttons")
        for lang in LANGUAGES:
            if lang != words.lang:
                st.button(
                    Words(lang)("language_name"), key=f"lang-{lang}", on_click=_speak, args=(lang,), type="tertiary"
                )
    return buttons


def _speak(lang: str) -> None:
    # The server's copy of the step is stale; the player writes the right one back.
    kept = {name: value for name, value in st.query_params.items() if name not in ("step", "check")}
    st.query_params.from_dict(kept | {"lang": lang})


def _tab(name: str, words: Words) -> str:
    tab = words(f"page.{name}.tab")
    return f"{LESSON_NAMES.index(name) + 1} {tab}" if name in LESSON_NAMES else tab


@cache
def _icon() -> str:
    return Path(__file__).with_name("icon.svg").read_text("utf-8")


@cache
def _styles(lang: str, is_bare: bool) -> str:
    sheet = re.sub(r"/\*.*?\*/", "", Path(__file__).with_name("frame.css").read_text("utf-8"), flags=re.DOTALL)
    phrases = "".join(
        f"--{name}:{json.dumps(text, ensure_ascii=False)};" for name, text in Words(lang).section("css").items()
    )
    bare = "[data-testid=stHeader]{display:none}:root{--below-header:0.6rem}" if is_bare else ""
    return f"<style>{sheet}:root{{{phrases}}}{bare}</style>"
