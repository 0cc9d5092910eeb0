"""One file's whole way, from its place to its result. It is the same here and on a cluster's node."""

import errno
import hashlib
import os
import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from ...pipeline import Document, EngineError, EngineSettings, InputError, Limits, Page, Parser, Progress
from ...pipeline.options import Layout, Mode
from ...pipeline.page_ranges import format_ranges
from ...pipeline.runtime.fingerprint import fingerprint
from ...vlm_engine.runtime.user_cache import user_cache
from ..console.page_warnings import Warnings, gather_warnings
from ..rendering import Rendering
from .jobs import Job
from .manifest import Entry
from .places import STANDARD, cause_of, is_url, joined, on_disk, result_folder

UNFINISHED = ".unfinished"


class RunError(Exception):
    """The whole run cannot go on. The message gives cause and remedy."""


@dataclass(frozen=True)
class RunOptions:
    output: str
    mode: Mode = "auto"
    layout: Layout = "auto"
    pages: str | None = None
    password: str | None = field(default=None, repr=False)
    rendering: Rendering = field(default_factory=Rendering)
    settings: EngineSettings = field(default_factory=EngineSettings)
    limits: Limits = field(default_factory=Limits)
    force: bool = False

    def digest(self, is_final: bool) -> str:
        """What is not final may come out better under other limits."""
        choices = self.mode, self.layout, self.pages, tuple(self.rendering)
        return fingerprint(self.settings, *choices, None if is_final else self.limits.model_dump_json())


@dataclass(frozen=True)
class Outcome:
    job: Job
    entry: Entry
    warnings: Warnings = field(default_factory=dict)
    doubtful_pages: list[int] = field(default_factory=list)  # one for each doubtful block
    text: str = ""  # for standard output
    is_disk_full: bool = False
    is_engine_down: bool = False

    @classmethod
    def failure(cls, job: Job, cause: str) -> "Outcome":
        return cls(job, Entry(job.place, "failed", job.result, error=cause, version=job.version))


class Converter:
    """Any thread may call it."""

    def __init__(self, options: RunOptions, progress: Progress | None = None) -> None:
        self._options = options
        self._parser = Parser(
            mode=options.mode,
            layout=options.layout,
            engine=options.settings,
            limits=options.limits,
            progress=progress,
        )

    def convert(self, job: Job) -> Outcome:
        """It raises nothing, so that one bad file costs no other."""
        start = time.monotonic()
        try:
            outcome = self._convert(job)
        except InputError as error:
            outcome = Outcome.failure(job, error.cause)
        except EngineError as error:
            outcome = replace(Outcome.failure(job, str(error)), is_engine_down=True)
        except OSError as error:
            cause = f"writing failed ({cause_of(error)}); check the --output, and that the disks have room"
            outcome = replace(
                Outcome.failure(job, cause), is_disk_full=error.errno in (errno.ENOSPC, errno.EDQUOT)
            )
        except Exception as error:
            outcome = Outcome.failure(
                job, f"an internal error ({error!r}); please report it, and try another --mode"
            )
        seconds, now = round(time.monotonic() - start, 2), datetime.now(UTC).isoformat(timespec="seconds")
        return replace(outcome, entry=replace(outcome.entry, seconds=seconds, finished=now))

    def close(self) -> None:
        self._parser.close()

    def _convert(self, job: Job) -> Outcome:
        options, journal = self._options, journal_of(job, self._options.output)
        if journal and options.force:
            journal.unlink(missing_ok=True)
        with on_disk(job.place, job.file_name, options.limits) as path:
            future = self._parser.submit(
                path, pages=options.pages, password=options.password, journal=journal
            )
            document = future.result()
        if options.output == STANDARD:
            return replace(self._outcome(job, document), text=options.rendering.text(document))
        with result_folder(joined(options.output, job.result)) as folder:
            options.rendering.save(document, folder)
        if journal:
            journal.unlink(missing_ok=True)
        return self._outcome(job, document)

    def _outcome(self, job: Job, document: Document) -> Outcome:
        unread = [page for page in document.pages if page.status == "unread"]
        doubtful = [block.page for block in document.blocks if block.is_doubtful]
        entry = Entry(
            input=job.place,
            status=document.status,
            result=job.result,
            pages=len(document.pages),
            unread_pages=format_ranges([page.number for page in unread]) or None,
            error=next((_fault(page) for page in document.pages if not page.is_final), None),
            version=job.version,
            settings=self._options.digest(all(page.is_final for page in document.pages)),
        )
        return Outcome(job, entry, gather_warnings(document), doubtful)


def _fault(page: Page) -> str:
    return f"page {page.number}: {'. '.join(page.warnings)}"


def journal_of(job: Job, output: str) -> Path | None:
    """A store cannot append, so a result that is bound for one waits on this machine."""
    if output == STANDARD:
        return None
    if is_url(output):
        return user_cache() / "unfinished" / _digest(joined(output, job.result))
    return Path(output, UNFINISHED, _digest(job.result))


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:32]
