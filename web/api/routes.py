"""Pagelift's own routes: parse a file at once, or as a job."""

import asyncio
import itertools
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any, Literal

import fastapi
from fastapi import File, Form, Query, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response, StreamingResponse
from pydantic import BaseModel, Field

from ...pipeline import Document
from ...pipeline.options import Mode
from ..errors import ApiError
from ..jobs.job import Job, Status, plain_name
from ..jobs.queue import JobQueue, JobView
from ..listening import is_stopping
from ..results import MEDIA_TYPES, Format, download
from .waiting import until_ended

EVENT_POLL_SECONDS, POLLS_BETWEEN_SIGNS = 0.2, 75  # proxies drop a stream that stays silent


class Problem(BaseModel):
    detail: str = Field(description="The cause, and the remedy.")


def _problems(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": text} for status, text in descriptions.items()}


REFUSALS = _problems(
    {
        413: "The upload is too large.",
        422: "The file cannot be opened, has too many pages, or a field is wrong.",
        429: "The queue is full. See Retry-After.",
        507: "The server's disk is full.",
    }
)
UNKNOWN = _problems({404: "There is no such job, or it has expired."})
RESULT: dict[int | str, dict[str, Any]] = {
    200: {
        "model": Document,
        "description": "The document. X-Pagelift-Status is complete, partial or failed.",
        "content": {media: {} for media in MEDIA_TYPES.values()},
    }
}


class JobStatus(BaseModel):
    id: str
    file_name: str
    status: Status
    queue_position: int | None = Field(description="From 1, while it is queued.")
    pages_done: int
    pages_total: int
    document_status: Literal["complete", "partial", "failed"] | None = Field(description="Once it is done.")
    error: str | None
    created: datetime
    finished: datetime | None

    @classmethod
    def of(cls, view: JobView) -> "JobStatus":
        job = view.job
        return cls(
            **job.model_dump(include=set(cls.model_fields)),
            queue_position=view.ahead + 1 if job.status == "queued" else None,
            pages_done=len(view.finished_pages),
            pages_total=len(job.page_numbers),
        )


class PageEvent(BaseModel):
    """Provisional: headings, furniture and joins are settled over the whole document."""

    number: int
    status: str
    warnings: list[str]
    markdown: str


class Upload:
    def __init__(
        self,
        file: Annotated[UploadFile, File(description="A PDF or an image.")],
        mode: Annotated[Mode | None, Form(description="The server's own by default.")] = None,
        pages: Annotated[str | None, Form(description="Such as 1-5,8,10-.")] = None,
        password: Annotated[str | None, Form(description="Neither stored nor logged.")] = None,
    ) -> None:
        self._file, self._mode, self._pages, self._password = file, mode, pages, password

    async def submit(self, queue: JobQueue, is_transient: bool) -> Job:
        name, mode = plain_name(self._file.filename), self._mode or queue.mode
        job = Job(file_name=name, mode=mode, pages=self._pages, is_transient=is_transient)
        await run_in_threadpool(queue.submit, job, self._file.file, self._password)
        return job


def parse_routes(queue: JobQueue) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(tags=["Pagelift"])

    @routes.post("/parse", responses=RESULT | REFUSALS, response_class=Response)
    async def parse(
        http: fastapi.Request,
        upload: Annotated[Upload, fastapi.Depends()],
        format: Annotated[Format | None, Form(description="markdown by default.")] = None,
        in_query: Annotated[Format, Query(alias="format", include_in_schema=False)] = "markdown",
    ) -> Response:
        """Parse a file and answer with the result. Hanging up stops the work."""
        job = await upload.submit(queue, is_transient=True)
        try:
            await until_ended(queue, [job.id], http)
            return await run_in_threadpool(_result, queue, job.id, format or in_query)
        finally:
            await run_in_threadpool(queue.remove, job.id)

    @routes.post("/jobs", status_code=202, responses=REFUSALS)
    async def submit_job(upload: Annotated[Upload, fastapi.Depends()], reply: Response) -> JobStatus:
        """Queue a file. Once this answers, the job outlives a restart."""
        job = await upload.submit(queue, is_transient=False)
        reply.headers["Location"] = f"/jobs/{job.id}"
        return JobStatus.of(queue.view(job.id))

    @routes.get("/jobs/{id}", responses=UNKNOWN)
    def job_status(id: str) -> JobStatus:
        return JobStatus.of(queue.view(id))

    @routes.get("/jobs/{id}/events", responses=UNKNOWN, response_class=StreamingResponse)
    def job_events(http: fastapi.Request, id: str) -> StreamingResponse:
        """Server-sent events: `page` for each finished page, and `status` whenever that changes."""
        queue.view(id)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return StreamingResponse(
            _events(queue, id, http.app), media_type="text/event-stream", headers=headers
        )

    @routes.get(
        "/jobs/{id}/result",
        responses=RESULT | UNKNOWN | _problems({409: "The job has not ended."}),
        response_class=Response,
    )
    def job_result(id: str, format: Format = "markdown") -> Response:
        """The result, or for a job that failed, its error."""
        return _result(queue, id, format)

    @routes.delete("/jobs/{id}", status_code=204, responses=UNKNOWN)
    def delete_job(id: str) -> None:
        """Stop the job's work, and remove its files."""
        queue.remove(queue.view(id).job.id)

    return routes


def _result(queue: JobQueue, job_id: str, form: Format) -> Response:
    return download(queue.document(job_id), queue.view(job_id).job.stem, form)


async def _events(queue: JobQueue, job_id: str, app: fastapi.FastAPI) -> AsyncIterator[str]:
    sent, last = set[int](), None
    try:
        for poll in itertools.count(1):
            view = queue.view(job_id)
            for number in (number for number in view.finished_pages if number not in sent):
                page = await run_in_threadpool(queue.document, job_id, number)
                sent.add(number)
                yield _event("page", PageEvent(**page.pages[0].model_dump(), markdown=page.markdown))
            if (status := JobStatus.of(view)) != last or not poll % POLLS_BETWEEN_SIGNS:
                yield _event("status", last := status)
            if view.job.has_ended or is_stopping(app):
                return
            await asyncio.sleep(EVENT_POLL_SECONDS)
    except ApiError as error:  # it was deleted, or it failed just now
        yield _event("error", Problem(detail=str(error)))


def _event(name: str, data: BaseModel) -> str:
    return f"event: {name}\ndata: {data.model_dump_json()}\n\n"
