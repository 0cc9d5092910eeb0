"""The job queue as the UI's visitors see it: each has only their own jobs."""

import contextlib
import functools
import io
from typing import BinaryIO

from ...pipeline import Document, ErrorCode, InputError
from ...pipeline.options import Mode
from ...pipeline.runtime.original import OriginalFile
from ..errors import ApiError, ServiceCode
from ..jobs.job import Job, plain_name
from ..jobs.queue import JobQueue, JobView
from ..remedies import UI_REMEDIES
from .review import ReviewItem, review_items
from .views import JobCard, PageView

CACHED_DOCUMENTS = 4
PICTURE_PIXELS = 1700
JPEG_QUALITY = 85


class UserJobs:
    """Each method raises `ApiError`."""

    def __init__(self, queue: JobQueue) -> None:
        self.queue = queue
        self._passwords: dict[str, str] = {}  # in memory only, for drawing the pages
        # By job and decisions, so that a correction is never hidden by an older copy.
        self._cached_document = functools.lru_cache(CACHED_DOCUMENTS)(
            lambda job_id, _: queue.document(job_id)
        )

    def submit(
        self,
        visitor: str,
        name: str | None,
        upload: BinaryIO,
        mode: Mode,
        pages: str = "",
        password: str = "",
    ) -> str:
        """Returns the job's id."""
        job = Job(file_name=plain_name(name), mode=mode, pages=pages.strip() or None, group=visitor)
        try:
            self.queue.submit(job, upload, password or None)
        except ApiError as error:
            raise ApiError(error.status, error.code, error.cause, UI_REMEDIES) from None
        # Forget the passwords of jobs that have expired.
        self._passwords = {key: kept for key, kept in self._passwords.items() if self.queue.store.get(key)}
        if job.has_password:
            self._passwords[job.id] = password
        return job.id

    def unlock(self, visitor: str, job_id: str, password: str) -> None:
        """Take a file's password again, since a restart forgets it."""
        source = self.queue.store.input_path(self.view(visitor, job_id).job.id)
        try:
            self.queue.inspector.page_count(source, password)
        except InputError as error:
            raise ApiError(422, error.code, error.cause, UI_REMEDIES) from None
        self._passwords[job_id] = password

    def cards(self, visitor: str) -> list[JobCard]:
        """Newest first."""
        cards = []
        for job in reversed(self.queue.store.of_group(visitor)):
            with contextlib.suppress(ApiError):  # it was removed just now
                cards.append(JobCard.of(self.queue.view(job.id)))
        return cards

    def view(self, visitor: str, job_id: str) -> JobView:
        view = self.queue.view(job_id)
        if view.job.group != visitor:
            raise ApiError(404, ServiceCode.JOB_NOT_FOUND, "there is no such job")
        return view

    def document(self, visitor: str, job_id: str) -> Document:
        job = self.view(visitor, job_id).job
        return self._cached_document(job.id, job.decisions)

    def original(self, visitor: str, job_id: str) -> OriginalFile:
        sha256 = self.document(visitor, job_id).sha256
        path = self.queue.store.input_path(job_id)
        return OriginalFile(path, sha256, self._passwords.get(job_id), self.queue.limits)

    def page(self, visitor: str, job_id: str, number: int) -> PageView:
        view = self.view(visitor, job_id)
        if number not in view.finished_pages:
            raise ApiError(404, ServiceCode.PAGE_NOT_FOUND, "that page is not ready")
        if view.job.has_ended:
            return PageView.of(self.document(visitor, job_id), number)
        return PageView.of(self.queue.document(job_id, number), number)

    def review_items(self, visitor: str, job_id: str, skip: int) -> list[ReviewItem]:
        """While the job runs, the first `skip` pages to finish are left out: the viewer has those."""
        view = self.view(visitor, job_id)
        if view.job.has_ended:
            return review_items(self.document(visitor, job_id))
        items = []
        for number in view.finished_pages[skip:]:
            items += review_items(self.queue.document(job_id, number))
        return items

    def picture(self, visitor: str, job_id: str, number: int) -> bytes:
        """Empty for a page that cannot be drawn, such as a sheet or a slide."""
        if number not in self.view(visitor, job_id).job.page_numbers:
            raise ApiError(404, ServiceCode.PAGE_NOT_FOUND, "there is no such page")
        source = self.queue.store.input_path(job_id)
        password = self._passwords.get(job_id)
        try:
            picture = self.queue.inspector.picture(source, number, PICTURE_PIXELS, password)
        except InputError as error:
            if error.code is ErrorCode.UNSUPPORTED_FORMAT:
                return b""
            raise ApiError(409, error.code, error.cause, UI_REMEDIES) from None
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=JPEG_QUALITY)
        return file.getvalue()

    def remove(self, visitor: str, job_id: str) -> None:
        self.queue.remove(self.view(visitor, job_id).job.id)
        self._passwords.pop(job_id, None)
        self._cached_document.cache_clear()
