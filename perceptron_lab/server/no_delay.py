"""Turning off Nagle's algorithm, which holds a page's messages until the browser has acknowledged the first.

That adds about 40 ms to every change of a setting. asyncio turns it off by itself, but not on the socket that
Streamlit makes, and Streamlit has no option for it. Connections inherit the choice from the listening socket.
"""

import socket

from streamlit.web.server.starlette import starlette_server

_bind = starlette_server._bind_socket


def send_without_delay() -> None:
    def bind(address: str, port: int, backlog: int) -> socket.socket:
        listener = _bind(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return listener

    starlette_server._bind_socket = bind
