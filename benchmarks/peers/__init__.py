"""The lab's job as one would first write it in Streamlit and Plotly. They use the lab's learners, and cache runs."""
