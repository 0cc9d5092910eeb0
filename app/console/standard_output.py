"""Standard output that raises one error of its own when it is closed or full, whoever prints."""

import io
import os
import sys
from typing import Any


class StandardOutputError(Exception):
    """It is not an `OSError`, which Typer and Rich would silence, and a run would blame on its files."""


class _CheckedOutput(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._has_failed = False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, content: Any) -> int:
        if self._has_failed:  # Python flushes again at exit, and would print a traceback
            return len(content)
        try:
            return os.write(self._descriptor, content)
        except OSError as error:
            self._has_failed = True
            raise StandardOutputError(
                f"cannot write to standard output ({error.strerror}); check where it leads"
            ) from None


def check_standard_output() -> None:
    """Replace `sys.stdout`, which is None if the command was started with it closed."""
    descriptor = sys.stdout.fileno() if sys.stdout else os.open(os.devnull, os.O_RDONLY)
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_CheckedOutput(descriptor)),
        encoding=sys.stdout.encoding if sys.stdout else "utf-8",
        errors="backslashreplace",
        line_buffering=True,
    )


def print_bytes(content: bytes) -> None:
    """Write to standard output, whatever the locale."""
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
