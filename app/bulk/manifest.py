"""What became of each file, in JSON Lines. The last line about a result is the one that holds."""

import contextlib
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, fields
from itertools import compress
from pathlib import Path
from typing import Literal

from .places import is_url, joined, make_parent, remote, remote_errors

MANIFEST = "manifest.jsonl"
UPLOAD_SECONDS, REQUESTS_AT_ONCE = 30, 32

# `pending`: an earlier result is about to be replaced, and can no longer be trusted.
Status = Literal["complete", "partial", "failed", "ignored", "pending"]


@dataclass(frozen=True, slots=True)
class Entry:
    input: str
    status: Status
    result: str | None = None  # its folder, inside the output
    pages: int = 0
    unread_pages: str | None = None
    seconds: float = 0
    error: str | None = None
    finished: str | None = None
    version: str = ""  # of the input
    settings: str = ""  # a digest; empty if no result was written

    @property
    def key(self) -> str:
        return self.result or self.input


class Manifest:
    """Its methods raise `OSError`. A store cannot append, so there it is uploaded whole now and then."""

    def __init__(self, output: str) -> None:
        self._output, self._place = output, joined(output, MANIFEST)
        self._entries: dict[str, Entry] = {}
        self._unsaved: list[Entry] = []
        self._saved_at = time.monotonic()
        content = self._read()
        self._is_torn = not content.endswith(b"\n") and bool(content)
        for line in content.splitlines():
            if entry := _parsed(line):
                self._entries[entry.key] = entry

    def about(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def with_markdown(self, results: list[str]) -> set[str]:
        """Those whose Markdown is there."""
        places = [joined(self._output, markdown_of(result)) for result in results]
        if not is_url(self._output):
            return set(compress(results, map(os.path.exists, places)))
        with remote_errors(), ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
            return set(compress(results, threads.map(remote(self._output)[0].exists, places)))

    def add(self, entry: Entry) -> None:
        if self._entries.get(entry.key) != entry:
            self._entries[entry.key] = entry
            self._unsaved.append(entry)
        if not is_url(self._output):
            self.save()
        elif time.monotonic() - self._saved_at > UPLOAD_SECONDS:
            self._saved_at = time.monotonic()
            with contextlib.suppress(OSError):  # the next upload holds this entry too
                self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        if is_url(self._output):
            with remote_errors():
                system, path = remote(self._place)
                make_parent(system, path)
                system.pipe_file(path, b"".join(map(_line, self._entries.values())))
        else:
            with Path(self._place).open("ab") as file:  # in one write, as another run may share the file
                file.write(b"\n" * self._is_torn + b"".join(map(_line, self._unsaved)))
        self._unsaved, self._is_torn, self._saved_at = [], False, time.monotonic()

    def _read(self) -> bytes:
        with contextlib.suppress(FileNotFoundError), remote_errors():
            if not is_url(self._place):
                return Path(self._place).read_bytes()
            system, path = remote(self._place)
            return bytes(system.cat_file(path))
        return b""


def markdown_of(result: str) -> str:
    return f"{result}/{result.rpartition('/')[2]}.md"


def _line(entry: Entry) -> bytes:
    """A name that is not UTF-8 keeps its odd bytes as JSON's escapes."""
    return f"{json.dumps(asdict(entry), ensure_ascii=False)}\n".encode(errors="backslashreplace")


def _parsed(line: bytes) -> Entry | None:
    """None for a line that a full disk cut short. A later release's further fields are passed over."""
    try:
        given = json.loads(line)
        return Entry(**{field.name: given[field.name] for field in fields(Entry) if field.name in given})
    except (ValueError, TypeError):
        return None
