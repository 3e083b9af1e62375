"""Starting the app, and the files and routes that it serves beside Streamlit's own."""
