"""A document's figures. Past a few megabytes they wait on disk, so that a long book needs little memory."""

import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

MAX_MEMORY_BYTES = 2**24


class ImageStore(Mapping[str, bytes]):
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(MAX_MEMORY_BYTES)  # noqa: SIM115 (it lives as long as this)
        self._places: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()
        self._end = 0
        weakref.finalize(self, self._file.close)

    def add(self, images: Mapping[str, bytes]) -> None:
        with self._lock:
            self._file.seek(self._end)
            for name, content in images.items():
                self._places[name] = self._end, len(content)
                self._end += self._file.write(content)

    def __getitem__(self, name: str) -> bytes:
        start, length = self._places[name]
        with self._lock:
            self._file.seek(start)
            return self._file.read(length)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy is a plain dictionary."""
        return dict, (list(self.items()),)
