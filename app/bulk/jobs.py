"""From the places on a command line to files, each with a result folder of its own."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...pipeline.output import stem_of
from ...pipeline.readers.detection import SUFFIXES
from .listing import Found, list_files
from .manifest import MANIFEST, Entry
from .places import STANDARD, is_url


class Job(NamedTuple):
    given: str  # as the user would name it
    place: str  # the same from any folder
    result: str  # its folder, inside the output
    version: str = ""

    @property
    def file_name(self) -> str:
        return _file_name(self.place)


class ResultNames:
    """Equal stems are told apart as `name` and `name-2`, whatever their case, which some disks ignore."""

    def __init__(self) -> None:
        self._taken, self._tried = {MANIFEST}, Counter[str]()

    def reserve(self, file_name: str, folder: str = "") -> str:
        wanted = name = str(PurePosixPath(folder, stem_of(file_name)))
        while name.casefold() in self._taken:
            self._tried[wanted] += 1
            name = f"{wanted}-{self._tried[wanted] + 1}"
        self._taken.add(name.casefold())
        return name


def find_jobs(inputs: list[str], output: str) -> Iterator[Job | Entry]:
    """A folder's tree is mirrored in the output. What is not to be tried comes as its entry."""
    names = ResultNames()
    for given in dict.fromkeys(inputs):
        files = list_files(given, output)
        if not any(map(_is_wanted, files)):
            yield Entry(_absolute(given), "failed", error="this folder holds no PDF or image; check the path")
        for file in files:
            place = _absolute(file.place)
            if file.fault:
                yield Entry(place, "failed", error=file.fault)
            elif _is_wanted(file):
                result = names.reserve(_file_name(place), file.inside.rpartition("/")[0])
                yield Job(file.place, place, result, file.version)
            else:
                yield Entry(place, "ignored", error="its suffix is not that of a PDF or an image")


def _is_wanted(file: Found) -> bool:
    return not file.inside or PurePosixPath(file.inside).suffix.lower() in SUFFIXES


def _absolute(place: str) -> str:
    return place if place == STANDARD or is_url(place) else str(Path(place).absolute())


def _file_name(place: str) -> str:
    if place.startswith("http"):
        place = place.partition("?")[0]
    return "stdin" if place == STANDARD else PurePosixPath(place).name
