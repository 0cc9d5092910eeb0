"""From the places on a command line to the files to convert."""

import os
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ...pipeline import ErrorCode
from ...pipeline.readers.detection import SUFFIXES
from .listing import Found, list_files
from .manifest import Entry, RunErrorCode
from .names import Source, wanted_name
from .places import STANDARD, absolute
from .result_folder import Period


class Job(NamedTuple):
    given: str  # the name to show in messages
    place: str  # an absolute path, a URL, or "-"
    result: str  # its folder, inside the output
    version: str = ""  # changes when the file does; empty if that cannot be told
    written: Period | None = None  # when its earlier result was written

    @property
    def file_name(self) -> str:
        return _file_name(self.place)

    @property
    def source(self) -> Source:
        return Source(self.place, os.fsencode(self.file_name).decode(errors="replace"), self.result)


def find_jobs(inputs: list[str], output: str) -> Iterator[Job | Entry]:
    """A job for each file to convert, and an entry for any other.

    A job's `result` is the name that it wants: the output mirrors a folder's tree.
    """
    for given in dict.fromkeys(inputs):
        files = list_files(given, output)
        if not any(_is_wanted(file) and not file.left_out for file in files):
            error = "this folder holds no PDF or image; check the path"
            yield Entry(absolute(given), "failed", error=error, error_code=RunErrorCode.NO_DOCUMENTS)
        for file in files:
            place = absolute(file.place)
            if file.error:
                yield Entry(place, "failed", error=file.error, error_code=file.error_code)
            elif file.left_out:
                yield Entry(place, "ignored", error=file.left_out, error_code=RunErrorCode.LEFT_OUT)
            elif _is_wanted(file):
                folder = file.relative_path.rpartition("/")[0]
                yield Job(file.place, place, wanted_name(_file_name(place), folder), file.version)
            else:
                error = "its suffix is not that of a PDF or an image"
                yield Entry(place, "ignored", error=error, error_code=ErrorCode.UNSUPPORTED_FORMAT)


def _is_wanted(file: Found) -> bool:
    """A file that was named is always tried; one that was found in a folder needs a known suffix."""
    return not file.relative_path or PurePosixPath(file.relative_path).suffix.lower() in SUFFIXES


def _file_name(place: str) -> str:
    if place.startswith("http"):
        place = place.partition("?")[0]
    return "stdin" if place == STANDARD else PurePosixPath(place).name
