"""The order in which pages get a worker or the engine, and how a page learns that it is no longer wanted."""

import itertools
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class PageTask:
    priority: int = 0  # lower goes first
    document: Future[Any] = field(default_factory=Future)  # once that is done or cancelled, so is this

    def raise_if_cancelled(self) -> None:
        if self.document.done():
            raise CancelledError


class PrioritySemaphore:
    """Admits tasks by priority, and by arrival among equals."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._changed = threading.Condition()
        self._waiting: list[tuple[int, int]] = []
        self._arrivals = itertools.count()

    @contextmanager
    def admitting(self, task: PageTask) -> Iterator[None]:
        ticket = task.priority, next(self._arrivals)
        with self._changed:
            self._waiting.append(ticket)
            try:
                while not self._free or min(self._waiting) != ticket:
                    self._changed.wait(POLL_SECONDS)
                    task.raise_if_cancelled()
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
            self._free -= 1
        try:
            yield
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()
