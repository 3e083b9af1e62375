"""The player's place in a page."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from perceptron_lab.server.routes import assets_url

Event = dict[str, Any]


@cache
def component(module: str) -> Any:
    """A component whose code is a module of the player, fetched from the lab's own route and cached by browsers."""
    loader = f"""
        const module = await import(new URL("{assets_url()}{module}.js", location));
        export default module.mount;
    """
    # Plotly cannot draw inside a shadow root.
    return st.components.v2.component(f"perceptron_lab_{module}", js=loader, isolate_styles=False)


def show_player(replay: bytes, on_event: Callable[[Event], None] | None = None, key: str = "player") -> None:
    """`replay` comes from `Replay.encode`. An event is a pick or an edit; it comes from a browser, so check it."""

    def received() -> None:
        event = st.session_state[key].get("event")
        if on_event and isinstance(event, dict) and event.get("type") != "wake":
            on_event(event)

    summons = st.session_state.get("summons", 0) % 256
    component("embed")(key=key, data=replay + bytes([summons]), on_event_change=received)


def summon_player() -> None:
    """Has the player scroll into sight, at the step that the address names."""
    st.session_state["summons"] = st.session_state.get("summons", 0) + 1
