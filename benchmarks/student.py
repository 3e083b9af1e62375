"""A student with no browser, who speaks Streamlit's protocol. An action returns the seconds that it took."""

import asyncio
import json
import random
import re
import struct
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackendOperationRequest, BackMsg
from streamlit.proto.Common_pb2 import FileURLsRequest, StringArray
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from urllib3 import encode_multipart_formdata
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.servers import HOST, Server

_PATIENCE = 120  # seconds for any one answer


class PageError(Exception):
    """The page did not show what was asked for, so its time means nothing."""


class Student:
    def __init__(self, server: Server, socket: ClientConnection) -> None:
        self.server, self.socket = server, socket
        self.page = self.query = self.session = ""
        self.elements: list[tuple[str, Any]] = []  # each with its kind
        self.held: dict[str, WidgetState] = {}  # a browser sends these again with every change

    async def open(self, link: str) -> float:
        self.page, _, self.query = link.partition("?")
        self.held.clear()
        return await self._rerun()

    async def set(self, key: str, **value: Any) -> float:
        """Gives a value, named as in `WidgetState`, to the widget whose key matches."""
        state = WidgetState(id=self.widget(key).id, **value)
        held = list(self.held.values())
        if not state.trigger_value:
            self.held[state.id] = state
        return await self._rerun(*held, state)

    async def change_a_setting(self, chance: random.Random) -> float:
        """Picks another option of any menu or row of buttons. On a page with none, changes the language."""
        changes = []
        for kind, widget in self.elements:
            if kind == "selectbox":
                others = [option for option in widget.options if option != widget.raw_value]
                changes.append([WidgetState(id=widget.id, string_value=option) for option in others])
            elif kind == "button_group":
                others = [option.content for option in widget.options if option.content not in widget.raw_values]
                changes.append(
                    [WidgetState(id=widget.id, string_array_value=StringArray(data=[text])) for text in others]
                )
        if offered := [states for states in changes if states]:
            return await self._rerun(chance.choice(chance.choice(offered)))
        return await self.set("lang-..", trigger_value=True)

    async def upload(self, name: str, content: bytes) -> float:
        began = time.perf_counter()
        request = FileURLsRequest(request_id=name, file_names=[name], session_id=self.session)
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())
        urls = (await self._until("file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        await self.set(r"upload-\d+", file_uploader_state_value={"uploaded_file_info": [file]})
        self.held.clear()
        return time.perf_counter() - began

    async def download(self, key: str) -> float:
        """Has the server make the file behind a button."""
        began, request = time.perf_counter(), BackendOperationRequest(request_id=key, session_id=self.session)
        request.deferred_file.file_id = self.widget(key).deferred_file_id
        await self.socket.send(BackMsg(backend_operation_request=request).SerializeToString())
        if not (await self._until("backend_operation_response")).backend_operation_response.deferred_file.url:
            raise PageError(f"{self} made no file for {key}")
        return time.perf_counter() - began

    def widget(self, key: str) -> Any:
        for _, element in self.elements:
            if re.search(f"-{key}$", getattr(element, "id", "")):
                return element
        raise PageError(f"{self} has no {key}")

    def of_kind(self, kind: str) -> list[Any]:
        return [element for its_kind, element in self.elements if its_kind == kind]

    @property
    def complaints(self) -> list[str]:
        """The errors that the page words for the student."""
        return [html.body for html in self.of_kind("html") if 'role="alert"' in html.body]

    def replay(self, key: str = "player") -> dict[str, Any]:
        """The player's data, once it is seen to hold all of its weights."""
        content = self.widget(key).bytes
        (length,) = struct.unpack_from("<I", content)
        replay: dict[str, Any] = json.loads(content[8 : 8 + length])
        _, offset, count = replay["runs"][0]["weights"]["$array"]
        if not count or len(content) < 8 + length + offset + 8 * count:
            raise PageError(f"{self} got a replay without its weights")
        return replay

    def check(self) -> None:
        """That a page of the lab has what a student came for."""
        if self.page == "practice":
            self.widget("practice-mode-..")
        else:
            self.replay()

    def __str__(self) -> str:
        return f"/{self.page}?{self.query[:200]}"

    async def _rerun(self, *changed: WidgetState) -> float:
        began, message = time.perf_counter(), BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string, state.context_info.locale = self.page, self.query, "en"
        state.widget_states.widgets.extend(changed)
        await self.socket.send(message.SerializeToString())
        while (await self._until("script_finished")).script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        if self.of_kind("exception"):
            raise PageError(f"{self} raised an exception")
        return time.perf_counter() - began

    async def _until(self, wanted: str) -> ForwardMsg:
        async with asyncio.timeout(_PATIENCE):
            while True:
                message: ForwardMsg = ForwardMsg.FromString(await self.socket.recv(decode=False))
                self._note(message)
                if message.WhichOneof("type") == wanted:
                    return message

    def _note(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session":
                self.session, self.elements = message.new_session.initialize.session_id, []
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta":
                delta = message.delta
                holder = delta.add_block if delta.HasField("add_block") else delta.new_element
                if kind := holder.WhichOneof("type"):
                    self.elements.append((kind, getattr(holder, kind)))

    def _put(self, path: str, name: str, content: bytes) -> None:
        with closing(HTTPConnection(HOST, self.server.port, timeout=_PATIENCE)) as http:
            http.request("GET", "/_stcore/health")  # as in a browser, this gives the token that an upload needs
            health = http.getresponse()
            health.read()
            cookie = health.headers["Set-Cookie"].partition(";")[0]
            body, kind = encode_multipart_formdata({"file": (name, content)})
            token = cookie.partition("=")[2]
            http.request("PUT", path, body, {"Content-Type": kind, "Cookie": cookie, "X-Xsrftoken": token})
            if (status := http.getresponse().status) != 204:
                raise PageError(f"The upload of {name} got status {status}")


@asynccontextmanager
async def arriving(server: Server) -> AsyncIterator[Student]:
    async with connect(
        f"ws://{HOST}:{server.port}/_stcore/stream",
        subprotocols=[Subprotocol("streamlit")],
        proxy=None,
        max_size=None,
        ping_interval=None,
        open_timeout=_PATIENCE,
    ) as socket:
        yield Student(server, socket)
