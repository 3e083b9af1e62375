"""The command line. `root.py` starts the app and finds the other commands, each in a module of its own name."""

from perceptron_lab.cli.root import main

__all__ = ["main"]
