"""A run as people meet it: data with settings, options as text, and the words that describe the outcome."""
