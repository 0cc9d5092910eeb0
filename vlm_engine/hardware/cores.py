"""The cores that this process may run on, and how many of them it may keep busy."""

import contextlib
import math
import os
import sys
from pathlib import Path

QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0) if sys.platform == "linux" else range(os.cpu_count() or 1))


def core_budget() -> int:
    """How many cores to keep busy. A container may see all the host's cores but have a quota of a few."""
    with contextlib.suppress(OSError, ValueError):  # without a quota it says "max"
        allowed, period = map(int, QUOTA.read_text().split())
        return min(len(usable_cores()), math.ceil(allowed / period))
    return len(usable_cores())
