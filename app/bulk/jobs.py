"""From the places on a command line to the files to convert."""

import os
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ...pipeline import ErrorCode
from ...pipeline.readers.formats import LEGACY_SUFFIXES, SUFFIXES, Format, suffix_of
from .listing import Found, list_files
from .manifest import Entry, RunErrorCode
from .names import Source, wanted_name
from .places import STANDARD, absolute
from .result_folder import Period

# A run that passed while a folder's other files were ignored must go on passing, with the same names.
REQUIRED_FORMATS = (Format.PDF, Format.IMAGE)


class Job(NamedTuple):
    given: str  # the name to show in messages
    place: str  # an absolute path, a URL, or "-"
    result: str  # its folder, inside the output
    version: str = ""  # changes when the file does; empty if that cannot be told
    written: Period | None = None  # when its earlier result was written
    is_optional: bool = False  # it was only found in a folder, and fails none but a strict run

    @property
    def file_name(self) -> str:
        return _file_name(self.place)

    @property
    def precedence(self) -> tuple[bool, bool]:
        """Of the files that want one name, the lowest gets it."""
        return self.is_optional, self.is_optional and suffix_of(self.file_name) in LEGACY_SUFFIXES

    @property
    def source(self) -> Source:
        return Source(self.place, os.fsencode(self.file_name).decode(errors="replace"), self.result)


def find_jobs(
    inputs: list[str], output: str, only: Collection[Format] = tuple(Format)
) -> Iterator[Job | Entry]:
    """A job for each file to convert, and an entry for any other.

    A job's `result` is the name that it wants: the output mirrors a folder's tree.
    """
    for given in dict.fromkeys(inputs):
        files = list_files(given, output)
        if not any(_is_wanted(file, only) and not file.left_out for file in files):
            error = "this folder holds no document to convert; check the path"
            yield Entry(absolute(given), "failed", error=error, error_code=RunErrorCode.NO_DOCUMENTS)
        yield from (_job_or_entry(file, only) for file in files)


def _job_or_entry(file: Found, only: Collection[Format]) -> Job | Entry:
    place = absolute(file.place)
    if file.error:
        return Entry(place, "failed", error=file.error, error_code=file.error_code)
    if file.left_out:
        return Entry(place, "ignored", error=file.left_out, error_code=RunErrorCode.LEFT_OUT)
    if not _is_wanted(file, only):
        error = "--only leaves out its kind" if _format_by_name(file) else "its suffix is not a document's"
        return Entry(place, "ignored", error=error, error_code=ErrorCode.UNSUPPORTED_FORMAT)
    result = wanted_name(_file_name(place), file.relative_path.rpartition("/")[0])
    is_optional = bool(file.relative_path) and _format_by_name(file) not in REQUIRED_FORMATS
    return Job(file.place, place, result, file.version, is_optional=is_optional)


def _is_wanted(file: Found, only: Collection[Format]) -> bool:
    """A file that was named is always tried; one that was found in a folder needs a known suffix."""
    format = _format_by_name(file)
    return not file.relative_path or (format is not None and format in only)


def _format_by_name(file: Found) -> Format | None:
    suffix = suffix_of(file.relative_path)
    return SUFFIXES.get(suffix) or LEGACY_SUFFIXES.get(suffix)


def _file_name(place: str) -> str:
    if place.startswith("http"):
        place = place.partition("?")[0]
    return "stdin" if place == STANDARD else PurePosixPath(place).name
