"""The Streamlit side: the frame of every page, controls bound to the address, and the player's place in a page."""
