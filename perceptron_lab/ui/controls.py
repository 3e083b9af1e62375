"""Widgets made from an option's declaration. Each shows the address's value, and writes a change back there."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from perceptron_core.errors import InputError
from perceptron_core.options import Option
from perceptron_lab.language import number
from perceptron_lab.runs.spelling import parse, spell
from perceptron_lab.sharing.links import defaults_of
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address


def control(
    address: Address,
    name: str,
    *,
    phrase: str | None = None,
    stops: Sequence[Any] = (),
    buttons: bool = False,
    **look: Any,
) -> None:
    """A menu, a switch or a box to type in, by the option's kind. `stops` narrows it to a few values.

    Its label is the phrase `<phrase>.label`, by default `option.<name>.label`; a choice's is `<phrase>.<choice>`.
    """
    option, words, value = address.options[name], address.words, address[name]
    assert option is not None
    phrase = phrase or f"option.{name}"
    label = words(f"{phrase}.label")
    if option.kind == "flag":
        st.toggle(label, **bound(address, name, value), **look)
    elif option.kind != "choice" and not stops:
        _typed(address, name, option, label, **look)
    else:
        offered = list(stops or option.choices)
        if value not in offered:  # a link may hold any value that is in range
            offered = [*offered, value] if option.kind == "choice" else sorted([*offered, value])
        named = (lambda choice: words(f"{phrase}.{choice}")) if option.kind == "choice" else number
        if buttons:
            st.segmented_control(
                label, offered, format_func=named, required=True, wrap=True, **bound(address, name, value), **look
            )
        else:
            st.selectbox(label, offered, format_func=named, filter_mode=None, **bound(address, name, value), **look)


def reset_button(address: Address) -> None:
    if address.values != defaults_of(address.options):
        st.button(address.words("page.reset"), key="reset", on_click=address.go, args=({},), type="tertiary")


def bound(address: Address, name: str, value: Any, store: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `value` and hands a change to `store`, or to the address."""
    key = _key(address, name)
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if store:
            store(st.session_state[key])
        else:
            address.change(**{name: st.session_state[key]})

    return {"key": key, "on_change": changed}


def _key(address: Address, name: str) -> str:
    return f"{address.page}-{name}-{address.words.lang}"


def _typed(address: Address, name: str, option: Option, label: str, **look: Any) -> None:
    """Text, not a number box, so that 1/3 and 1e-6 can be typed. What cannot be read stays there to be corrected."""
    complaint_key = f"{_key(address, name)}-complaint"
    current = spell(option, address[name])

    def store(typed: str) -> None:
        try:
            address.change(**{name: parse(name, option, typed)})
            st.session_state.pop(complaint_key, None)
        except InputError as problem:
            st.session_state[complaint_key] = (current, typed, address.words.explain(problem))

    beside, typed, complaint = st.session_state.get(complaint_key, (None, "", ""))
    st.text_input(label, **bound(address, name, typed if beside == current else current, store), **look)
    if beside == current:
        text.show(complaint, kind="error")
