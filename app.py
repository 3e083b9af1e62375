"""The Streamlit entry point: `streamlit run app.py`."""
