"""The journal of a half-finished document: its finished pages in JSON Lines, to resume from."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..document.page_result import PageResult

FORMAT_VERSION = 2

_RECORDS = TypeAdapter(
    list[PageResult], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)
)


class Checkpoint:
    """Its first line is a fingerprint of the input and the settings. A journal with another is begun anew."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self._path = path
        self._heading = f'"{FORMAT_VERSION} {fingerprint}"\n'.encode()

    def restore(self) -> Iterator[PageResult]:
        """Run it to its end before `keep`. It drops a last line that was cut short."""
        sound_bytes = 0
        with contextlib.suppress(FileNotFoundError, ValidationError), self._path.open("rb") as file:
            if file.readline() == self._heading:
                sound_bytes = file.tell()
                while (line := file.readline()).endswith(b"\n"):
                    yield from _RECORDS.validate_json(line)
                    sound_bytes = file.tell()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as journal:
            journal.truncate(sound_bytes)
            if not sound_bytes:
                journal.write(self._heading)

    def keep(self, result: PageResult) -> None:
        if result.page.is_final:
            with self._path.open("ab") as file:
                file.write(_RECORDS.dump_json([result]) + b"\n")
