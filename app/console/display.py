"""What a person sees on standard error: log lines, and progress as bars or, without a terminal, as lines."""

import threading
import time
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
STYLES = {"WARNING": "yellow", "ERROR": "red"}


class Display(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
        columns = bars.BarColumn(bar_width=20), bars.TextColumn("{task.description}", markup=False)
        self._bars = bars.Progress(
            *columns,
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, bars.TaskID] = {}
        self._files = self._files_done = self._pages_done = 0
        self._open: dict[Path, tuple[int, int]] = {}  # pages done, and in all
        self._start = self._last_line = time.monotonic()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        logger.remove()
        logger.add(self._log, level="INFO")
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def model_download(self, done_bytes: int, total_bytes: int) -> None:
        words = f"Model download: {done_bytes // MEGA}/{total_bytes // MEGA} MB"
        self._show("download", done_bytes / max(1, total_bytes), words)

    def expect_files(self, count: int) -> None:
        self._files, self._start = count, time.monotonic()

    def file_done(self, unheard_pages: int = 0) -> None:
        with self._lock:
            self._files_done += 1
            self._pages_done += unheard_pages
            self._show_run()

    def pages_done(self, path: Path, done: int, total: int) -> None:
        with self._lock:
            self._pages_done += bool(done)
            self._open[path] = done, total
            if done == total:
                del self._open[path]
            if len(self._open) > MAX_OPEN_FILES:  # one that failed is never heard of again
                del self._open[next(iter(self._open))]
            self._show_run()

    def _show_run(self) -> None:
        """Files that are not open yet are taken to be like those that are, or have been."""
        known = self._pages_done + sum(total - done for done, total in self._open.values())
        seen = self._files_done + len(self._open)
        files, seconds = self._files or max(seen, 1), time.monotonic() - self._start
        share = self._pages_done / max(known, 1) * min(max(seen, 1) / files, 1)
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
        """A file's name can neither start a new line nor steer the terminal."""
        level, text = message.record["level"].name, message.record["message"]
        text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
        self._console.print(f"{level.lower()}: {text}" if level in STYLES else text, style=STYLES.get(level))
