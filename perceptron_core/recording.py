"""What every learner's record offers, whichever loop made it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_core.arrays import Floats, Ints, as_features, as_labels
from perceptron_core.errors import InputError
from perceptron_core.models import Hyperplanes, Model, is_mistake
from perceptron_core.problem import Problem
from perceptron_core.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Recording(ABC):
    """A *step* is a number of updates: step 0 is the start, and step `updates` is the end."""

    problem: Problem
    stop: str  # converged, cycle, epochs, limit or picks
    update_checks: Ints  # checks made, up to and including each update's
    epoch_checks: Ints  # checks made by the end of each pass

    @abstractmethod
    def model_at(self, step: int) -> Model:
        """The current model after this many updates."""

    @abstractmethod
    def margins_at(self, steps: Ints, X: Floats, y: Ints) -> Floats:
        """y·score, with a row for each point and a column for each step."""

    @property
    @abstractmethod
    def updated_rows(self) -> Ints: ...

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def X(self) -> Floats:
        return self.problem.X

    @property
    def y(self) -> Ints:
        return self.problem.y

    @property
    def updates(self) -> int:
        return len(self.update_checks)

    @property
    def checks(self) -> int:
        return int(self.epoch_checks[-1])

    @property
    def epochs(self) -> int:
        return len(self.epoch_checks)

    @property
    def updates_per_epoch(self) -> Ints:
        return np.diff(np.searchsorted(self.update_checks, self.epoch_checks, side="right"), prepend=0)

    @cached_property
    def model(self) -> Model:
        """The model that the algorithm returns."""
        return self.model_at(self.updates)

    @property
    def w(self) -> Any:
        """None where the model is no hyperplane in the data's own space."""
        return getattr(self.model, "w", None)

    @property
    def b(self) -> Any:
        return getattr(self.model, "b", None)

    @property
    def alpha(self) -> Floats | None:
        return None

    @cached_property
    def errors(self) -> int:
        """The training rows that the returned model gets wrong, under the run's tie rule."""
        return len(self.mistakes_of(self.model))

    def mistakes_of(self, model: Model) -> Ints:
        return np.flatnonzero(is_mistake(margins(model, self.X, self.y), self.y, self.settings.tie))

    def scores(self, X: ArrayLike, step: int | None = None) -> Floats:
        """Scores under the returned model, or under the current one at a step."""
        return self._model(step).scores(as_features(X, self.X.shape[1]))

    def predict(self, X: ArrayLike, step: int | None = None) -> NDArray[Any]:
        """Labels as they were given. sign(0) is +1, unless the tie rule is `negative`."""
        return self.problem.classes[self._class_numbers(self._model(step), as_features(X, self.X.shape[1]))]

    def error_rate(self, X: ArrayLike, y: ArrayLike, model: Model | None = None) -> float:
        """The share of these rows that the returned model, or the given one, predicts wrongly."""
        points = as_features(X, self.X.shape[1])
        return float(np.mean(self._class_numbers(model or self.model, points) != self._numbered(y, len(points))))

    def history(self, steps: ArrayLike | None = None) -> tuple[Ints, Floats]:
        """Training errors and loss at each of these steps (by default, at all)."""
        chosen = np.arange(self.updates + 1) if steps is None else np.asarray(steps)
        errors, losses = [], []
        for block in np.array_split(chosen, min(len(chosen), 1 + len(chosen) * len(self.y) // self._scores_at_once)):
            block_margins = self.margins_at(block, self.X, self.y)
            errors.append(is_mistake(block_margins, self.y[:, None], self.settings.tie).sum(axis=0))
            losses.append(self._loss(block_margins))
        return np.concatenate(errors), np.concatenate(losses)

    @property
    def _scores_at_once(self) -> int:
        return 250_000

    def _loss(self, margins: Floats) -> Floats:
        loss: Floats = 0.0 - np.minimum(margins, 0).sum(axis=0)  # −Σ y(w·x + b) over the mistakes
        return loss

    def _model(self, step: int | None) -> Model:
        return self.model if step is None else self.model_at(step)

    def _checked(self, step: int) -> int:
        if not 0 <= step <= self.updates:
            raise InputError("no_such_step", step=step, updates=self.updates)
        return step

    def _class_numbers(self, model: Model, X: Floats) -> Ints:
        if isinstance(model, Hyperplanes):
            return model.leads(X).argmax(axis=1)
        scores = model.scores(X)
        return (scores > 0 if self.settings.tie == "negative" else scores >= 0).astype(np.int64)

    def _numbered(self, y: ArrayLike, rows: int) -> Ints:
        labels, classes = as_labels(y, rows), self.problem.classes
        matches = labels[:, None] == classes
        if classes[0] is not None and not (known := matches.any(axis=1)).all():
            raise InputError("label_never_seen", row=int(known.argmin()) + 1, label=labels[known.argmin()])
        numbers: Ints = matches.argmax(axis=1)
        return numbers

    def __repr__(self) -> str:
        return f"<{self.settings.algorithm} trace: stop={self.stop!r}, updates={self.updates}, epochs={self.epochs}>"


def margins(model: Model, X: Floats, y: Ints) -> Floats:
    return model.leads(X)[np.arange(len(y)), y] if isinstance(model, Hyperplanes) else y * model.scores(X)
