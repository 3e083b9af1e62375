"""From the lab page's values to the run on show."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_core.errors import InputError
from perceptron_core.settings import OPTIONS, Settings
from perceptron_core.trace import Trace
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.language import Words
from perceptron_lab.player.replay import Replay, view
from perceptron_lab.player.runs import mean_line, pocket_line, unrun
from perceptron_lab.player.scenes import editing, standard_replay
from perceptron_lab.runs.cache import shared
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.sources import dataset_of
from perceptron_lab.sharing.links import unpack_table
from perceptron_lab.ui.lab.files import uploaded_data
from perceptron_lab.ui.lab.memory import memory

COMPARABLE = ("primal", "averaged", "pocket")
_MOST_RECOUNTED = 50_000_000  # a pocket scores every row at every step


@dataclass(frozen=True, eq=False)
class Shown:
    lab: Lab | None  # None while the drawn points are too few to learn from
    replay: bytes
    is_private: bool = False

    @property
    def size(self) -> int:
        return 4 * len(self.replay) + (self.lab.nbytes if self.lab else 0) + 20_000


def run_for(values: dict[str, Any], words: Words) -> Shown:
    key = ("lab", tuple(values.items()), words)
    if values["data"] == "upload":
        data, test = uploaded_data(words, values["algorithm"] == "multiclass")
        return memory().latest("run", (key, data, test), lambda: _run(data, test, values, words))
    if values["data"] == "table":
        table = unpack_table(values["table"])
        return memory().latest("run", key, lambda: _run(table.dataset, table.test_file, values, words))
    return shared(key, lambda: _run(dataset_of(values, words), None, values, words))


def _run(data: Dataset, test: Dataset | None, values: dict[str, Any], words: Words) -> Shown:
    is_drawn = values["data"] == "drawn"
    if is_drawn and len(np.unique(data.y)) < 2:
        blank = view(
            "plane", title=words("lab.draw_both"), pointsOnly=True, plain=True, **editing(data, values["axes"])
        )
        return Shown(None, Replay([unrun(data, Settings())], [blank], transport=False).encode(words))
    settings = Settings.keeping_what_applies({name: values[name] for name in OPTIONS})
    lab = Lab(data, settings, test, values["standardise"], values["hold_out"])
    companions = None
    if values["compare"] and settings.algorithm in COMPARABLE and isinstance(trace := lab.trace, Trace):
        if settings.algorithm != "pocket" and trace.updates * len(trace.y) > _MOST_RECOUNTED:
            raise InputError("too_large_to_compare")
        companions = [mean_line(trace, words), pocket_line(trace, words)]
    # Points that are standardised or held out are not where they were drawn.
    edits = editing(data, values["axes"]) if is_drawn and not (lab.standardise or lab.hold_out) else None
    replay = standard_replay(lab, words, companions=companions, pair=values["pair"], edits=edits)
    return Shown(lab, replay.encode(words), is_private=values["data"] == "upload")
