"""Clocks and summaries."""

import time
from collections.abc import Callable, Sequence
from statistics import median

import numpy as np


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turn(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Each measure's median. They take turns, so that whatever else the computer is doing slows them alike."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*taken, strict=True)]


def p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))
