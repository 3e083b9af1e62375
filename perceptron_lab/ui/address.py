"""A page's values live in its address, so reload, Back and a pasted link all show the same thing."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from perceptron_lab.language import LANGUAGES, Notice, Words, best_language
from perceptron_lab.sharing.links import LinkOptions, read_link, write_link


def current_words() -> Words:
    """The address's language, else the one last used in this visit, else the browser's."""
    lang = st.query_params.get("lang")
    if lang not in LANGUAGES:
        lang = st.session_state.get("lang") or best_language(st.context.locale)
    st.session_state["lang"] = lang
    return Words(lang)


class Address:
    def __init__(self, page: str, options: LinkOptions) -> None:
        self.page, self.options = page, options
        self.words = current_words()
        self.values, self.notices = self._read()
        self.is_bare = st.query_params.get("bare") == "1"

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def change(self, **changes: Any) -> None:
        """For a widget's callback. It reads the address afresh, since another callback may have run first."""
        self.go(self._read()[0] | changes)

    def go(self, values: Mapping[str, Any], step: int | None = None) -> None:
        """Moves to these values, and to the defaults of all others."""
        kept = {"lang": self.words.lang} | ({"bare": "1"} if self.is_bare else {})
        st.query_params.from_dict(write_link(values, self.options) | kept | ({"step": str(step)} if step else {}))

    def _read(self) -> tuple[dict[str, Any], list[Notice]]:
        return read_link(st.query_params.to_dict(), self.options)
