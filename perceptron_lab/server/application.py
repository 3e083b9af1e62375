"""What the lab wraps around Streamlit's web application."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from perceptron_lab.course import PAGES
from perceptron_lab.server.first_load import FirstLoad, compress_ahead


def middleware() -> list[Middleware]:
    return [Middleware(FirstLoad, pages=tuple(PAGES.values()))]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=compress_ahead, daemon=True).start()
    threadpool_limits(1)  # visitors already fill the cores, and BLAS threads that wait for one another crawl
    gc.freeze()  # what is loaded by now stays for good, so no collection need look at it again
    yield
