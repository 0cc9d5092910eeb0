"""Parsing each file once. Results wait on disk, and only the last few that were used stay in memory."""

import asyncio
import functools
import pickle
import tempfile
import weakref
import zipfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from ...pipeline import Document, Parser, Progress
from .contents import Contents, contents_of

MAX_KEPT = 100  # each holds a file open
MAX_IN_MEMORY = 4
PROGRESS_SECONDS = 0.25
_CONTENTS = "contents"

OnProgress = Callable[[int, int], Awaitable[None]]  # pages done, and in all


class PageCounts(Progress):
    """How far each parse has come."""

    def __init__(self) -> None:
        self.by_path: dict[Path, tuple[int, int]] = {}

    def pages_done(self, path: Path, done: int, total: int) -> None:
        self.by_path[path] = done, total


class Parsed:
    """A result in a file without a name, so that nothing of it is left however the server ends."""

    def __init__(self, document: Document) -> None:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this)
        weakref.finalize(self, file.close)
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(_CONTENTS, pickle.dumps(contents_of(document)))
            for name, content in document.images.items():
                archive.writestr(name, content)
        self._archive = zipfile.ZipFile(file)
        self._image_names = frozenset(document.images)

    def load_contents(self) -> Contents:
        contents: Contents = pickle.loads(self._archive.read(_CONTENTS))
        return contents

    def image(self, name: str) -> bytes | None:
        return self._archive.read(name) if name in self._image_names else None


class _Entry(NamedTuple):
    version: tuple[int, int, int]
    parsing: asyncio.Task[Parsed]


class Library:
    """A parse belongs to the library and not to a call, so it goes on when the call is cancelled."""

    def __init__(self, parser: Parser, page_counts: PageCounts, password: str | None = None) -> None:
        self._parser = parser
        self._page_counts = page_counts
        self._password = password
        self._entries: dict[Path, _Entry] = {}  # the least recently used first
        self._loaded = functools.lru_cache(MAX_IN_MEMORY)(Parsed.load_contents)

    async def contents(self, path: Path, on_progress: OnProgress) -> Contents:
        return await asyncio.to_thread(self._loaded, await self.parsed(path, on_progress))

    async def parsed(self, path: Path, on_progress: OnProgress) -> Parsed:
        """Raises what the parser raises. A failure is not kept, so the next call tries again."""
        parsing = self._parsing_of(path)
        reported = -1
        while parsing.cancelled() or not parsing.done():
            if parsing.cancelled():  # another call saw that the file has changed
                parsing = self._parsing_of(path)
            await asyncio.wait([parsing], timeout=PROGRESS_SECONDS)
            done, total = self._page_counts.by_path.get(path, (-1, 0))
            if done > reported:  # the protocol wants each figure above the last
                reported = done
                await on_progress(done, total)
        if parsing.exception() and path in self._entries and self._entries[path].parsing is parsing:
            self._forget(path)
        return parsing.result()

    def _parsing_of(self, path: Path) -> asyncio.Task[Parsed]:
        status = path.stat()
        version = status.st_ino, status.st_mtime_ns, status.st_size
        if path in self._entries and self._entries[path].version != version:
            self._forget(path)
        entry = self._entries.pop(path, None) or _Entry(version, asyncio.create_task(self._parse(path)))
        ended = [other for other, kept in self._entries.items() if kept.parsing.done()]
        for other in ended[: max(0, len(ended) + 1 - MAX_KEPT)]:
            self._forget(other)
        self._entries[path] = entry
        return entry.parsing

    def _forget(self, path: Path) -> None:
        self._entries.pop(path).parsing.cancel()
        self._page_counts.by_path.pop(path, None)

    async def _parse(self, path: Path) -> Parsed:
        document = await self._parser.parse_async(path, password=self._password)
        return await asyncio.to_thread(Parsed, document)
