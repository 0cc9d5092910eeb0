"""Accepting jobs, running them on one parser, and seeing them through restarts."""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import BinaryIO, NamedTuple

from loguru import logger

from ...pipeline import Document, InputError, Parser
from ...pipeline.inspector import Inspector
from ...pipeline.options import Mode
from ...pipeline.parser import WINDOW
from ..errors import ApiError
from .admission import admit
from .errors import DISK_ERRORS, as_api_error, disk_error
from .job import Job, JobLimits, now
from .store import JobStore

MAX_RUNNING, MAX_RUNNING_OF_GROUP = WINDOW, WINDOW // 2  # so that one caller's batch leaves room for others
MAX_ATTEMPTS = 3
SWEEP_SECONDS = 60


class JobView(NamedTuple):
    job: Job
    ahead: int  # jobs that wait before it; 0 once it has started
    finished_pages: list[int]  # in the order in which they ended


@dataclass
class _Live:
    """A job that has not ended, or whose end could not be written down."""

    job: Job
    password: str | None = field(default=None, repr=False)
    future: Future[Document] | None = None
    finished_pages: list[int] = field(default_factory=list)
    is_removed: bool = False
    files: threading.Lock = field(default_factory=threading.Lock)  # nothing is written once it is removed


class JobQueue:
    """Any thread may call it. It owns its store, and not the workers."""

    def __init__(
        self, parser: Parser, inspector: Inspector, mode: Mode, store: JobStore, limits: JobLimits
    ) -> None:
        self.parser, self.mode, self.store, self.limits = parser, mode, store, limits
        self.inspector = inspector
        self.on_end: Callable[[Job], None] = lambda job: None
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._live: dict[str, _Live] = {}  # oldest first
        for job in store.unfinished():
            self._recover(job)
        self._dispatch()
        threading.Thread(target=self._sweep, daemon=True).start()

    def check_room(self, jobs: int = 1) -> None:
        if self.count("queued") + jobs > self.limits.max_queue:
            raise ApiError(
                429, f"the queue holds {self.limits.max_queue} jobs and is full; try again shortly"
            )

    def submit(self, job: Job, upload: BinaryIO, password: str | None = None) -> None:
        """Once this returns, the job is on disk. Raises `ApiError`."""
        self.check_room()
        if self.mode == "text" and job.mode != "text":
            raise ApiError(422, "this server runs no model; ask for the mode text")
        try:
            self._accept(job, upload, password)
        except BaseException:
            self.store.remove_files(job.id)
            raise
        with self._lock:
            self._live[job.id] = _Live(job, password)
        self._dispatch()

    def view(self, job_id: str) -> JobView:
        with self._lock:
            if live := self._live.get(job_id):
                waiting = [other.job.id for other in self._with_status("queued")]
                ahead = waiting.index(job_id) if live.job.status == "queued" else 0
                return JobView(live.job.model_copy(), ahead, list(live.finished_pages))
        if not (job := self.store.get(job_id)):
            raise ApiError(
                404, f"there is no such job; one is kept for {self.limits.keep_hours:g} hours after it ends"
            )
        return JobView(job, 0, job.page_numbers if job.status == "done" else [])

    def document(self, job_id: str, page: int | None = None) -> Document:
        """The result, or one page as it first ended. Raises `ApiError`."""
        job = self.view(job_id).job
        if job.status == "failed":
            raise ApiError(job.error_status or 500, job.error or "")
        if page is None and not job.has_ended:
            raise ApiError(409, f"the job is {job.status}; ask again when it is done")
        try:
            return self.store.load_document(job_id, page)
        except InputError:
            raise ApiError(404, "the job's files are gone; submit it again") from None

    def count(self, status: str) -> int:
        if status in ("done", "failed"):
            return self.store.count(status)
        with self._lock:
            return len(self._with_status(status))

    def remove(self, job_id: str) -> None:
        """Stop its work, and delete all that it has on disk."""
        with self._lock:
            live = self._live.pop(job_id, None)
        if live:
            with live.files:
                live.is_removed = True
            if live.future:
                live.future.cancel()
        elif not self.store.get(job_id):
            return
        self.store.remove(job_id)
        self._dispatch()

    def expire(self, before: datetime) -> None:
        """Remove the jobs that had ended by then."""
        old = {job.id: job for job in self.store.finished_before(before)}
        for job in old.values():
            peers = self.store.of_group(job.group) if job.group and job.expires_with_group else []
            if all(peer.id in old for peer in peers):
                self.remove(job.id)

    def close(self) -> None:
        """An orderly end is no crash, so it does not count against the jobs that it interrupts."""
        with self._lock:
            self._closing.set()
            running = self._with_status("running")
        for live in running:
            with live.files, contextlib.suppress(*DISK_ERRORS):
                live.is_removed = True
                if not live.job.has_ended:
                    self.store.put(live.job.model_copy(update={"attempts": live.job.attempts - 1}))
            if live.future:
                live.future.cancel()
        self.store.close()

    def _with_status(self, status: str) -> list[_Live]:
        return [live for live in self._live.values() if live.job.status == status]

    def _accept(self, job: Job, upload: BinaryIO, password: str | None) -> None:
        try:
            self.store.save_input(job.id, upload)
            admit(job, self.store.input_path(job.id), password, self.inspector, self.limits)
            self.store.put(job)
        except DISK_ERRORS as error:
            raise disk_error(error) from None

    def _recover(self, job: Job) -> None:
        live = self._live[job.id] = _Live(job)
        job.status = "queued"
        if job.is_transient:
            del self._live[job.id]
            self.store.remove(job.id)
        elif job.has_password:
            self._fail(
                live,
                ApiError(410, "the server restarted, and it does not store passwords; submit the job again"),
            )
        elif job.attempts >= MAX_ATTEMPTS:
            self._fail(
                live, ApiError(500, f"the server died {MAX_ATTEMPTS} times while on this job, and gave it up")
            )
        elif self.mode == "text" and job.mode != "text":
            self._fail(live, ApiError(410, "the server restarted without its model; submit the job again"))

    def _dispatch(self) -> None:
        while live := self._claim_next():
            self._start(live)

    def _claim_next(self) -> _Live | None:
        """Jobs on their last attempt run one at a time, so that one that kills the server takes no other."""
        with self._lock:
            running = self._with_status("running")
            if self._closing.is_set() or len(running) >= MAX_RUNNING:
                return None
            is_trying_one = any(live.job.attempts >= MAX_ATTEMPTS for live in running)
            groups = Counter(live.job.group for live in running if live.job.group)
            for live in self._with_status("queued"):
                has_room = groups[live.job.group or ""] < MAX_RUNNING_OF_GROUP
                if has_room and (live.job.attempts < MAX_ATTEMPTS - 1 or not is_trying_one):
                    live.job.status, live.job.started = "running", now()
                    live.job.attempts += 1
                    return live
        return None

    def _start(self, live: _Live) -> None:
        job = live.job
        try:
            with live.files:
                if live.is_removed:
                    return
                self.store.put(job)
                live.future = future = self.parser.submit(
                    self.store.input_path(job.id),
                    pages=job.pages,
                    password=live.password,
                    mode=job.mode,
                    on_page=lambda page: self._page_ended(live, page),
                )
        except DISK_ERRORS as error:
            self._fail(live, disk_error(error))
        else:
            future.add_done_callback(lambda _: self._ended(live, future))

    def _page_ended(self, live: _Live, page: Document) -> None:
        with live.files:
            if not live.is_removed:
                self.store.save_document(live.job.id, page, page.pages[0].number)
                live.finished_pages.append(page.pages[0].number)

    def _ended(self, live: _Live, future: Future[Document]) -> None:
        if future.cancelled():
            return
        try:
            document = future.result()
            document.file_name = live.job.file_name
            with live.files:
                if live.is_removed:
                    return
                self.store.save_document(live.job.id, document)
            self._record(live, {"status": "done", "document_status": document.status})
        except Exception as error:
            self._fail(live, as_api_error(error, live.job.file_name))
        self._dispatch()

    def _fail(self, live: _Live, error: ApiError) -> None:
        with live.files:
            if live.is_removed:
                return
            self.store.remove_files(live.job.id)
        self._record(live, {"status": "failed", "error": str(error), "error_status": error.status})

    def _record(self, live: _Live, outcome: dict[str, object]) -> None:
        """If even that cannot be written, the outcome is still told from memory."""
        with live.files:
            if live.is_removed:
                return
            job = live.job.model_copy(update=outcome | {"finished": now()})
            try:
                self.store.put(job)
            except DISK_ERRORS as error:
                logger.error("cannot record the end of job {}: {}", job.id, error)
            else:
                with self._lock:
                    self._live.pop(job.id, None)
            live.job, live.password = job, None
        self.on_end(job)

    def _sweep(self) -> None:
        keep = timedelta(hours=self.limits.keep_hours)
        while not self._closing.wait(min(SWEEP_SECONDS, keep.total_seconds())):
            with contextlib.suppress(*DISK_ERRORS):
                self.expire(now() - keep)
