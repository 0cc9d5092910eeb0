"""What a person sees on standard error: log lines, and progress as bars or, without a terminal, as lines."""

import threading
import time
import traceback
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Self

from loguru import logger
from rich import progress as bars
from rich.console import Console

from ...pipeline import Progress
from ...pipeline.limits import MEGA

if TYPE_CHECKING:
    from loguru import Message

PLAIN_INTERVAL_SECONDS = 10.0
MAX_OPEN_FILES = 256
CONTINUATION = "\n  | "  # before a message's later lines, so that none can pass for a message of its own
STYLES = {"DEBUG": "dim", "WARNING": "yellow", "ERROR": "red"}


class Display(Progress):
    def __init__(self, verbose: bool = False) -> None:
        self._verbose = verbose
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._bars = bars.Progress(
            bars.BarColumn(bar_width=20),
            bars.TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, bars.TaskID] = {}
        self._files = 0
        self._files_done = 0
        self._pages_done = 0
        self._open: dict[Path, tuple[int, int]] = {}  # for each file in progress: pages done, and in all
        self._start = time.monotonic()
        self._last_line = self._start
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        logger.remove()
        logger.add(self._log, level="DEBUG" if self._verbose else "INFO")
        if self._verbose:
            logger.enable("pagelift")  # the library keeps its tracebacks quiet by default
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def model_download(self, done_bytes: int, total_bytes: int) -> None:
        words = f"Model download: {done_bytes // MEGA}/{total_bytes // MEGA} MB"
        self._show("download", done_bytes / max(1, total_bytes), words)

    def expect_files(self, count: int) -> None:
        self._files = count
        self._start = time.monotonic()

    def file_done(self, unreported_pages: int = 0) -> None:
        """`unreported_pages` are those for which `pages_done` was not called, as on a cluster."""
        with self._lock:
            self._files_done += 1
            self._pages_done += unreported_pages
            self._show_run()

    def pages_done(self, path: Path, done: int, total: int) -> None:
        with self._lock:
            if done:  # 0 only announces the total
                self._pages_done += 1
            self._open[path] = done, total
            if done == total:
                del self._open[path]
            if len(self._open) > MAX_OPEN_FILES:  # a file that fails never reports its last page
                del self._open[next(iter(self._open))]
            self._show_run()

    def _show_run(self) -> None:
        """The time left assumes that files not yet opened are as long as those seen so far."""
        pages_seen = self._pages_done + sum(total - done for done, total in self._open.values())
        files_seen = max(self._files_done + len(self._open), 1)
        files = self._files or files_seen
        seconds = time.monotonic() - self._start
        share = self._pages_done / max(pages_seen, 1) * min(files_seen / files, 1)
        words = f"{self._files_done:,}/{files:,} files, {self._pages_done:,} pages"
        if share:
            left = timedelta(seconds=round(seconds * (1 - share) / share))
            words += f", {self._pages_done / seconds:.3g} a second, {left} left"
        self._show("run", share, words)

    def _show(self, name: str, share: float, words: str) -> None:
        with self._lock:
            if name not in self._tasks:
                self._tasks[name] = self._bars.add_task(words, total=1)
            self._bars.update(self._tasks[name], completed=share, description=words)
            if self._bars.disable and time.monotonic() - self._last_line >= PLAIN_INTERVAL_SECONDS:
                self._last_line = time.monotonic()
                logger.info("{}", words)

    def _log(self, message: "Message") -> None:
        """Escape control characters, so that a file's name cannot start a line or steer the terminal."""
        level = message.record["level"].name
        words = message.record["message"]
        lines = words.splitlines() if level == "DEBUG" else [words]  # it may be another process's traceback
        exception = message.record["exception"]
        if self._verbose and exception and exception.value:
            lines += "".join(traceback.format_exception(exception.value)).splitlines()
        text = CONTINUATION.join("".join(map(_escaped, line)) for line in lines)
        self._console.print(f"{level.lower()}: {text}" if level in STYLES else text, style=STYLES.get(level))


def _escaped(character: str) -> str:
    return character if character.isprintable() else ascii(character)[1:-1]
