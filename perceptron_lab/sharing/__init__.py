"""A lab in a form that can be handed on: a link or a saved file."""
