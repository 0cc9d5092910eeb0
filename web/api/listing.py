"""The route that lists jobs. Their ids are all that guards them, so it needs a server with a key."""

from typing import Annotated

import fastapi
from fastapi import Query

from ..errors import ApiError, ServiceCode
from ..jobs.job import Status
from ..jobs.listing import list_jobs
from ..jobs.queue import JobQueue
from .schemas import ErrorBody, JobList, JobStatus

DEFAULT_LIMIT = 50
MAX_LIMIT = 500


def listing_routes(queue: JobQueue, has_key: bool) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(tags=["Pagelift"])

    @routes.get("/jobs", responses={403: {"model": ErrorBody, "description": "The server has no key."}})
    def job_list(
        status: Annotated[Status | None, Query(description="Only the jobs that have it.")] = None,
        limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT,
        cursor: Annotated[
            str | None, Query(pattern="^[1-9][0-9]{0,17}$", description="The last page's `next_cursor`.")
        ] = None,
    ) -> JobList:
        """The jobs of `POST /jobs`, newest first. Only a server that has a key lists them."""
        if not has_key:
            cause = "a server without a key lists no jobs, since an id opens its job; start it with a key"
            raise ApiError(403, ServiceCode.KEY_NOT_CONFIGURED, cause)
        page = list_jobs(queue, status, int(cursor) if cursor else None, limit)
        return JobList(
            jobs=[JobStatus.of(view) for view in page.views],
            next_cursor=str(page.next_cursor) if page.next_cursor else None,
        )

    return routes
