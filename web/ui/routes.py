"""What the viewer fetches. These routes are no part of the public API."""

from typing import Annotated

import fastapi
from fastapi.responses import Response

from ..results import Format, download
from .user_jobs import UserJobs
from .views import JobCard, PageView, ReviewItem
from .visitors import visitor_of


def _visitor(http: fastapi.Request) -> str:
    return visitor_of(http.cookies)


Visitor = Annotated[str, fastapi.Depends(_visitor)]


def viewer_routes(user_jobs: UserJobs) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(prefix="/ui/jobs", include_in_schema=False)

    @routes.get("")
    def cards(visitor: Visitor) -> list[JobCard]:
        return user_jobs.cards(visitor)

    @routes.get("/{job_id}/pages/{number}")
    def page(visitor: Visitor, job_id: str, number: int) -> PageView:
        return user_jobs.page(visitor, job_id, number)

    @routes.get("/{job_id}/pages/{number}/picture")
    def picture(visitor: Visitor, job_id: str, number: int) -> Response:
        headers = {"Cache-Control": "private, max-age=3600"}
        content = user_jobs.picture(visitor, job_id, number)
        return Response(content, 200 if content else 204, headers, "image/jpeg")

    @routes.get("/{job_id}/review_items")
    def review_items(visitor: Visitor, job_id: str, skip: int = 0) -> list[ReviewItem]:
        return user_jobs.review_items(visitor, job_id, skip)

    @routes.get("/{job_id}/result")
    def result(visitor: Visitor, job_id: str, format: Format) -> Response:
        return download(user_jobs.document(visitor, job_id), user_jobs.view(visitor, job_id).job.stem, format)

    @routes.delete("/{job_id}", status_code=204)
    def remove(visitor: Visitor, job_id: str) -> None:
        user_jobs.remove(visitor, job_id)

    return routes
