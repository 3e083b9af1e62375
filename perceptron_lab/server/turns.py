"""Pages take turns. Sixty threads that pass the interpreter to and fro need twice as long as one after another."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

_PATIENCE = 0.05  # seconds; after this a long job goes on beside the others, and holds nobody up


class Turns:
    def __init__(self, patience: float = _PATIENCE) -> None:
        self._patience, self._queue, self._last_is_done = patience, Lock(), Event()
        self._last_is_done.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._last_is_done.wait(self._patience)
            self._last_is_done = is_done = Event()
        try:
            yield
        finally:
            is_done.set()
