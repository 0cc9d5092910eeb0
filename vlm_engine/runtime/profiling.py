"""Where a process's time goes, and how much work it does. Workers hand theirs on to their parent."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Profile:
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by stage
    counts: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))


_lock = threading.Lock()
_profile = Profile()


@contextmanager
def stage(name: str, clock: Callable[[], float] = time.perf_counter) -> Iterator[None]:
    """Add the time spent in this block to a stage. Stages must not nest.

    A stage that waits for another process should pass `time.thread_time`, so that the wait is not counted.
    """
    start = clock()
    try:
        yield
    finally:
        with _lock:
            _profile.seconds[name] += clock() - start


def count(name: str, amount: int) -> None:
    with _lock:
        _profile.counts[name] += amount


def add(other: Profile) -> None:
    """Merge a worker's profile into this process's."""
    for name, amount in other.counts.items():
        count(name, amount)
    with _lock:
        for name, seconds in other.seconds.items():
            _profile.seconds[name] += seconds


def take() -> Profile:
    """Return what has been recorded since the last call, and start afresh."""
    global _profile
    with _lock:
        taken = _profile
        _profile = Profile()
    return taken
