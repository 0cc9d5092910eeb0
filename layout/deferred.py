"""Numbers that are costly to find, and often not needed."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any


class Deferred(Sequence[float]):
    """They are found when they are first read."""

    def __init__(self, find: Callable[[], Sequence[float]]) -> None:
        self._find = cache(find)

    def __len__(self) -> int:
        return len(self._find())

    def __getitem__(self, index: Any) -> Any:
        return self._find()[index]
