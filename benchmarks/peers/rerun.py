"""A rerun for every step, with a scene, the arithmetic, a table and a curve."""

import random

import plotly.graph_objects as go
import streamlit as st

from benchmarks.peers.drawing import asked_for, scene

st.set_page_config(layout="wide")
trace, curve = asked_for()
step = st.session_state.get("step", int(st.query_params.get("step", 0)))
with st.container(horizontal=True):
    if st.button("Next", shortcut="Right"):
        step = (step + 1) % (trace.updates + 1)
    if st.button("Seek"):
        step = (step + random.Random(step).randint(1, trace.updates)) % (trace.updates + 1)
st.session_state["step"] = step

left, right = st.columns(2)
left.plotly_chart(scene(trace, step), key="scene")
first = max(0, step - 10)
rows = trace.updated_rows[first:step]
right.text(f"w ← w + ηyx = {trace.weights[step]}")
right.table({"row": rows + 1, "y": trace.y[rows], "b": trace.weights[first + 1 : step + 1, -1]})
st.plotly_chart(go.Figure(go.Scatter(y=curve), {"height": 200}).add_hline(step), key="curve")
