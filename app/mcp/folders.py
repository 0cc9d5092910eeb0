"""The folders that the server was given. Every path that a tool opens comes from here."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from mcp.server.mcpserver.exceptions import ToolError

from ...pipeline.readers.formats import SUFFIXES, suffix_of
from ..bulk.listing import is_hidden

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
# Control characters, and the surrogates that stand for a name's bytes where those are not UTF-8.
_UNSPEAKABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


class Folders:
    def __init__(self, folders: Sequence[Path]) -> None:
        real = dict.fromkeys(map(_real, folders))
        self._roots = [root for root in real if not any(parent in real for parent in root.parents)]

    def __str__(self) -> str:
        return ", ".join(_speakable(root) for root in self._roots)

    def file_named(self, name: str) -> Path:
        """The file's real path. The error for a path outside is the same whether or not it exists."""
        if _URL.match(name):
            raise ToolError("this server opens no URL; give a path from list_documents")
        inside = self._places_of(name)
        if not inside:
            raise ToolError(f"that path leads out of this server's folders ({self}); see list_documents")
        files = _files(inside) or _files(self._places_of(os.fsdecode(unquote_to_bytes(name))))
        if not files:
            raise ToolError("there is no such file; give a path from list_documents")
        if len(files) > 1:
            raise ToolError("several folders have a file of that name; give its path from list_documents")
        return files[0]

    def documents(self) -> Iterator[tuple[str, int]]:
        """The name and the size of each file with a suffix that is read, in a fixed order."""
        for root in self._roots:
            for path in _walk(root):
                real = _real(path)
                if self._contains(real) and _is_real_file(real):
                    name = path.relative_to(root) if len(self._roots) == 1 else path
                    with contextlib.suppress(OSError):  # it was removed just now
                        yield _speakable(name), real.stat().st_size

    def _places_of(self, name: str) -> list[Path]:
        if "\0" in name:
            return []
        places = dict.fromkeys(_real(root / name) for root in self._roots)
        return [place for place in places if self._contains(place)]

    def _contains(self, real: Path) -> bool:
        return any(real.is_relative_to(root) for root in self._roots)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _files(places: list[Path]) -> list[Path]:
    return list(filter(_is_real_file, places))


def _is_real_file(place: Path) -> bool:
    """At a loop of links `realpath` gives up, and may leave a link in the path. Its strict form does not."""
    try:
        return place.is_file() and Path(os.path.realpath(place, strict=True)) == place
    except OSError:
        return False


def _walk(root: Path) -> Iterator[Path]:
    """Links to folders are not followed: what they lead to is either outside, or listed anyway."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not is_hidden(name))
        for name in sorted(names):
            if suffix_of(name) in SUFFIXES and not is_hidden(name):
                yield Path(folder, name)


def _speakable(path: Path) -> str:
    """A path that JSON could not carry is percent-encoded."""
    return quote(os.fsencode(path)) if _UNSPEAKABLE.search(str(path)) else str(path)
