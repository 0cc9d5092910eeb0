"""Choosing each input's result folder. A result keeps its name for good, and no other input takes it."""

import functools
import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...pipeline.output import stem_of
from ...pipeline.saved import inventory_of
from .manifest import MANIFEST, result_file
from .places import STANDARD, content_at, is_url, joined, names_in


class Source(NamedTuple):
    """An input that needs a result folder."""

    place: str
    file_name: str  # as its document records it
    wanted: str  # its folder, if that is free
    sha256: str | None = None  # known only for a saved document


class _Origin(NamedTuple):
    """The file that a saved result was made from."""

    file_name: str
    sha256: str


def wanted_name(file_name: str, folder: str = "") -> str:
    return str(PurePosixPath(folder, stem_of(file_name)))


class ResultNames:
    """Gives equal stems the names `name` and `name-2`. Case is ignored, as some disks ignore it.

    `owners` are inputs by result name, from the manifest, and `claimed` the same from running commands.
    """

    def __init__(self, output: str, owners: Mapping[str, str], claimed: Mapping[str, str]) -> None:
        self._output = output
        self._claimed = {_folded(name) for name in claimed}
        self._given = {MANIFEST}  # folded
        self._listing = functools.cache(self._list)
        self._origin = functools.cache(self._read_origin)
        self._owners = dict(owners)
        for name, place in claimed.items():
            if name not in owners or not self._folders_like(name):
                self._owners[name] = place

    def assign(self, sources: list[Source]) -> dict[Source, str]:
        """Inputs with a result get their names first, so that a new file never moves one."""
        recorded = {(place, _parent(name)): name for name, place in self._owners.items()}
        names: dict[Source, str] = {}
        for choose in (
            lambda each: recorded.get((each.place, _parent(each.wanted))),
            self._saved,
            self._free,
        ):
            for source in sources:
                if source not in names and (name := choose(source)):
                    names[source] = name
                    self._given.add(_folded(name))
        return names

    def _saved(self, source: Source) -> str | None:
        """The source's earlier result, if the manifest does not know it under this path."""
        found = []
        for candidate in takewhile(self._folders_like, _numbered(source.wanted)):
            if _folded(candidate) not in self._given:
                found += [name for name in self._folders_like(candidate) if self._is_result_of(source, name)]
        if len(found) > 1:
            found.sort(key=lambda name: not self._has_content_of(source, name))
        return found[0] if found else None

    def _is_result_of(self, source: Source, name: str) -> bool:
        owner = self._owners.get(name)
        if owner is None:
            origin = self._origin(name)
            return origin is not None and origin.file_name == source.file_name
        if source.sha256:
            return self._has_content_of(source, name)
        if is_url(owner):
            return False
        if os.path.realpath(owner) == os.path.realpath(source.place):
            return True
        return not os.path.lexists(owner) and self._has_content_of(source, name)  # the file was moved

    def _has_content_of(self, source: Source, name: str) -> bool:
        origin = self._origin(name)
        return origin is not None and origin.sha256 == (source.sha256 or _sha256(source.place))

    def _free(self, source: Source) -> str:
        return next(filter(self._is_free, _numbered(source.wanted)))

    def _is_free(self, candidate: str) -> bool:
        if _folded(candidate) in self._given or _folded(candidate) in self._claimed:
            return False
        return not any(name in self._owners or self._origin(name) for name in self._folders_like(candidate))

    def _folders_like(self, name: str) -> list[str]:
        """What the output holds under this name, in any case."""
        return self._listing(_parent(name)).get(_folded(name), [])

    def _list(self, folder: str) -> dict[str, list[str]]:
        listing = defaultdict(list)
        if self._output != STANDARD:
            for entry in names_in(joined(self._output, folder)):
                name = str(PurePosixPath(folder, entry))
                listing[_folded(name)].append(name)
        return listing

    def _read_origin(self, name: str) -> _Origin | None:
        inventory = inventory_of(content_at(joined(self._output, result_file(name, ".json"))))
        return _Origin(inventory.file_name, inventory.sha256) if inventory else None


def _numbered(wanted: str) -> Iterator[str]:
    yield wanted
    for number in count(2):
        yield f"{wanted}-{number}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _parent(name: str) -> str:
    return name.rpartition("/")[0]


def _sha256(place: str) -> str | None:
    """None for anything but a file on the disk."""
    try:
        if not Path(place).is_file():
            return None
        with Path(place).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
