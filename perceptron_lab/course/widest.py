"""The widest margin as measured in the plot, where the bias is free. Novikoff's γ is another thing."""

import numpy as np

from perceptron_core.analysis import analyse
from perceptron_core.arrays import Floats, Ints


def widest_margin(X: Floats, y: Ints) -> float:
    """Half the gap between the classes' hulls: the margin, through the origin, of their differences."""
    gaps = (X[y > 0][:, None] - X[y < 0]).reshape(-1, X.shape[1])
    found = analyse(np.vstack([gaps, -gaps]), np.repeat([1, -1], len(gaps)), no_bias=True)
    return (found.gamma or 0) / 2
