"""Perceptron learners that record every step. Start at `rules.py`, then `loop.py`, then `trace.py`."""

from perceptron_core.analysis import Analysis, analyse
from perceptron_core.errors import InputError
from perceptron_core.kernels import Kernel
from perceptron_core.novikoff import Proof, proof
from perceptron_core.recording import Recording
from perceptron_core.settings import Settings
from perceptron_core.trace import Trace
from perceptron_core.training import train

__all__ = ["Analysis", "InputError", "Kernel", "Proof", "Recording", "Settings", "Trace", "analyse", "proof", "train"]
