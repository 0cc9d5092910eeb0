"""The finished pages of a document that is not, in JSON Lines, so that another run can go on from there."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..extraction import PageResult
from ..routing.analysis import is_final

_RECORDS = TypeAdapter(
    list[PageResult], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)
)


class Checkpoint:
    """Its first line says what was being read, and how. A file about anything else is begun anew."""

    def __init__(self, path: Path, subject: str) -> None:
        self._path, self._heading = path, f'"{subject}"\n'.encode()

    def restore(self) -> Iterator[PageResult]:
        """To be run through before `keep`. It drops a last line that was cut short."""
        whole = 0
        with contextlib.suppress(FileNotFoundError, ValidationError), self._path.open("rb") as file:
            if file.readline() == self._heading:
                whole = file.tell()
                while (line := file.readline()).endswith(b"\n"):
                    yield from _RECORDS.validate_json(line)
                    whole = file.tell()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as kept:
            kept.truncate(whole)
            kept.write(b"" if whole else self._heading)

    def keep(self, result: PageResult) -> None:
        if is_final(result.page):
            with self._path.open("ab") as file:
                file.write(_RECORDS.dump_json([result]) + b"\n")
