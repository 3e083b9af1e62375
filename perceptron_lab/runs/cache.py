"""Finished work that a whole class can share. Only what a link names goes in here, never an upload."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache, cached

MOST_BYTES = 96 * 2**20


class Weighed(Protocol):
    @property
    def size(self) -> int:
        """About how many bytes it keeps alive."""


Result = TypeVar("Result", bound=Weighed)


# With a condition, sixty students who ask for the same run wait for one of them to compute it.
@cached(LRUCache(MOST_BYTES, getsizeof=lambda result: result.size), key=lambda key, make: key, condition=Condition())
def _remembered(key: Hashable, make: Callable[[], Any]) -> Any:
    return make()


def shared(key: Hashable, make: Callable[[], Result]) -> Result:
    result: Result = _remembered(key, make)
    return result
