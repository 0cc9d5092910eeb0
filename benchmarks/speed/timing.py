"""Timing a process from its start to its exit."""

import contextlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.2
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}  # for the peers too, as in Pagelift's page workers

_STAGE = re.compile(r"^ *([\d.]+) s +\d+%  (.+)$", re.MULTILINE)
_COUNT = re.compile(r"(?:^|, )(\d[\d,]*) ([a-z][a-z ]+)", re.MULTILINE)


class RunFailed(Exception):
    """A side gave no result, so its time means nothing."""


class Timed(NamedTuple):
    seconds: float
    peak_bytes: int  # resident, over it and its children; what they share counts in each
    log: str

    @property
    def peak_gb(self) -> float:
        return self.peak_bytes / 1e9

    @property
    def stages(self) -> dict[str, float]:
        """As `--profile` gives them."""
        return {name: float(seconds) for seconds, name in _STAGE.findall(self.log)}

    @property
    def counts(self) -> dict[str, int]:
        profile = self.log.rpartition("Profile of")[2]
        return {name: int(amount.replace(",", "")) for amount, name in _COUNT.findall(profile)}


def median_run(runs: Sequence[Timed]) -> Timed:
    return sorted(runs)[len(runs) // 2]


def timed(
    arguments: Sequence[object],
    log: Path,
    variables: Mapping[str, str] | None = None,
    python: Path | None = None,
) -> Timed:
    """Run `python -m` with these arguments."""
    command = [str(python or sys.executable), "-m", *map(str, arguments)]
    environment = {**os.environ, **NO_TELEMETRY, **(variables or {})}
    peak = 0
    with log.open("w") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
        sampled = start
        while process.poll() is None:
            time.sleep(0.02)
            if time.perf_counter() - sampled > SAMPLE_SECONDS:
                peak = max(peak, _resident_bytes(process.pid))
                sampled = time.perf_counter()
        seconds = time.perf_counter() - start
    if process.returncode and "Profile of" not in log.read_text():  # a partial document is still a result
        raise RunFailed(f"{arguments[0]} failed; see {log}")
    return Timed(seconds, peak, log.read_text())


def _resident_bytes(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        return sum(process.memory_info().rss for process in (parent, *parent.children(recursive=True)))
    return 0
