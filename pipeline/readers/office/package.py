"""An Office file as parts that name each other. A target outside the file is never opened."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import unquote

from lxml import etree

from ...document.errors import ErrorCode, ReadError
from ...limits import Limits
from ..flowing.archive import UNPACKING_ERRORS, open_archive, parse_xml, streaming_parser
from .markup import Element, normalised, qn

PIECE_BYTES = 65_536


class Relationship(NamedTuple):
    kind: str  # the end of its type, such as "styles", "image" or "hyperlink"
    target: str  # a part's name, or an address
    is_external: bool


class Package:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._archive = open_archive(path, limits)
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._root = Part(self, "")

    @cached_property
    def main(self) -> "Part":
        """The document, the presentation or the workbook."""
        if part := self._root.first("officeDocument"):
            return part
        raise _damaged("its main part is missing")

    @property
    def title(self) -> str | None:
        """The one among the file's properties."""
        try:
            core = self._root.first("core-properties")
            title = core.xml.findtext(qn("dc:title"), "") if core else ""
        except ReadError:  # the content can be read without it
            return None
        return " ".join(title.split()) or None

    def part(self, name: str) -> "Part | None":
        return Part(self, name.lstrip("/")) if _key(name) in self._entries else None

    def read(self, name: str) -> bytes:
        try:
            return self._archive.read(self._entries[_key(name)])
        except UNPACKING_ERRORS:
            raise _damaged(f"its part {name!r} cannot be unpacked") from None

    def pieces(self, name: str) -> Iterator[bytes]:
        try:
            with self._archive.open(self._entries[_key(name)]) as file:
                while piece := file.read(PIECE_BYTES):
                    yield piece
        except UNPACKING_ERRORS:
            raise _damaged(f"its part {name!r} cannot be unpacked") from None

    def size(self, name: str) -> int:
        return self._entries[_key(name)].file_size

    def content_type(self, name: str) -> str:
        suffix = _key(name).rpartition(".")[2]
        return self._content_types.get(_key(name)) or self._content_types.get(f".{suffix}", "")

    @cached_property
    def _content_types(self) -> dict[str, str]:
        """By a part's name, or by a suffix with its dot."""
        listing = self.part("[Content_Types].xml")
        return {
            _key(entry.get("PartName") or f".{entry.get('Extension')}"): entry.get("ContentType", "")
            for entry in (listing.xml if listing else ())
        }


class Part:
    """It keeps its XML once parsed, so hold on to a part that is needed again."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @property
    def content(self) -> bytes:
        return self.package.read(self.name)

    @property
    def content_type(self) -> str:
        return self.package.content_type(self.name)

    @cached_property
    def xml(self) -> Element:
        """In the Transitional namespaces, with one branch of each `mc:AlternateContent` in its place."""
        try:
            return normalised(parse_xml(self.content))
        except etree.XMLSyntaxError as error:
            if "Excessive depth" in str(error):
                cause = "the file's content is nested too deeply; take its tables out of one another"
                raise ReadError(ErrorCode.NESTED_TOO_DEEP, cause) from None
            raise _damaged(f"its part {self.name!r} is not well-formed XML") from None

    def stream(self, name: str) -> Iterator[Element]:
        """Each element of that local name, for a part too large to hold. Afterwards `xml` has the rest."""
        parser = streaming_parser(f"{{*}}{name}")
        try:
            for piece in self.package.pieces(self.name):
                parser.feed(piece)
                for _, element in cast("Iterator[tuple[str, Element]]", parser.read_events()):
                    yield element
                    element.clear()
                    if (parent := element.getparent()) is not None and parent[0] is not element:
                        del parent[0]
            self.xml = normalised(parser.close())
        except etree.XMLSyntaxError:
            raise _damaged(f"its part {self.name!r} is not well-formed XML") from None

    @cached_property
    def relationships(self) -> dict[str, Relationship]:
        """By their ids."""
        folder, file = posixpath.split(self.name)
        listing = self.package.part(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            entry.get("Id", ""): _relationship(entry, folder) for entry in (listing.xml if listing else ())
        }

    def related(self, id: str | None) -> "Part | None":
        """None if the target is missing, or outside the file."""
        found = self.relationships.get(id or "")
        return self.package.part(found.target) if found and not found.is_external else None

    def every(self, kind: str) -> list["Part"]:
        """The related parts of one kind."""
        parts = (self.related(id) for id, found in self.relationships.items() if found.kind == kind)
        return [part for part in parts if part]

    def first(self, kind: str) -> "Part | None":
        return next(iter(self.every(kind)), None)

    def address(self, id: str | None) -> str | None:
        """Where a link leads, if that is outside the file."""
        found = self.relationships.get(id or "")
        return found.target if found and found.is_external else None


def _relationship(entry: Element, folder: str) -> Relationship:
    target = entry.get("Target", "")
    is_external = entry.get("TargetMode") == "External"
    if not is_external:
        target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/")))
    return Relationship(entry.get("Type", "").rpartition("/")[2], target, is_external)


def _key(name: str) -> str:
    """Names are alike whatever their case, their escapes and their slashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _damaged(detail: str) -> ReadError:
    return ReadError(ErrorCode.FILE_DAMAGED, f"this Office file is damaged ({detail}); get a new copy")
