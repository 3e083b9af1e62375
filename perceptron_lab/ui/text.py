"""Users' text in a page. Streamlit reads labels and messages as Markdown, so it goes through here."""

import html
import re
from typing import Literal

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: str) -> str:
    """Markdown that shows this text as typed, for a label. The joiner stops addresses and :codes: from being seen."""
    return _PUNCTUATION.sub(lambda sign: "\\" + sign[0] + "\u2060", " ".join(text.split()))


def show(*lines: str, kind: Literal["plain", "quiet", "notice", "error"] = "plain") -> None:
    if lines:
        role = {"error": "alert", "notice": "status"}.get(kind, "note")
        paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
        st.html(f'<div class="message {kind}" role="{role}" data-testid="{kind}">{paragraphs}</div>')
