"""What the lab page keeps for one visit. Files stay here, in memory, and reach no other visitor."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from perceptron_core.errors import InputError
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.data.reading import Choices
from perceptron_lab.runs.lab import Lab

if TYPE_CHECKING:
    from perceptron_lab.ui.lab.run import Shown

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes


def claim_upload(key: str) -> File | None:
    """The file in a picker. Streamlit is told to drop its own copy, which it would keep for the whole visit."""
    upload, context = st.session_state[key], get_script_run_ctx()
    if upload is None:
        return None
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
    return File(upload.name, upload.getvalue())


@dataclass
class Memory:
    file: File | None = None
    choices: Choices = field(default_factory=Choices)
    test_file: File | None = None
    own: Lab | None = None  # the data in use: the file as last read, a saved lab, or an edited table
    link: dict[str, str] = field(default_factory=dict)  # the lab's address, to come back to
    shown: "Shown | None" = None  # the last run that worked, which stays up when the next one does not
    refused: InputError | None = None  # why the last file was not taken
    undo: deque[tuple[float, ...]] = field(default_factory=lambda: deque(maxlen=100))
    drawing: dict[str, tuple[float, ...]] = field(default_factory=dict)  # the points last drawn, and their axes
    uploads: int = 0
    _latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def latest(self, job: str, key: Hashable, make: Callable[[], Result]) -> Result:
        """The result of `make`, done again only when the key changes. Each job keeps its last result alone."""
        if job not in self._latest or self._latest[job][0] != key:
            try:
                self._latest[job] = (key, make())
            except InputError as problem:
                self._latest[job] = (key, problem)
        result = self._latest[job][1]
        if isinstance(result, InputError):
            raise result.with_traceback(None)
        return result  # type: ignore[no-any-return]


def memory() -> Memory:
    kept: Memory = st.session_state.setdefault("lab-memory", Memory())
    return kept


def lab_dataset() -> Dataset | None:
    """The training data last shown in the lab, for a lesson that works on it."""
    shown = memory().shown
    return shown.lab.training if shown and shown.lab else None
