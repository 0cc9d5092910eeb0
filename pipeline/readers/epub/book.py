"""An EPUB's container: its files, its title, its spine and its table of contents."""

import posixpath
import zipfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from ...document.errors import ErrorCode, ReadError
from ...limits import Limits
from ..flowing.archive import UNPACKING_ERRORS, open_archive, parse_xml


class Item(NamedTuple):
    path: str  # in the archive
    media_type: str = ""
    properties: str = ""


class Book:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._archive = open_archive(path, limits)
        self._entries = {_key(name): entry for entry in self._archive.infolist() for name in _names(entry)}
        root_file = self.xml("META-INF/container.xml").find(".//{*}rootfile")
        package_path = resolved("", "" if root_file is None else root_file.get("full-path", ""))
        package = self.xml(package_path)
        self.title = " ".join(package.findtext(".//{*}title", "").split()) or None
        self.items = {item.get("id", ""): _item(item, package_path) for item in package.iter("{*}item")}
        references = (reference.get("idref", "") for reference in package.iter("{*}itemref"))
        self.spine = [self.items.get(name, Item(name)) for name in references]
        if not self.spine:
            raise _damaged("it lists no chapters")
        self._refuse_drm()

    def read(self, path: str) -> bytes | None:
        """None if the file is missing, or cannot be unpacked."""
        entry = self._entries.get(_key(path))
        try:
            return self._archive.read(entry) if entry else None
        except UNPACKING_ERRORS:
            return None

    def xml(self, path: str) -> etree._Element:
        try:
            root = parse_xml((self.read(path) or b"").lstrip(), recover=True)
        except etree.XMLSyntaxError:
            root = None
        if root is None:  # nothing could be recovered
            raise _damaged(f"its part {path!r} is missing or unreadable")
        return root

    def _refuse_drm(self) -> None:
        """Many books without DRM encrypt their fonts, and only those."""
        if not self.read("META-INF/encryption.xml"):
            return
        references = self.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        encrypted = {_key(resolved("", reference.get("URI", ""))) for reference in references}
        if any(_key(item.path) in encrypted for item in self.spine):
            cause = "this EPUB is locked by DRM; ask its publisher for a copy without DRM"
            raise ReadError(ErrorCode.UNSUPPORTED_FORMAT, cause)


def resolved(origin: str, address: str) -> str:
    """The path in the archive of an address that stands in the file `origin`."""
    path = unquote(address.partition("#")[0].partition("?")[0]).replace("\\", "/")
    return (
        posixpath.normpath(posixpath.join("/", posixpath.dirname(origin), path)).lstrip("/")
        if path
        else origin
    )


def _item(item: etree._Element, package_path: str) -> Item:
    path = resolved(package_path, item.get("href", ""))
    return Item(path, item.get("media-type", ""), item.get("properties", ""))


def _names(entry: zipfile.ZipInfo) -> set[str]:
    """Names in an EPUB are UTF-8, even where the archive does not flag them so."""
    name = entry.filename
    return {name, unquote(name), name.encode("cp437", "replace").decode("utf-8", "replace")}


def _key(path: str) -> str:
    return path.replace("\\", "/").lower()


def _damaged(detail: str) -> ReadError:
    return ReadError(ErrorCode.FILE_DAMAGED, f"this EPUB is damaged ({detail}); get a new copy")
