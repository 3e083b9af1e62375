"""The memory that a run allocates, with its weights at every step."""

import tracemalloc
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, Scale
from benchmarks.samples import cloud
from perceptron_core import train


def measure(scale: Scale) -> Iterator[Figure]:
    rows, updates = scale(2_000, 100), scale(10_000, 100)
    kept = []
    for more_rows, more_updates in ((1, 1), (1, 10), (10, 10)):
        made, held, _ = _megabytes(rows * more_rows, max_updates=updates * more_updates)
        kept.append(held)
        yield Figure(f"A trace of {rows * more_rows:,} rows and {made:,} updates", held, "MB")
    yield Figure("    ten times the rows, for the same updates", kept[2] / kept[1], "×", at_most=2)
    made, _, peak = _megabytes(10 * rows, algorithm="kernel", epochs=5, max_work=100_000)
    yield Figure(f"A kernel run on {10 * rows:,} rows, {made:,} updates, at its peak", peak, "MB", at_most=1000)


def _megabytes(rows: int, **options: Any) -> tuple[int, float, float]:
    """The updates made, what the trace holds, and the peak on the way."""
    X, y = cloud(rows, 2, noise=0.1)
    tracemalloc.start()
    try:
        trace = train(X, y, **options)
        _ = trace.weights, trace.errors
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return trace.updates, held / 1e6, peak / 1e6
