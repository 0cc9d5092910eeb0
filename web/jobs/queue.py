"""Accepting jobs, running them on one parser, and resuming them after a restart."""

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
from ..errors import ApiError, ServiceCode
from .admission import admit
from .decisions import Decision, apply_decisions
from .errors import DISK_ERRORS, as_api_error, disk_error
from .job import Job, JobLimits, now, outcome_of
from .store import JobStore

MAX_RUNNING = WINDOW
MAX_RUNNING_OF_GROUP = WINDOW // 2  # so that one caller's batch leaves room for others
MAX_ATTEMPTS = 3
SWEEP_SECONDS = 60


class JobView(NamedTuple):
    job: Job
    ahead: int  # jobs that wait before it; 0 once it has started
    finished_pages: list[int]  # in the order in which they ended


@dataclass
class _LiveJob:
    """A job that has not ended, or whose end could not be stored."""

    job: Job
    password: str | None = field(default=None, repr=False)
    future: Future[Document] | None = None
    finished_pages: list[int] = field(default_factory=list)
    is_removed: bool = False
    # Held while the job's files or row are written, so that nothing is written after its removal.
    write_lock: threading.Lock = field(default_factory=threading.Lock)


class JobQueue:
    """Any thread may call it. Closing it closes the store, but not the parser or the inspector."""

    def __init__(
        self, parser: Parser, inspector: Inspector, mode: Mode, store: JobStore, limits: JobLimits
    ) -> None:
        self.parser = parser
        self.mode = mode
        self.store = store
        self.limits = limits
        self.inspector = inspector
        self.on_end: Callable[[Job], None] = lambda job: None
        self._lock = threading.RLock()
        self._review_lock = threading.Lock()
        self._closing = threading.Event()
        self._live: dict[str, _LiveJob] = {}  # oldest first
        for job in store.unfinished():
            self._recover(job)
        self._dispatch()
        threading.Thread(target=self._sweep, daemon=True).start()

    def check_room(self, jobs: int = 1) -> None:
        if self.count("queued") + jobs > self.limits.max_queue:
            cause = f"the queue holds {self.limits.max_queue} jobs and is full; try again shortly"
            raise ApiError(429, ServiceCode.QUEUE_FULL, cause)

    def submit(self, job: Job, upload: BinaryIO, password: str | None = None) -> None:
        """Once this returns, the job is on disk. Raises `ApiError`."""
        self.check_room()
        if self.mode == "text" and job.mode != "text":
            raise ApiError(
                422, ServiceCode.MODE_UNAVAILABLE, "this server runs no model; ask for the mode text"
            )
        try:
            self._accept(job, upload, password)
        except BaseException:
            self.store.remove_files(job.id)
            raise
        with self._lock:
            self._live[job.id] = _LiveJob(job, password)
        self._dispatch()

    def view(self, job_id: str) -> JobView:
        with self._lock:
            if live := self._live.get(job_id):
                waiting = [other.job.id for other in self._with_status("queued")]
                ahead = waiting.index(job_id) if live.job.status == "queued" else 0
                return JobView(live.job.model_copy(), ahead, list(live.finished_pages))
        job = self.store.get(job_id)
        if not job:
            cause = f"there is no such job; one is kept for {self.limits.keep_hours:g} hours after it ends"
            raise ApiError(404, ServiceCode.JOB_NOT_FOUND, cause)
        if job.status != "done":
            return JobView(job, ahead=0, finished_pages=[])
        if job.needs_review is None:
            self._backfill_needs_review(job)
        return JobView(job, ahead=0, finished_pages=job.page_numbers)

    def document(self, job_id: str, page: int | None = None) -> Document:
        """The result as reviewed, or the provisional result of one page. Raises `ApiError`."""
        return self._document(self.view(job_id).job, page)

    def decide(self, job_id: str, decision: Decision) -> None:
        """Once this returns, it is on disk. Raises `ApiError`."""
        with self._review_lock:
            job = self.view(job_id).job
            document = self._document(job)
            if not decision.fits(document):
                cause = "that text is not in the job, or has changed meanwhile; reload, and correct it again"
                raise ApiError(422, ServiceCode.INVALID_FIELD, cause)
            apply_decisions(document, [decision])
            job.decisions += (decision,)
            self._store_review(job, document)

    def undo_decision(self, job_id: str) -> Decision | None:
        """Take back the last one, if there is any. Raises `ApiError`."""
        with self._review_lock:
            job = self.view(job_id).job
            if not job.decisions:
                return None
            last = job.decisions[-1]
            job.decisions = job.decisions[:-1]
            self._store_review(job, self._document(job))
            return last

    def _store_review(self, job: Job, document: Document) -> None:
        job = job.model_copy(update=outcome_of(document))
        with self._lock:
            if job.id in self._live:  # its end could not be stored, so neither can this
                raise ApiError(507, ServiceCode.DISK_FULL, "the job is not on disk; submit it again")
        try:
            self.store.update_details(job)
        except DISK_ERRORS as error:
            raise disk_error(error) from None

    def _document(self, job: Job, page: int | None = None) -> Document:
        if failure := job.failure:
            raise failure
        if page is None and not job.has_ended:
            raise ApiError(
                409, ServiceCode.JOB_NOT_ENDED, f"the job is {job.status}; ask again when it is done"
            )
        try:
            document = self.store.load_document(job.id, page)
        except InputError:
            raise ApiError(
                404, ServiceCode.JOB_NOT_FOUND, "the job's files are gone; submit it again"
            ) from None
        if page is None:
            apply_decisions(document, job.decisions)
        return document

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
            with live.write_lock:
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
        """Interrupted jobs get their attempt back, since only crashes count toward `MAX_ATTEMPTS`."""
        with self._lock:
            self._closing.set()
            running = self._with_status("running")
        for live in running:
            with live.write_lock, contextlib.suppress(*DISK_ERRORS):
                live.is_removed = True
                if not live.job.has_ended:
                    self.store.put(live.job.model_copy(update={"attempts": live.job.attempts - 1}))
            if live.future:
                live.future.cancel()
        self.store.close()

    def _with_status(self, status: str) -> list[_LiveJob]:
        return [live for live in self._live.values() if live.job.status == status]

    def _backfill_needs_review(self, job: Job) -> None:
        """Release 0.1.0 did not store it with the job, so take it from the job's document, once."""
        with contextlib.suppress(InputError, *DISK_ERRORS):
            job.needs_review = self.store.load_document(job.id).needs_review
            self.store.update_details(job)

    def _accept(self, job: Job, upload: BinaryIO, password: str | None) -> None:
        try:
            self.store.save_input(job.id, upload)
            admit(job, self.store.input_path(job.id), password, self.inspector, self.limits)
            self.store.put(job)
        except DISK_ERRORS as error:
            raise disk_error(error) from None

    def _recover(self, job: Job) -> None:
        live = _LiveJob(job)
        self._live[job.id] = live
        job.status = "queued"
        if job.is_transient:
            del self._live[job.id]
            self.store.remove(job.id)
        elif job.has_password:
            cause = "the server restarted, and it does not store passwords; submit the job again"
            self._fail(live, ApiError(410, ServiceCode.JOB_INTERRUPTED, cause))
        elif job.attempts >= MAX_ATTEMPTS:
            cause = f"the server died {MAX_ATTEMPTS} times while on this job, and gave it up"
            self._fail(live, ApiError(500, ServiceCode.TOO_MANY_CRASHES, cause))
        elif self.mode == "text" and job.mode != "text":
            cause = "the server restarted without its model; submit the job again"
            self._fail(live, ApiError(410, ServiceCode.JOB_INTERRUPTED, cause))

    def _dispatch(self) -> None:
        while live := self._claim_next():
            self._start(live)

    def _claim_next(self) -> _LiveJob | None:
        """Jobs on their last attempt run one at a time, so that a crash fails only the one that caused it."""
        with self._lock:
            running = self._with_status("running")
            if self._closing.is_set() or len(running) >= MAX_RUNNING:
                return None
            last_attempt_running = any(live.job.attempts >= MAX_ATTEMPTS for live in running)
            groups = Counter(live.job.group for live in running if live.job.group)
            for live in self._with_status("queued"):
                has_room = groups[live.job.group or ""] < MAX_RUNNING_OF_GROUP
                is_last_attempt = live.job.attempts + 1 >= MAX_ATTEMPTS
                if has_room and not (is_last_attempt and last_attempt_running):
                    live.job.status = "running"
                    live.job.started = now()
                    live.job.attempts += 1
                    return live
        return None

    def _start(self, live: _LiveJob) -> None:
        job = live.job
        try:
            with live.write_lock:
                if live.is_removed:
                    return
                self.store.put(job)
                future = self.parser.submit(
                    self.store.input_path(job.id),
                    pages=job.pages,
                    password=live.password,
                    mode=job.mode,
                    word_boxes=job.word_boxes,
                    on_page=lambda page: self._page_ended(live, page),
                    journal=self.store.journal_path(job.id) if job.outlives_restart else None,
                )
                live.future = future
        except Exception as error:
            self._fail(live, as_api_error(error, job.file_name))
        else:
            future.add_done_callback(lambda _: self._ended(live, future))

    def _page_ended(self, live: _LiveJob, page: Document) -> None:
        with live.write_lock:
            if not live.is_removed:
                self.store.save_document(live.job.id, page, page.pages[0].number)
                live.finished_pages.append(page.pages[0].number)

    def _ended(self, live: _LiveJob, future: Future[Document]) -> None:
        if future.cancelled():
            return
        try:
            document = future.result()
            document.file_name = live.job.file_name
            with live.write_lock:
                if live.is_removed:
                    return
                self.store.save_document(live.job.id, document)
            self._record(live, {"status": "done", **outcome_of(document)})
            self.store.remove_journal(live.job.id)
        except Exception as error:
            self._fail(live, as_api_error(error, live.job.file_name))
        self._dispatch()

    def _fail(self, live: _LiveJob, error: ApiError) -> None:
        with live.write_lock:
            if live.is_removed:
                return
            self.store.remove_files(live.job.id)
        self._record(
            live,
            {
                "status": "failed",
                "error": error.cause,
                "error_code": error.code,
                "error_status": error.status,
            },
        )

    def _record(self, live: _LiveJob, outcome: dict[str, object]) -> None:
        """Store how the job ended. If that fails, the job stays in memory, where callers still find it."""
        with live.write_lock:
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
            live.job = job
            live.password = None
        self.on_end(job)

    def _sweep(self) -> None:
        keep = timedelta(hours=self.limits.keep_hours)
        while not self._closing.wait(min(SWEEP_SECONDS, keep.total_seconds())):
            with contextlib.suppress(*DISK_ERRORS):
                self.store.delete_removed_rows()
                self.expire(now() - keep)
