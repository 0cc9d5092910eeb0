"""Recognising a saved result by its content: its JSON tells which files beside it are Pagelift's."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .document.image_paths import IMAGE_PATH
from .render.chunks import Chunk

# It has the hash of each file that only its content can tell from a person's own, such as `<name>.pdf`.
RECEIPT = ".pagelift-files.json"


class _Receipt(BaseModel):
    sha256: dict[str, str]  # by file name


class _SavedPicture(BaseModel):
    image: str | None = None


class _SavedCell(BaseModel):
    pictures: list[_SavedPicture] | None = None


class _SavedBlock(_SavedPicture):
    cells: list[_SavedCell] = []


class Inventory(BaseModel):
    """The few fields of a saved document that tell whose result it is. Every release writes them."""

    schema_version: int
    file_name: str
    sha256: str
    blocks: list[_SavedBlock]
    needs_review: list[int] | None = None  # None from release 0.1.0

    @property
    def images(self) -> set[str]:
        pictures: list[_SavedPicture] = list(self.blocks)
        for block in self.blocks:
            pictures += (picture for cell in block.cells for picture in cell.pictures or ())
        return {each.image for each in pictures if each.image and re.match(IMAGE_PATH, each.image)}


def decoded(content: bytes) -> str:
    """A JSON text, also with a byte order mark or in UTF-16. Raises `ValueError`."""
    return content.decode(json.detect_encoding(content))


def inventory_of(content: bytes) -> Inventory | None:
    """None if this is not a document that Pagelift saved."""
    try:
        return Inventory.model_validate_json(decoded(content))
    except ValueError:
        return None


def are_chunks(content: bytes) -> bool:
    try:
        for line in content.splitlines():
            Chunk.model_validate_json(line)
    except ValidationError:
        return False
    return True


def receipt_for(files: Mapping[str, bytes]) -> bytes:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return json.dumps({"sha256": hashes}, indent=1).encode()


def receipted_files(read: Callable[[str], bytes]) -> set[str]:
    """A folder's receipt, and those of its files that are unchanged. `read` gives a file's content."""
    try:
        receipt = _Receipt.model_validate(json.loads(read(RECEIPT)))
    except ValueError:
        return set()
    hashes = {name: digest for name, digest in receipt.sha256.items() if "/" not in name}
    return {RECEIPT, *(name for name in hashes if hashlib.sha256(read(name)).hexdigest() == hashes[name])}


def content_of(path: Path) -> bytes:
    """Empty if it cannot be read, or is not a regular file."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""
