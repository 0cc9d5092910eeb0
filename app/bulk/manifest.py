"""What became of each file, in JSON Lines. The last line about a result replaces earlier ones."""

import contextlib
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum
from itertools import compress
from pathlib import Path
from typing import Literal

from ...pipeline.disk import sync_file
from .places import REQUESTS_AT_ONCE, is_url, joined, make_parent, read_bytes, remote, remote_errors
from .result_folder import OutputTaken, Period

MANIFEST = "manifest.jsonl"
UPLOAD_SECONDS = 30
LINE_START = b'{"input": '

# `pending`: an earlier result is about to be replaced, and can no longer be trusted.
Status = Literal["complete", "partial", "failed", "ignored", "pending"]


class RunErrorCode(StrEnum):
    """Why a file failed, where the cause lies with the run and the pipeline has no code for it."""

    NO_DOCUMENTS = "no_documents"
    LEFT_OUT = "left_out"
    OUTPUT_TAKEN = "output_taken"
    ENGINE_UNAVAILABLE = "engine_unavailable"
    WRITE_FAILED = "write_failed"
    DISK_FULL = "disk_full"
    ACTOR_FAILED = "actor_failed"


@dataclass(frozen=True, slots=True)
class Entry:
    input: str
    status: Status
    result: str | None = None  # its folder, inside the output
    pages: int = 0
    unread_pages: str | None = None
    needs_review: list[int] | None = None  # None without a result, and in the lines of release 0.1.0
    seconds: float = 0
    error: str | None = None
    error_code: str | None = None
    finished: str | None = None
    version: str = ""  # of the input
    settings: str = ""  # a digest; empty if no result was written

    @property
    def key(self) -> str:
        return self.result or self.input

    @property
    def has_result(self) -> bool:
        return bool(self.settings)

    @property
    def period(self) -> Period | None:
        """When the file was converted. `finished` is cut to whole seconds, so each end has one to spare."""
        try:
            finished = datetime.fromisoformat(self.finished or "").timestamp()
        except ValueError:
            return None
        return Period(finished - self.seconds - 1, finished + 1)


class Manifest:
    """Its methods raise `OSError`. An object store cannot append, so it gets whole uploads.

    Opening it raises `OutputTaken` if someone else's file has its name.
    """

    def __init__(self, output: str) -> None:
        self._output = output
        self._place = joined(output, MANIFEST)
        self._entries: dict[str, Entry] = {}
        self._written: dict[str, Entry] = {}  # the last entry that wrote each result
        self._unsaved: list[Entry] = []
        self._saved_at = time.monotonic()
        content = self._read()
        self._ends_mid_line = bool(content) and not content.endswith(b"\n")
        for line in content.splitlines():
            if entry := _parsed(line):
                self._entries[entry.key] = entry
                if entry.has_result:
                    self._written[entry.key] = entry
        if not self._entries and not LINE_START.startswith(content.strip()[: len(LINE_START)]):
            raise OutputTaken(
                f"{self._place} was not written by Pagelift; move it, or choose another --output"
            )

    @property
    def owners(self) -> dict[str, str]:
        """The input of each result. A file that failed owns no name, and takes none from another."""
        return {result: entry.input for result, entry in self._written.items()}

    def when_written(self, result: str) -> Period | None:
        entry = self._written.get(result)
        return entry.period if entry else None

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def with_markdown(self, results: list[str]) -> set[str]:
        """Those of the results whose Markdown file exists."""
        places = [joined(self._output, result_file(result, ".md")) for result in results]
        if not is_url(self._output):
            return set(compress(results, map(os.path.exists, places)))
        with remote_errors(), ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
            system, _ = remote(self._output)
            return set(compress(results, threads.map(system.exists, places)))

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
            lines = b"".join(map(_line, self._unsaved))
            if self._ends_mid_line:
                lines = b"\n" + lines
            with Path(self._place).open("ab") as file:
                file.write(lines)  # in one write, as another run may share the file
        self._unsaved = []
        self._ends_mid_line = False
        self._saved_at = time.monotonic()

    def sync(self) -> None:
        """Save it so that a power cut loses no line."""
        self.save()
        if not is_url(self._output):
            with contextlib.suppress(FileNotFoundError):
                sync_file(Path(self._place))

    def _read(self) -> bytes:
        try:
            return read_bytes(self._place)
        except FileNotFoundError:
            return b""


def result_file(result: str, suffix: str) -> str:
    """The path of one of a result's files, inside the output."""
    stem = result.rpartition("/")[2]
    return f"{result}/{stem}{suffix}"


def _line(entry: Entry) -> bytes:
    """The bytes of a file name that are not UTF-8 are written as JSON escapes."""
    return f"{json.dumps(asdict(entry), ensure_ascii=False)}\n".encode(errors="backslashreplace")


def _parsed(line: bytes) -> Entry | None:
    """None for a line that a full disk cut short. Fields of a later release are ignored."""
    try:
        given = json.loads(line)
        return Entry(**{field.name: given[field.name] for field in fields(Entry) if field.name in given})
    except (ValueError, TypeError):
        return None
