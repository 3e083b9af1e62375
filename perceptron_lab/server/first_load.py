"""A quick first visit. Streamlit sends its own scripts uncompressed, and would load the player only after them."""

from functools import cache
from pathlib import Path

import streamlit
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from perceptron_lab.server.assets import PLOTLY, gzipped, player_files
from perceptron_lab.server.routes import assets_url, base_url, lasting_file

_STATIC = Path(streamlit.__file__).parent / "static"


class FirstLoad:
    def __init__(self, app: ASGIApp, pages: tuple[str, ...]) -> None:
        self.app, self.pages = app, pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._answer(Request(scope)) if scope.get("method") == "GET" else None
        await (response or self.app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response | None:
        name = request.scope["path"].removeprefix(base_url())
        if name in self.pages:
            return HTMLResponse(_index(), headers={"Cache-Control": "no-cache"})
        script = _streamlit_files().get(name)
        return await lasting_file(request, script) if script else None


def compress_ahead() -> None:
    for path in (PLOTLY, *_STATIC.glob("static/js/index.*.js")):
        gzipped(path)


@cache
def _streamlit_files() -> dict[str, Path]:
    paths = [*_STATIC.glob("static/js/*.js"), *_STATIC.glob("static/css/*.css")]
    return {path.relative_to(_STATIC).as_posix(): path for path in paths}


@cache
def _index() -> str:
    """Streamlit's page, with hints to fetch the player meanwhile."""
    modules = [name for name in player_files() if name.endswith(".js") and name not in (PLOTLY.name, "standalone.js")]
    hints = [f'<link rel="modulepreload" href="{assets_url()}{name}">' for name in modules]
    hints.append(f'<link rel="preload" as="style" href="{assets_url()}player.css">')
    hints.append(f'<link rel="preload" as="script" fetchpriority="low" href="{assets_url()}{PLOTLY.name}">')
    # Otherwise a deep link makes Streamlit look for its server under the page's path first, and get a 404.
    hints.append(f'<script>window.__streamlit = {{BACKEND_BASE_URL: location.origin + "{base_url()}"}}</script>')
    return (_STATIC / "index.html").read_text("utf-8").replace("</head>", "".join(hints) + "</head>")
