"""The jobs that were submitted to `POST /jobs`, newest first, a page at a time."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import ApiError
from .job import Status
from .queue import JobQueue, JobView

NEWEST = 2**63 - 1  # SQLite's greatest row number
BATCH = 200


class JobPage(NamedTuple):
    views: list[JobView]
    next_cursor: int | None


def list_jobs(queue: JobQueue, status: Status | None, cursor: int | None, limit: int) -> JobPage:
    """A cursor is the row of a page's last job, so it holds while jobs are added and removed."""
    found = list(islice(_views_before(queue, status, cursor or NEWEST), limit + 1))
    views = [view for _, view in found[:limit]]
    return JobPage(views, found[limit - 1][0] if len(found) > limit else None)


def _views_before(queue: JobQueue, status: Status | None, before: int) -> Iterator[tuple[int, JobView]]:
    while batch := queue.store.listed_before(before, status, BATCH):
        for row, job_id in batch:
            with contextlib.suppress(ApiError):  # it was removed just now
                view = queue.view(job_id)
                if status in (None, view.job.status):
                    yield row, view
        before = batch[-1][0]
