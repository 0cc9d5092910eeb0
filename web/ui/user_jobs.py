"""The job queue as the UI's visitors see it: each has only their own jobs."""

import contextlib
import functools
import io
from pathlib import Path

from ...pipeline import Document, InputError
from ...pipeline.options import Mode
from ..errors import ApiError
from ..jobs.job import Job, plain_name
from ..jobs.queue import JobQueue, JobView
from .views import JobCard, PageView, ReviewItem, review_items

REMEMBERED_DOCUMENTS = 4
PICTURE_PIXELS, JPEG_QUALITY = 1700, 85


class UserJobs:
    """Each method raises `ApiError`."""

    def __init__(self, queue: JobQueue) -> None:
        self.queue = queue
        self._passwords: dict[str, str] = {}  # in memory only, for drawing the pages
        self._whole = functools.lru_cache(REMEMBERED_DOCUMENTS)(queue.document)

    def submit(self, visitor: str, file: Path, mode: Mode, pages: str, password: str) -> None:
        job = Job(file_name=plain_name(file.name), mode=mode, pages=pages.strip() or None, group=visitor)
        with file.open("rb") as upload:
            self.queue.submit(job, upload, password or None)
        self._passwords = {key: kept for key, kept in self._passwords.items() if self.queue.store.get(key)}
        if job.has_password:
            self._passwords[job.id] = password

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
            raise ApiError(404, "there is no such job")
        return view

    def document(self, visitor: str, job_id: str) -> Document:
        return self._whole(self.view(visitor, job_id).job.id)

    def page(self, visitor: str, job_id: str, number: int) -> PageView:
        view = self.view(visitor, job_id)
        if number not in view.finished_pages:
            raise ApiError(404, "that page is not ready")
        return PageView.of(
            self._whole(job_id) if view.job.has_ended else self.queue.document(job_id, number), number
        )

    def review_items(self, visitor: str, job_id: str, skip: int) -> list[ReviewItem]:
        """While the job runs, of the pages that ended after the first `skip`."""
        view = self.view(visitor, job_id)
        if view.job.has_ended:
            return review_items(self._whole(job_id))
        return [
            found
            for n in view.finished_pages[skip:]
            for found in review_items(self.queue.document(job_id, n))
        ]

    def picture(self, visitor: str, job_id: str, number: int) -> bytes:
        if number not in self.view(visitor, job_id).job.page_numbers:
            raise ApiError(404, "there is no such page")
        source, password = self.queue.store.input_path(job_id), self._passwords.get(job_id)
        try:
            picture = self.queue.inspector.picture(source, number, PICTURE_PIXELS, password)
        except InputError as error:
            raise ApiError(409, error.cause) from None
        picture.save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
        return file.getvalue()

    def remove(self, visitor: str, job_id: str) -> None:
        self.queue.remove(self.view(visitor, job_id).job.id)
        self._passwords.pop(job_id, None)
        self._whole.cache_clear()
