"""`cached_property`, without the one lock that Python 3.11 shares among all instances.

With that lock, one visitor's long run would hold up every other's.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        def __init__(self, func: Callable[..., object]) -> None:
            super().__init__(func)
            self.lock = nullcontext()
