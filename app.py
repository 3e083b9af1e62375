"""The Streamlit entry point: `streamlit run app.py`."""

import streamlit as st

from perceptron_lab import APP_ROOT
from perceptron_lab.server.application import lifespan, middleware
from perceptron_lab.server.routes import routes

app = st.App(APP_ROOT / "pages" / "_router.py", routes=routes(), middleware=middleware(), lifespan=lifespan)
