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


_lock, _profile = threading.Lock(), Profile()


@contextmanager
def stage(name: str, clock: Callable[[], float] = time.perf_counter) -> Iterator[None]:
    """Stages must not nest. One that waits for another process goes by `time.thread_time`."""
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
    for name, amount in other.counts.items():
        count(name, amount)
    with _lock:
        for name, seconds in other.seconds.items():
            _profile.seconds[name] += seconds


def take() -> Profile:
    """All since it was last taken."""
    global _profile
    with _lock:
        taken, _profile = _profile, Profile()
    return taken
