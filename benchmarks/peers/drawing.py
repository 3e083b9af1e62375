"""The run that a peer's address names, and its picture."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from perceptron_core import Trace, train
from perceptron_core.generators import generate

_AXIS = np.linspace(-5.5, 5.5, 50)


@st.cache_resource
def _trained(n: int, updates: int, algorithm: str) -> tuple[Trace, Any]:
    trace = (
        train(*generate("noisy", n), algorithm=algorithm, max_updates=updates, epochs=updates)
        if n
        else train([[3, 3], [4, 3], [1, 1]], [1, 1, -1], convention="li-hang")
    )
    return trace, np.cumsum(trace.updates_per_epoch)


def asked_for() -> tuple[Trace, Any]:
    """The trace, and a curve of its progress."""
    query = st.query_params
    return _trained(int(query.get("n", 0)), int(query.get("max_updates", 0)), query.get("algorithm", "primal"))


def boundary(trace: Trace, step: int) -> dict[str, Any]:
    if trace.problem.is_linear:
        across, up, b = trace.weights[step]
        ends = _AXIS[[0, -1]]
        return {"type": "scatter", "mode": "lines", "x": ends, "y": -(across * ends + b) / (up or 1e-9)}
    grid = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1).reshape(-1, 2)
    scores = trace.model_at(step).scores(grid).reshape(len(_AXIS), -1)
    zero = {"start": 0, "end": 0, "coloring": "lines"}
    return {"type": "contour", "x": _AXIS, "y": _AXIS, "z": scores, "contours": zero, "showscale": False}


def scene(trace: Trace, step: int) -> Any:
    points = go.Scattergl if len(trace.y) > 1000 else go.Scatter  # as in Plotly Express
    classes = [trace.X[trace.y == sign] for sign in (1, -1)]
    figure = go.Figure([boundary(trace, step), *(points(x=X[:, 0], y=X[:, 1], mode="markers") for X in classes)])
    return figure.update_layout(title=f"Step {step}", xaxis_range=(-5.5, 5.5), yaxis_range=(-5.5, 5.5))
