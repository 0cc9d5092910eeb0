"""What the viewer fetches. These routes are no part of the public API."""

import fastapi
from fastapi.responses import Response

from ..jobs.decisions import Decision
from ..results import Format
from . import downloads, review
from .review import ReviewItem
from .user_jobs import UserJobs
from .views import JobCard, PageView
from .visitors import Visitor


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
        headers = {"Cache-Control": "private, max-age=3600", "Vary": "Cookie"}
        content = user_jobs.picture(visitor, job_id, number)
        return Response(content, 200 if content else 204, headers, "image/jpeg")

    @routes.delete("/{job_id}", status_code=204)
    def remove(visitor: Visitor, job_id: str) -> None:
        user_jobs.remove(visitor, job_id)

    _add_review_routes(routes, user_jobs)
    _add_download_routes(routes, user_jobs)
    return routes


def _add_review_routes(routes: fastapi.APIRouter, user_jobs: UserJobs) -> None:
    @routes.get("/{job_id}/review_items")
    def review_items(visitor: Visitor, job_id: str, skip: int = 0) -> list[ReviewItem]:
        return user_jobs.review_items(visitor, job_id, skip)

    @routes.post("/{job_id}/decisions", status_code=204)
    def decide(visitor: Visitor, job_id: str, decision: Decision) -> None:
        user_jobs.queue.decide(user_jobs.view(visitor, job_id).job.id, decision)

    @routes.delete("/{job_id}/decisions/last")
    def undo_decision(visitor: Visitor, job_id: str) -> Decision | None:
        return user_jobs.queue.undo_decision(user_jobs.view(visitor, job_id).job.id)

    @routes.get("/{job_id}/search")
    def search(visitor: Visitor, job_id: str, words: str) -> review.Hits:
        return review.search(user_jobs.document(visitor, job_id), words)


def _add_download_routes(routes: fastapi.APIRouter, user_jobs: UserJobs) -> None:
    @routes.get("/{job_id}/downloads")
    def offer(visitor: Visitor, job_id: str) -> downloads.Offer:
        return downloads.offer(user_jobs, visitor, job_id)

    @routes.get("/{job_id}/result")
    def result(visitor: Visitor, job_id: str, format: Format) -> Response:
        return downloads.job_download(user_jobs, visitor, job_id, format)

    @routes.get("/{job_id}/tables/{number}")
    def table(visitor: Visitor, job_id: str, number: int) -> Response:
        return downloads.table_download(user_jobs, visitor, job_id, number)

    @routes.post("/batch")
    def batch(visitor: Visitor, job_ids: list[str]) -> Response:
        return downloads.batch_download(user_jobs, visitor, job_ids)
