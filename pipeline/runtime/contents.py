"""A file's pages: its own, and then those of each attachment, which is a file of its own on disk.

Each attachment is opened in a task of its own, so one that hangs or crashes its worker costs nothing else.
"""

import contextlib
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..document.errors import ErrorCode, InputError, ReadError
from ..document.file_info import AttachedFile, FileInfo
from ..document.findings import Finding, FindingCode
from ..limits import MEGA
from ..readers.attachments import Unpacked
from ..readers.detection import Input, identify
from ..readers.formats import Format

MAX_DEPTH = 10  # attachments within one another

Run = Callable[..., Any]  # one of a page worker's operations, by its name, on an `Input`

_OWN_CODES = (
    ErrorCode.NESTED_TOO_DEEP,
    ErrorCode.READER_CRASHED,
    ErrorCode.READER_TIMEOUT,
    ErrorCode.READER_OUT_OF_MEMORY,
    ErrorCode.READER_UNAVAILABLE,
)


class Contents:
    """`folders` removes what is unpacked. It is the parent's, so a killed worker leaves nothing behind."""

    def __init__(self, source: Input, run: Run, folders: contextlib.ExitStack) -> None:
        """Raises `ReadError` if the file itself cannot be opened."""
        self.run = run
        self.source = source
        self._folders = folders
        self._room = source.limits.max_unpacked_mb * MEGA
        self._sources = [source]
        self._attached: list[AttachedFile] = []
        self._findings: defaultdict[int, list[Finding]] = defaultdict(list)
        own: FileInfo = run("describe", source)
        self._page_count = own.page_count
        if own.is_container:
            self._unpack(source, 1)
        self.info = own._replace(page_count=self._page_count, attachments=tuple(self._attached))

    def source_of(self, number: int) -> Input:
        """The file that has this page."""
        index = bisect_left(self._sources, number, key=lambda source: source.pages_before)
        return self._sources[max(0, index - 1)]

    def findings_on(self, number: int) -> list[Finding]:
        """About the attachments of this page that could not be read."""
        return self._findings.get(number, [])

    def _unpack(self, container: Input, depth: int) -> None:
        folder = tempfile.TemporaryDirectory(prefix="pagelift-", ignore_cleanup_errors=True)
        try:
            files = self.run("unpack", container, Path(self._folders.enter_context(folder)), self._room)
        except ReadError as error:
            self._report(container, 1, "the attached files were", error)
            return
        self._room -= sum(file.size for file in files)
        for file in files:
            try:
                self._add(file, container, depth)
            except (InputError, ReadError) as error:
                self._report(container, file.page, f"the attached file {file.name!r} was", error)

    def _add(self, file: Unpacked, container: Input, depth: int) -> None:
        if isinstance(file.file, ReadError):
            raise file.file
        if depth > MAX_DEPTH:
            cause = f"attachments are nested over {MAX_DEPTH} deep; save it, and convert that"
            raise ReadError(ErrorCode.NESTED_TOO_DEEP, cause)
        source = identify(file.file, container.password, container.limits, file.name, file.declared)
        source = replace(source, pages_before=self._page_count, charset=file.charset)
        info: FileInfo = self.run("describe", source)
        bookmarks = tuple(
            mark._replace(page=mark.page and mark.page + source.pages_before) for mark in info.bookmarks
        )
        self._sources.append(source)
        owner = container.pages_before + file.page  # in a mailbox, other messages stand between
        name = file.name if file.page == 1 else f"{file.name} (of page {owner})"
        self._attached.append(AttachedFile(name, source.pages_before + 1, depth, bookmarks))
        self._page_count += info.page_count
        if info.is_container:
            self._unpack(source, depth + 1)

    def _report(self, container: Input, page: int, subject: str, error: InputError | ReadError) -> None:
        if error.code in _OWN_CODES:
            code = FindingCode(error.code)
        elif container.format is Format.PDF:
            code = FindingCode.PORTFOLIO_UNREAD
        else:
            code = FindingCode.ATTACHMENT_UNREAD
        finding = Finding.of(code, f"{subject} not read: {error.cause}")
        self._findings[container.pages_before + page].append(finding)
