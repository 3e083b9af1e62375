"""Perceptron learners that record every step. Start at `rules.py`, then `loop.py`, then `trace.py`."""

from perceptron_core.errors import InputError
from perceptron_core.kernels import Kernel
from perceptron_core.recording import Recording
from perceptron_core.settings import Settings
from perceptron_core.trace import Trace
from perceptron_core.training import train

__all__ = ["InputError", "Kernel", "Recording", "Settings", "Trace", "train"]
