"""The routes that the lab adds to Streamlit's: the player's files, QR codes and animations."""

import io
from pathlib import Path

import segno
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from perceptron_core.errors import InputError
from perceptron_lab.exports.animation import MOST_BYTES, animation
from perceptron_lab.server.assets import GZIPPED, fingerprint, gzipped, media_type, player_files

_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}


def base_url() -> str:
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}/" if path else "/"


def assets_url() -> str:
    return f"{base_url()}lab-assets/{fingerprint()}/"


def routes() -> list[Route]:
    folder = f"{base_url()}lab-assets/{{fingerprint}}"
    return [
        Route(f"{folder}/qr.svg", _qr_code),
        Route(f"{folder}/animation.gif", _animation, methods=["POST"]),
        Route(f"{folder}/{{name:path}}", _player_file),
    ]


async def lasting_file(request: Request, path: Path) -> Response:
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(path, headers=_FOR_GOOD, media_type=media_type(path))
    content = GZIPPED.get(path) or await run_in_threadpool(gzipped, path)  # nobody else waits while it is compressed
    return Response(content, headers=_FOR_GOOD | {"Content-Encoding": "gzip"}, media_type=media_type(path))


async def _player_file(request: Request) -> Response:
    path = player_files().get(request.path_params["name"])
    return await lasting_file(request, path) if path else Response(status_code=404)


def _qr_code(request: Request) -> Response:
    text, picture = request.query_params.get("text", ""), io.BytesIO()
    if not 0 < len(text.encode()) <= 2000:
        return Response(status_code=400)
    segno.make_qr(text, error="l").save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


async def _animation(request: Request) -> Response:
    # Another site's page cannot send this content type without asking first, and nothing here says yes.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    if not int(request.headers.get("content-length", MOST_BYTES)) < MOST_BYTES:
        return Response(status_code=413)
    try:
        return Response(await run_in_threadpool(animation, await request.body()), media_type="image/gif")
    except InputError:
        return Response(status_code=400)
