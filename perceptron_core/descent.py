"""Gradient descent on all rows at once, for logistic regression and the network. Each pass is one update."""

from dataclasses import dataclass

import numpy as np

from perceptron_core.arrays import Floats, Ints, augmented, frozen
from perceptron_core.errors import InputError
from perceptron_core.models import Hyperplane, Model
from perceptron_core.network import Network, log_loss
from perceptron_core.orders import random_stream
from perceptron_core.problem import Problem
from perceptron_core.recording import Recording

DEFAULT_EPOCHS = 500


@dataclass(frozen=True, eq=False, repr=False)
class DescentTrace(Recording):
    weights: Floats  # the parameters at every step

    @property
    def updated_rows(self) -> Ints:
        """No row is singled out: each update uses them all."""
        return np.zeros(0, dtype=np.int64)

    @property
    def scoring_work(self) -> int:
        return _row_work(self.weights.shape[1], self.settings.hidden * (self.settings.algorithm == "mlp")) + 40

    def model_at(self, step: int) -> Model:
        weights, settings = self.weights[self._checked(step)], self.settings
        is_network = settings.algorithm == "mlp"
        return Network(weights, settings.hidden, settings.activation) if is_network else Hyperplane(weights)

    def margins_at(self, steps: Ints, X: Floats, y: Ints) -> Floats:
        if self.settings.algorithm == "logistic":
            return y[:, None] * (augmented(X) @ self.weights[steps].T)
        return np.stack([y * self.model_at(step).scores(X) for step in steps], axis=1)

    def _loss(self, margins: Floats) -> Floats:
        return log_loss(margins) * len(margins) / len(self.y)


def descend(problem: Problem) -> DescentTrace:
    settings, X, y = problem.settings, problem.X, problem.y
    hidden = settings.hidden if settings.algorithm == "mlp" else 0
    start = _random_start(X.shape[1], hidden, settings.seed) if hidden else problem.start
    wanted = settings.epochs or DEFAULT_EPOCHS
    epoch_work = 50_000 + 2_000 * len(start) + len(y) * 2 * _row_work(len(start), hidden)
    epochs = max(1, min(wanted, settings.max_updates or wanted, settings.budget // epoch_work))
    weights = np.empty((epochs + 1, len(start)))
    weights[0] = start
    with np.errstate(over="ignore", invalid="ignore"):
        for epoch in range(epochs):
            gradient = Network(weights[epoch], hidden, settings.activation).gradient(X, y)
            gradient[-1] *= not settings.no_bias
            weights[epoch + 1] = weights[epoch] - settings.eta * gradient  # θ ← θ − η∇L
        if not np.abs(weights).max() ** (2 if hidden else 1) * (np.abs(X).max() + 1) < 1e295:
            raise InputError("overflow")
    checks = frozen(len(y) * np.arange(1, epochs + 1))
    stop = "epochs" if epochs == wanted else "limit"
    return DescentTrace(problem, stop, checks, checks, frozen(weights), work=epochs * epoch_work)


def _row_work(parameters: int, hidden: int) -> int:
    return 2 * parameters + 20 * (hidden + 1)


def _random_start(features: int, hidden: int, seed: int) -> Floats:
    """Hidden units that start alike would stay alike."""
    fan_in = np.repeat([features, hidden], [hidden * (features + 1), hidden + 1])
    start: Floats = random_stream(seed).standard_normal(len(fan_in)) / np.sqrt(fan_in)
    return start
