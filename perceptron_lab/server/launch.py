"""Starting the app from the command line."""

import socket
import threading
import time
import webbrowser

import click

from perceptron_core.errors import InputError
from perceptron_lab import APP_ROOT
from perceptron_lab.language import Words

_EVERY_ADDRESS = ("0.0.0.0", "::")


def class_address(host: str) -> str | None:
    """This computer's address as students reach it, or None if the server listens on this computer alone."""
    if host in ("127.0.0.1", "localhost", "::1"):
        return None
    if host not in _EVERY_ADDRESS:
        return host
    import psutil

    interfaces = psutil.net_if_stats()
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in interfaces and interfaces[name].isup
    ]
    # Home and campus networks come before the ranges that virtual machines take.
    usable = sorted(
        (a for a in addresses if not a.startswith(("127.", "169.254."))), key=lambda a: a.startswith("172.")
    )
    return usable[0] if usable else socket.gethostname()


def serve(host: str, port: int, open_browser: bool, words: Words, base_path: str = "") -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError, UnicodeError) as problem:
        raise InputError("cannot_listen", host=host, port=port, reason=str(problem)) from None
    path = base_path.strip("/")
    here = "127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host

    def url(address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{port}/{path and path + '/'}"

    click.echo(words("serve.running", url=url(here)))
    if address := class_address(host):
        click.echo(words("serve.students", url=url(address)))
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(here, port, url(here)), daemon=True).start()

    from streamlit.web.cli import main

    from perceptron_lab.server.no_delay import send_without_delay

    send_without_delay()
    # Through Streamlit's own command, since `App.run` would not find the packaged configuration.
    flags = {"address": host, "port": port, "baseUrlPath": path, "headless": "true"}
    main(["run", str(APP_ROOT / "app.py"), *(f"--server.{name}={value}" for name, value in flags.items())])


def _open_when_ready(host: str, port: int, url: str) -> None:
    for _ in range(300):
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(url)
            return
