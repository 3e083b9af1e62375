"""Noticing that a run is back where it has been."""

from functools import cached_property

import numpy as np

from perceptron_core.arrays import Floats
from perceptron_core.referee import Referee


class CycleWatch:
    """Remembers one number for each state, a fixed projection of it. The referee confirms a match exactly."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._position = 0.0
        self._counted = 0
        self._seen = {0: (0, 0)}  # the rounded position → (terms, updates) when it was last there

    def same_state_as(self, updates: int) -> int | None:
        """Called between passes: the number of updates after which the state was the present one, if it was."""
        terms = self.referee.terms
        self._position += sum(map(self._projections.item, terms[self._counted :]))
        self._counted = len(terms)
        key = round(self._position * 2**28)
        earlier = self._seen.get(key)
        self._seen[key] = (len(terms), updates)
        return earlier[1] if earlier and self.referee.cancel_out(earlier[0]) else None

    @cached_property
    def _projections(self) -> Floats:
        """How far each term moves the position."""
        problem = self.referee.problem
        sample = problem.X[:: 1 + len(problem.X) // 8]
        features = problem.X if problem.is_linear else problem.settings.kernel_function(problem.X, sample)
        # Each feature counts alike whatever its scale, and no short decimals can make the square roots cancel.
        scales = np.abs(features[:: 1 + len(features) // 32]).max(axis=0)
        direction = np.sqrt(np.arange(len(scales)) + np.pi) / np.where(scales > 1e-300, scales, 1)
        along: Floats = features @ direction
        if not along.max() - along.min() < 1e9:  # the sample missed a far point
            along = features @ (direction * np.minimum(1, scales / (np.abs(features).max(axis=0) + 1e-300)))
        along += not problem.settings.no_bias
        if not problem.is_multiclass:
            return along * problem.y
        classes = np.arange(len(problem.classes))
        return (along[:, None] * np.where(classes == problem.y[:, None], 1, -1) * np.log(classes + np.pi)).ravel()
