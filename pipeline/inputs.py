"""What a file is, judged by its content and not by its name."""

import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".jp2"})
HEAD_BYTES = 1024  # a PDF's header may stand anywhere in these

_IMAGE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP|II[*+]\x00|MM\x00[*+]"
    rb"|GIF8[79]a|BM....\x00\x00\x00\x00|\x00\x00\x00\x0cjP  ",
    re.DOTALL,
)
_OTHER_FORMATS = {
    "an HTML page": re.compile(rb"\W*<(!doctype html|html)", re.IGNORECASE),
    "a zip archive or an Office file": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
}


class InputError(Exception):
    """A file cannot be parsed. The message names the file, the cause and the remedy."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@dataclass(frozen=True)
class Input:
    path: Path  # absolute, as a worker's folder may differ
    is_pdf: bool
    version: tuple[int, int]  # tells workers that a file they hold open has changed since
    password: str | None = field(default=None, repr=False)


def identify(path: Path, password: str | None = None) -> Input:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "this is not a regular file; name a PDF or an image")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except FileNotFoundError:
        raise InputError(path, "there is no such file; check the path") from None
    except OSError as error:
        raise InputError(
            path, f"the file cannot be read ({error.strerror}); check its path and rights"
        ) from None
    if not head:
        raise InputError(path, "the file is empty; copy or download it again")
    is_image = bool(_IMAGE.match(head))
    other = next((name for name, magic in _OTHER_FORMATS.items() if magic.match(head)), None)
    if other:
        raise InputError(path, f"this is {other}, not a PDF or an image; convert it to PDF first")
    if not is_image and b"%PDF-" not in head:
        raise InputError(path, "this is not a PDF, or an image of a common kind; convert it to one first")
    return Input(path.absolute(), not is_image, (status.st_mtime_ns, status.st_size), password)
