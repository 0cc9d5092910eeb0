"""What the viewer fetches. These routes are no part of the public API."""

from typing import Annotated

import fastapi
from fastapi.responses import Response

from ..results import Format, download
from .desk import Desk
from .views import Concern, JobCard, PageView
from .visitors import visitor_of


def _visitor(http: fastapi.Request) -> str:
    return visitor_of(http.cookies)


Visitor = Annotated[str, fastapi.Depends(_visitor)]


def viewer_routes(desk: Desk) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(prefix="/ui/jobs", include_in_schema=False)

    @routes.get("")
    def cards(visitor: Visitor) -> list[JobCard]:
        return desk.cards(visitor)

    @routes.get("/{job_id}/pages/{number}")
    def page(visitor: Visitor, job_id: str, number: int) -> PageView:
        return desk.page(visitor, job_id, number)

    @routes.get("/{job_id}/pages/{number}/picture")
    def picture(visitor: Visitor, job_id: str, number: int) -> Response:
        headers = {"Cache-Control": "private, max-age=3600"}
        return Response(desk.picture(visitor, job_id, number), media_type="image/jpeg", headers=headers)

    @routes.get("/{job_id}/concerns")
    def concerns(visitor: Visitor, job_id: str, skip: int = 0) -> list[Concern]:
        return desk.concerns(visitor, job_id, skip)

    @routes.get("/{job_id}/result")
    def result(visitor: Visitor, job_id: str, format: Format) -> Response:
        return download(desk.document(visitor, job_id), desk.view(visitor, job_id).job.stem, format)

    @routes.delete("/{job_id}", status_code=204)
    def remove(visitor: Visitor, job_id: str) -> None:
        desk.remove(visitor, job_id)

    return routes
