"""What a person sees on standard error: log lines, and progress as bars or, without a terminal, as lines."""

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Self

from loguru import logger
from rich import progress as bars
from rich.console import Console

from ..pipeline import Progress

if TYPE_CHECKING:
    from loguru import Message

PLAIN_INTERVAL_SECONDS = 10.0
STYLES = {"WARNING": "yellow", "ERROR": "red"}
MEGABYTE = 1_000_000


class Display(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
        columns = "{task.description}", bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
        self._bars = bars.Progress(
            *columns,
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, bars.TaskID] = {}
        self._pages_done = self._pages_total = 0
        self._last_line = time.monotonic()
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
        self._show("Model download, MB", done_bytes // MEGABYTE, total_bytes // MEGABYTE)

    def pages_done(self, path: Path, done: int, total: int) -> None:
        with self._lock:
            self._pages_done += bool(done)
            self._pages_total += 0 if done else total
            self._show("Pages", self._pages_done, self._pages_total)

    def _show(self, name: str, done: int, total: int) -> None:
        with self._lock:
            if name not in self._tasks:
                self._tasks[name] = self._bars.add_task(name)
            self._bars.update(self._tasks[name], completed=done, total=total)
            if self._bars.disable and time.monotonic() - self._last_line >= PLAIN_INTERVAL_SECONDS:
                self._last_line = time.monotonic()
                logger.info("{}: {}/{}", name, done, total)

    def _log(self, message: "Message") -> None:
        """A file's name can neither start a new line nor steer the terminal."""
        level, text = message.record["level"].name, message.record["message"]
        text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
        self._console.print(f"{level.lower()}: {text}" if level in STYLES else text, style=STYLES.get(level))
