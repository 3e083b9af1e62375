"""The same run under many seeds."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from perceptron_core.arrays import Floats, Ints
from perceptron_core.experiments import Runs, many_runs
from perceptron_core.settings import WHOLE_SET
from perceptron_lab.language import Words, number
from perceptron_lab.player.charts import Series, chart, series
from perceptron_lab.player.replay import Replay, View
from perceptron_lab.player.runs import unrun
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.outcome import percent
from perceptron_lab.ui import text
from perceptron_lab.ui.address import Address
from perceptron_lab.ui.lab.memory import memory
from perceptron_lab.ui.player import show_player

_COUNTS = (100, 500, 2000)
_MOST_WORK = 8_000


def experiment_panel(address: Address, lab: Lab) -> None:
    words, settings = address.words, lab.settings
    if settings.order in ("cyclic", "restart") and settings.algorithm != "mlp":
        text.show(words("lab.experiment.not_random"))
        if settings.algorithm not in WHOLE_SET:
            st.button(
                words("lab.experiment.shuffle"), on_click=partial(address.change, order="shuffle-once"), key="shuffle"
            )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.segmented_control(
            words("lab.experiment.runs"), _COUNTS, default=_COUNTS[0], required=True, key="runs"
        )
        if st.button(words("lab.experiment.start"), type="primary", key="experiment"):
            st.session_state["experiment-asked"] = (id(lab), count)
    if st.session_state.get("experiment-asked") != (id(lab), count):
        return
    runs = memory().latest("experiment", (lab, count), lambda: _run(lab, count))
    text.show(*_summary(runs, words))
    replay = Replay([unrun(lab.training, settings)], [], more=_histograms(runs, words), transport=False)
    show_player(replay.encode(words), key="histograms")


def _run(lab: Lab, count: int) -> Runs:
    bar = st.progress(0.0)

    def advance(done: int, wanted: int) -> None:
        if done % (wanted // 20) == 0:
            bar.progress(done / wanted)

    problem = replace(lab.problem, settings=replace(lab.settings, max_work=_MOST_WORK))
    runs = many_runs(problem, count, lab.test_rows, advance)
    bar.empty()
    return runs


def _summary(runs: Runs, words: Words) -> list[str]:
    updates = runs.updates
    spread = {"mean": number(updates.mean(), 4), "low": int(updates.min()), "high": int(updates.max())}
    lines = [words("lab.experiment.updates", count=runs.done, converged=int(runs.converged.sum()), **spread)]
    for name, returned, last in (
        ("training", runs.train_error, runs.last_train_error),
        ("test", runs.test_error, runs.last_test_error),
    ):
        if returned is not None and last is not None:
            lines.append(words(f"lab.experiment.{name}", returned=percent(returned.mean()), last=percent(last.mean())))
    if runs.done < runs.wanted:
        lines.append(words("lab.experiment.capped", done=runs.done, wanted=runs.wanted))
    return lines


def _histograms(runs: Runs, words: Words) -> list[View]:
    views = []
    if runs.test_error is None or np.ptp(runs.updates):
        width = 1 + int(np.ptp(runs.updates)) // 40
        views.append(chart(words("lab.experiment.updates_chart"), _bars(runs.updates, width, "class-1")))
    if runs.test_error is not None and runs.last_test_error is not None:
        bars = [_bars(100 * runs.test_error, 2, "good", words("lab.experiment.returned"))]
        if (runs.test_error != runs.last_test_error).any():
            bars.append(_bars(100 * runs.last_test_error, 2, "muted", words("lab.experiment.last")))
        views.append(chart(words("lab.experiment.test_chart"), *bars, x={"title": "%"}))
    return views


def _bars(values: Floats | Ints, width: int, colour: str, name: str = "") -> Series:
    bins = np.round(values / width).astype(int)
    counts = np.bincount(bins - bins.min())
    return series(width * (bins.min() + np.arange(len(counts))), counts, colour, "bars", name)
