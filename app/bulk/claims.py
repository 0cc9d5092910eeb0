"""The result names that running commands have taken, so that two commands can share an output."""

import contextlib
import fcntl
import json
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Self, TextIO

from ...pipeline.disk import locked
from .places import STANDARD, is_url

UNFINISHED = ".unfinished"  # the folder of journals and claims, inside the output
PREFIX = "claims-"


class Claims:
    """Each command keeps its claims in a file, which it holds locked. A store has no locks, and no claims."""

    def __init__(self, output: str, is_dry_run: bool = False) -> None:
        self._is_kept = not (is_dry_run or output == STANDARD or is_url(output))
        self._folder = Path(output, UNFINISHED)
        self._open = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_kept:
            with contextlib.suppress(OSError), locked(self._folder.parent):
                self._open.close()
                self._folder.rmdir()  # it stays while it holds a journal, or another command's claims

    @contextlib.contextmanager
    def choosing(self) -> Iterator[dict[str, str]]:
        """Yields the other commands' inputs by result name. No other command chooses names meanwhile."""
        if not self._is_kept:
            yield {}
            return
        with locked(self._folder.parent):
            claimed = {}
            for path in self._folder.glob(f"{PREFIX}*"):
                claimed.update(_live_claims(path))
            yield claimed

    def publish(self, inputs_by_result: dict[str, str]) -> None:
        """Call this while `choosing`."""
        if not self._is_kept or not inputs_by_result:
            return
        self._folder.mkdir(exist_ok=True)
        path = self._folder / f"{PREFIX}{uuid.uuid4().hex}"
        file = self._open.enter_context(path.open("w"))
        self._open.callback(path.unlink, missing_ok=True)
        _try_lock(file)
        json.dump(inputs_by_result, file)
        file.flush()


def _live_claims(path: Path) -> dict[str, str]:
    """A file that nobody holds locked was left by a command that was killed, and is deleted."""
    with contextlib.suppress(OSError, ValueError), path.open() as file:
        if not _try_lock(file, fcntl.LOCK_SH):
            return dict(json.load(file))
        path.unlink()
    return {}


def _try_lock(file: TextIO, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
