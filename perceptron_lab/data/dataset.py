"""Labelled points, with the names that their owner gave them."""

from dataclasses import dataclass

from perceptron_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Dataset:
    """`y` numbers each row's class: `classes[y[i]]` is its label. Of two classes, the second is the positive one."""

    X: Floats
    y: Ints
    features: tuple[str, ...]
    classes: tuple[str, ...] = ("−1", "+1")
    label: str = "y"
    name: str = ""

    @property
    def signs(self) -> Ints:
        """The labels of two classes as ±1."""
        return 2 * self.y - 1
