"""A zip file of XML parts, as Office files and EPUBs are, opened within the limits."""

import zipfile
import zlib
from pathlib import Path

from lxml import etree

from ...document.errors import ErrorCode, ReadError
from ...limits import MEGA, Limits

# What `zipfile` raises for an entry that is damaged, encrypted or packed in an unknown way.
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def open_archive(path: Path, limits: Limits) -> zipfile.ZipFile:
    """The stated sizes can be trusted, since `zipfile` unpacks no more than they say."""
    archive = zipfile.ZipFile(path)
    if sum(entry.file_size for entry in archive.infolist()) > limits.max_unpacked_mb * MEGA:
        archive.close()
        raise ReadError(ErrorCode.UNPACKED_TOO_LARGE, f"the file unpacks to over {limits.max_unpacked_mb} MB")
    return archive


def parse_xml(content: bytes, *, recover: bool = False) -> etree._Element:
    """No entity is expanded, and nothing that the XML names is opened. `recover` reads past its errors."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, recover=recover
    )
    return etree.fromstring(content, parser)


def streaming_parser(tag: str) -> "etree.XMLPullParser":
    """As safe as `parse_xml`. It reports each `tag` as it ends."""
    return etree.XMLPullParser(
        tag=tag, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
