"""What the lab wraps around Streamlit's web application."""

import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from perceptron_lab.course import PAGES
from perceptron_lab.server.first_load import FirstLoad, compress_ahead


def middleware() -> list[Middleware]:
    return [Middleware(FirstLoad, pages=tuple(PAGES.values()))]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Beside one student's long job, another's page waits this long for each of its hundreds of thread switches.
    # At Python's 5 ms that comes to seconds. Windows waits in whole milliseconds.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    threading.Thread(target=_get_ready, daemon=True).start()
    threadpool_limits(1)  # visitors already fill the cores, and BLAS threads that wait for one another crawl
    gc.freeze()  # what is loaded by now stays for good, so no collection need look at it again
    yield


def _get_ready() -> None:
    """Slow things that happen once, done while the browser opens and not while a class waits."""
    compress_ahead()
    import_module("perceptron_lab.data.reader")  # and with it pandas
