"""Data that several of the core's tests use."""

import numpy as np

from perceptron_core import InputError

# Li Hang, Statistical Learning Methods, example 2.1
TEXTBOOK = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, 1, 1, -1])
# MIT 6.036, homework 3
BADLY_SCALED = np.array([[200, 0.2], [800, 0.2], [200, 0.8], [800, 0.8]]), np.array([-1, -1, 1, 1])


def cloud(rows, width, seed=0, gap=0.1, noise=0.0):
    """Gaussian points on two sides of a plane, with a share of the labels flipped."""
    stream = np.random.RandomState(seed)
    X, normal = stream.randn(3 * rows, width), stream.randn(width)
    scores = X @ normal / np.linalg.norm(normal) + 0.2
    kept = np.flatnonzero(np.abs(scores) > gap)[:rows]
    return X[kept], np.where((scores[kept] > 0) != (stream.rand(rows) < noise), 1, -1)


def refusal(function, *arguments, **options):
    """The code of the InputError that the call raises; None if it raises none."""
    try:
        function(*arguments, **options)
    except InputError as error:
        return error.code
    return None
