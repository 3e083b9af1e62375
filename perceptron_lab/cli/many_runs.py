"""`train --runs N`: one run repeated over many seeds, and summarised."""

from typing import Any

import numpy as np

from perceptron_core.errors import InputError
from perceptron_core.experiments import Runs, many_runs
from perceptron_lab.cli.console import say, say_table, warn
from perceptron_lab.language import Words, number
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.outcome import depends_on_seed

_STATISTICS: dict[str, Any] = {"mean": np.mean, "median": np.median, "std": np.std, "min": np.min, "max": np.max}


def repeat(lab: Lab, count: int, words: Words) -> Runs:
    if not depends_on_seed(lab.settings):
        raise InputError("cli_runs_all_alike")
    runs = many_runs(lab.problem, count, (lab.test.X, lab.test.y) if lab.test else None)
    if runs.done < runs.wanted:
        warn(words("cli.runs.cut_short", done=runs.done, wanted=runs.wanted))
    return runs


def runs_as_json(runs: Runs, lab: Lab) -> dict[str, Any]:
    return {"runs": runs.done, "runs_wanted": runs.wanted, "converged": runs.converged.sum()} | _summary(runs, lab)


def say_runs(runs: Runs, lab: Lab, words: Words) -> None:
    lines = [
        [words(f"cli.runs.{name}"), *(number(value, 6 if name == "updates" else 4) for value in figures.values())]
        for name, figures in _summary(runs, lab).items()
    ]
    say_table(["", *(words(f"cli.runs.{name}") for name in _STATISTICS)], lines)
    first, last, converged = int(runs.seeds[0]), int(runs.seeds[-1]), int(runs.converged.sum())
    say("", words("cli.runs.summary", runs=runs.done, first=first, last=last, converged=converged))


def _summary(runs: Runs, lab: Lab) -> dict[str, dict[str, float]]:
    names = ["updates", "train_error", "test_error"]
    if lab.settings.algorithm in ("averaged", "pocket"):  # the others return their last weights
        names += ["last_train_error", "last_test_error"]
    return {
        name: {statistic: float(of(values)) for statistic, of in _STATISTICS.items()}
        for name in names
        if (values := getattr(runs, name)) is not None
    }
