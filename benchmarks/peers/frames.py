"""The whole run as a Plotly animation with a slider. Each frame holds the line alone."""

import streamlit as st

from benchmarks.peers.drawing import asked_for, boundary, scene

trace, _ = asked_for()
steps = range(trace.updates + 1)
figure = scene(trace, 0)
figure.frames = [{"name": str(step), "data": [boundary(trace, step)], "traces": [0]} for step in steps]
at_once = {"mode": "immediate", "frame": {"duration": 0, "redraw": False}, "transition": {"duration": 0}}
stops = [{"label": step, "method": "animate", "args": [[str(step)], at_once]} for step in steps]
st.plotly_chart(figure.update_layout(sliders=[{"steps": stops}]))
