"""The usual views of a run, chosen by how many features it has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from perceptron_core.settings import DEFAULTS, GRADIENT
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.language import Words
from perceptron_lab.player.charts import progress
from perceptron_lab.player.replay import Replay, View, stack, view
from perceptron_lab.player.runs import Companion, own_companions, plotted_count, recorded
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.outcome import convention_line

_MOST_HELD_OUT = 200


def has_hyperplane(lab: Lab) -> bool:
    return lab.problem.is_linear and lab.settings.algorithm not in ("multiclass", "mlp")


def scene(lab: Lab, words: Words, **options: Any) -> View:
    """A number line, a plane or a box; beyond what these can show truly, each row's distance or score."""
    data, width = lab.training, len(lab.training.features)
    uncapped = replace(lab.settings, max_updates=None, max_work=DEFAULTS["max_work"])  # the ending tells of a cap
    title = convention_line(uncapped, words).replace(" = ", "\u00a0=\u00a0")
    if plotted_count(data) < len(data.y):
        title += " · " + words("chart.sample", shown=plotted_count(data), count=len(data.y))
    options = {"title": title} | options
    if width == 2:
        return view("plane", **{"test": held_out_points(lab.test)} | options)
    return view("space" if width == 3 and has_hyperplane(lab) else "distance", **options)


def held_out_points(test: Dataset | None) -> dict[str, Any] | None:
    """Left out when there are so many that they would hide the training rows."""
    return {"X": test.X, "y": test.y} if test is not None and len(test.y) <= _MOST_HELD_OUT else None


def standard_replay(
    lab: Lab,
    words: Words,
    *,
    companions: Sequence[Companion] | None = None,
    pair: tuple[int, int] = (0, 1),
    editable: bool = False,
) -> Replay:
    """Everything about one run: scene, arithmetic, table and curves, with the views that wide data needs below."""
    lines = own_companions(lab.trace, words) if companions is None else companions
    features, settings = lab.training.features, lab.settings
    shows_sum = has_hyperplane(lab) and settings.algorithm not in GRADIENT
    main = scene(lab, words, grow=1.25, **(editing(lab.dataset) if editable else {"vectors": shows_sum}))
    more = []
    if len(features) > 2 and main["view"] != "space":
        more.append(view("plane", title=words("chart.pair"), features=pair, pointsOnly=True))
        if has_hyperplane(lab):
            more.append(view("bars", title=words("chart.bars")))
    if settings.algorithm == "mlp" and len(features) <= 8 and settings.hidden <= 8:
        more.append(view("wiring", title=words("chart.wiring")))
    stage = [main, stack(view("arithmetic", grow=2.1), view("table"))]
    run = recorded(lab, words, lines)
    return Replay([run], stage, progress(lab, words, lines), more, opens_at_end=editable)


def editing(data: Dataset) -> dict[str, Any]:
    """Options for a plane whose points can be edited. Its axes stay put unless a point lies outside them."""
    low, high = data.X.min(axis=0, initial=0), data.X.max(axis=0, initial=0)
    reach = 5.5
    while reach < max(-low.min(), high.max()):
        reach *= 2
    return {"editable": True, "ranges": [[-reach, reach]] * 2}
