"""From the places on a command line to files, each with a result folder of its own."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...pipeline import ErrorCode
from ...pipeline.output import stem_of
from ...pipeline.readers.detection import SUFFIXES
from .listing import Found, list_files
from .manifest import MANIFEST, Entry, RunErrorCode
from .places import STANDARD, is_url


class Job(NamedTuple):
    given: str  # the name to show in messages
    place: str  # an absolute path, a URL, or "-"
    result: str  # its folder, inside the output
    version: str = ""  # changes when the file does; empty if that cannot be told

    @property
    def file_name(self) -> str:
        return _file_name(self.place)


class ResultNames:
    """Gives equal stems the names `name` and `name-2`. Case is ignored, as some disks ignore it."""

    def __init__(self) -> None:
        self._taken = {MANIFEST}
        self._clashes = Counter[str]()

    def reserve(self, file_name: str, folder: str = "") -> str:
        wanted = str(PurePosixPath(folder, stem_of(file_name)))
        name = wanted
        while name.casefold() in self._taken:
            self._clashes[wanted] += 1
            name = f"{wanted}-{self._clashes[wanted] + 1}"
        self._taken.add(name.casefold())
        return name


def find_jobs(inputs: list[str], output: str) -> Iterator[Job | Entry]:
    """A job for each file to convert, and an entry for any other. The output mirrors a folder's tree."""
    names = ResultNames()
    for given in dict.fromkeys(inputs):
        files = list_files(given, output)
        if not any(map(_is_wanted, files)):
            error = "this folder holds no PDF or image; check the path"
            yield Entry(_absolute(given), "failed", error=error, error_code=RunErrorCode.NO_DOCUMENTS)
        for file in files:
            place = _absolute(file.place)
            if file.error:
                yield Entry(place, "failed", error=file.error, error_code=file.error_code)
            elif _is_wanted(file):
                folder = file.relative_path.rpartition("/")[0]
                result = names.reserve(_file_name(place), folder)
                yield Job(file.place, place, result, file.version)
            else:
                error = "its suffix is not that of a PDF or an image"
                yield Entry(place, "ignored", error=error, error_code=ErrorCode.UNSUPPORTED_FORMAT)


def _is_wanted(file: Found) -> bool:
    """A file that was named is always tried; one that was found in a folder needs a known suffix."""
    return not file.relative_path or PurePosixPath(file.relative_path).suffix.lower() in SUFFIXES


def _absolute(place: str) -> str:
    return place if place == STANDARD or is_url(place) else str(Path(place).absolute())


def _file_name(place: str) -> str:
    if place.startswith("http"):
        place = place.partition("?")[0]
    return "stdin" if place == STANDARD else PurePosixPath(place).name
