"""Converting one file: fetch it, parse it and save it. The same code runs locally and on a cluster's node."""

import errno
import hashlib
import os
import time
import traceback
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from ...pipeline import Document, EngineError, ErrorCode, InputError, Page, Parser, Progress
from ...pipeline.document.errors import with_remedy
from ...pipeline.page_ranges import format_ranges
from ...pipeline.runtime.original import OriginalFile
from ...vlm_engine.runtime.user_cache import user_cache
from ..console.page_warnings import Warnings, gather_warnings, warnings_of
from ..console.remedies import REMEDIES
from .claims import UNFINISHED
from .jobs import Job
from .manifest import Entry, RunErrorCode
from .options import RunOptions
from .places import STANDARD, cause_of, is_url, joined, on_disk
from .result_folder import OutputTaken, ResultFolder

DISK_FULL_ERRORS = (errno.ENOSPC, errno.EDQUOT)


class RunError(Exception):
    """The whole run cannot go on. The message gives cause and remedy."""


@dataclass(frozen=True)
class Outcome:
    job: Job
    entry: Entry
    warnings: Warnings = field(default_factory=dict)
    printed: bytes = b""  # for standard output
    traceback: str = ""  # of a bug in Pagelift; as text, since it may come from another machine

    @classmethod
    def failure(cls, job: Job, code: ErrorCode | RunErrorCode, cause: str) -> Self:
        error = with_remedy(cause, code, REMEDIES)
        return cls(
            job, Entry(job.place, "failed", job.result, error=error, error_code=code, version=job.version)
        )


class Converter:
    """Converts files with one `Parser`. It is thread-safe."""

    def __init__(self, options: RunOptions, progress: Progress | None = None) -> None:
        self._options = options
        self._parser = Parser(
            mode=options.mode,
            layout=options.layout,
            word_boxes=options.word_boxes,
            engine=options.settings,
            limits=options.limits,
            ocr=options.ocr,
            progress=progress,
        )

    def convert(self, job: Job) -> Outcome:
        """Any error becomes a failed outcome, so that one bad file does not stop the others."""
        start = time.monotonic()
        try:
            outcome = self._convert(job)
        except Exception as error:
            outcome = _failure(job, error)
        seconds = round(time.monotonic() - start, 2)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return replace(outcome, entry=replace(outcome.entry, seconds=seconds, finished=now))

    def close(self) -> None:
        self._parser.close()

    def _convert(self, job: Job) -> Outcome:
        options = self._options
        folder = ResultFolder(joined(options.output, job.result), job.written)
        if options.output != STANDARD:  # now, so that no time is spent on a result that cannot be written
            folder.check(options.rendering.file_names(folder.stem))
        journal = _journal_path(job, options.output)
        if journal and options.force:
            journal.unlink(missing_ok=True)
        with on_disk(job.place, job.file_name, options.limits) as path:
            future = self._parser.submit(
                path, pages=options.pages, password=options.password, journal=journal
            )
            document = future.result()
            outcome = Outcome(job, self._entry(job, document), gather_warnings(document))
            original = OriginalFile(path, document.sha256, options.password, options.limits)
            if options.output == STANDARD:
                return replace(outcome, printed=options.rendering.printed(document, original))
            options.rendering.save(document, folder, original)
        if journal:
            journal.unlink(missing_ok=True)
        return outcome

    def _entry(self, job: Job, document: Document) -> Entry:
        unread = [page.number for page in document.pages if page.status == "unread"]
        troubled = next((page for page in document.pages if not page.is_final), None)
        return Entry(
            input=job.place,
            status=document.status,
            result=job.result,
            pages=len(document.pages),
            unread_pages=format_ranges(unread) or None,
            needs_review=document.needs_review,
            error=_page_error(troubled) if troubled else None,
            error_code=_page_error_code(troubled) if troubled else None,
            version=job.version,
            settings=self._options.digest(is_final=troubled is None),
        )


def _failure(job: Job, error: Exception) -> Outcome:
    if isinstance(error, InputError):
        failure = Outcome.failure(job, error.code, error.cause)
        return (
            replace(failure, entry=replace(failure.entry, status="ignored")) if job.is_optional else failure
        )
    if isinstance(error, EngineError):
        return Outcome.failure(job, RunErrorCode.ENGINE_UNAVAILABLE, str(error))
    if isinstance(error, OutputTaken):
        return Outcome.failure(job, RunErrorCode.OUTPUT_TAKEN, str(error))
    if isinstance(error, OSError):
        code = RunErrorCode.DISK_FULL if error.errno in DISK_FULL_ERRORS else RunErrorCode.WRITE_FAILED
        cause = f"writing failed ({cause_of(error)}); check the --output, and that the disks have room"
        return Outcome.failure(job, code, cause)
    cause = f"an internal error ({error!r}); please report it, and try another mode"
    failure = Outcome.failure(job, ErrorCode.INTERNAL_ERROR, cause)
    return replace(failure, traceback="".join(traceback.format_exception(error)))


def _page_error(page: Page) -> str:
    return f"page {page.number}: {'. '.join(warnings_of(page))}"


def _page_error_code(page: Page) -> str | None:
    """The code of the page's first loss."""
    return next((finding.code for finding in page.findings if finding.severity == "loss"), None)


def _journal_path(job: Job, output: str) -> Path | None:
    """Where a document's finished pages are kept. An object store cannot append, so it uses the cache."""
    if output == STANDARD:
        return None
    if is_url(output):
        return user_cache() / "unfinished" / _digest(joined(output, job.result))
    return Path(output, UNFINISHED, _digest(job.result))


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:32]
