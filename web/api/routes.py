"""Pagelift's own routes: parse a file at once, or as a job."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

import fastapi
from fastapi import File, Form, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from ...pipeline import Document, InputError
from ...pipeline.options import Mode
from ...pipeline.runtime.original import OriginalFile
from ..errors import ApiError, ServiceCode
from ..jobs.job import Job, plain_name
from ..jobs.queue import JobQueue
from ..results import MEDIA_TYPES, download
from .events import job_event_stream
from .render_options import AlsoInQuery, Given, InForm, InQuery, chosen_output
from .schemas import ErrorBody, JobStatus
from .waiting import until_ended


def _documented_errors(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorBody, "description": text} for status, text in descriptions.items()}


UPLOAD_ERRORS = _documented_errors(
    {
        408: "The upload stalled.",
        413: "The upload is too large.",
        422: "The file cannot be opened, has too many pages, or a field is wrong.",
        429: "The queue is full. See Retry-After.",
        507: "The server's disk is full.",
    }
)
UNKNOWN_JOB = _documented_errors({404: "There is no such job, or it has expired."})
RESULT: dict[int | str, dict[str, Any]] = {
    200: {
        "model": Document,
        "description": (
            "The document. X-Pagelift-Status is complete, partial or failed. "
            "X-Pagelift-Needs-Review lists the pages to check, as in 1-5,8."
        ),
        "content": {media: {} for media in MEDIA_TYPES.values()},
    }
}


async def _refuse_unread_parts(http: fastapi.Request) -> None:
    """FastAPI keeps only the last part of a name, so a file or some pages would be lost without a word."""
    form = await http.form()
    files = [value for _, value in form.multi_items() if not isinstance(value, str)]
    if len(files) > 1 or len(form.getlist("file")) > 1:
        cause = "the request has more than one file; send each in a request of its own"
        raise ApiError(422, ServiceCode.INVALID_FIELD, cause)
    if len(form.getlist("pages")) > 1:
        raise ApiError(422, ServiceCode.INVALID_FIELD, "pages: it is given twice; send one list, as in 1-5,8")


class Upload:
    def __init__(
        self,
        file: Annotated[
            UploadFile, File(description="A PDF, an image, an Office file, a web page, an EPUB or an email.")
        ],
        in_form: InForm,
        in_query: AlsoInQuery,
        mode: Annotated[Mode | None, Form(description="The server's own by default.")] = None,
        pages: Annotated[str | None, Form(description="Such as 1-5,8,10-.")] = None,
        password: Annotated[str | None, Form(description="Neither stored nor logged.")] = None,
        word_boxes: Annotated[bool, Form(description="Keep each line and word, with its box.")] = False,
        _: Annotated[None, fastapi.Depends(_refuse_unread_parts)] = None,
    ) -> None:
        self._file = file
        self._mode = mode
        self._pages = pages
        self._word_boxes = word_boxes
        self.password = password
        self._output = in_query | in_form

    async def submit(self, queue: JobQueue, is_transient: bool) -> Job:
        format_name, _ = chosen_output(self._output, queue.limits)  # now, so that a bad option costs no work
        name = plain_name(self._file.filename)
        mode = self._mode or queue.mode
        job = Job(
            file_name=name,
            mode=mode,
            pages=self._pages,
            word_boxes=self._word_boxes or format_name == "pdf",
            is_transient=is_transient,
            output=self._output,
        )
        await run_in_threadpool(queue.submit, job, self._file.file, self.password)
        return job


def parse_routes(queue: JobQueue) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(tags=["Pagelift"])

    @routes.post("/parse", responses=RESULT | UPLOAD_ERRORS, response_class=Response)
    async def parse(
        http: fastapi.Request,
        upload: Annotated[Upload, fastapi.Depends()],
    ) -> Response:
        """Parse a file and answer with the result. Hanging up stops the work."""
        job = await upload.submit(queue, is_transient=True)
        try:
            await until_ended(queue, [job.id], http)
            return await run_in_threadpool(_result, queue, job.id, {}, upload.password)
        finally:
            await run_in_threadpool(queue.remove, job.id)

    @routes.post("/jobs", status_code=202, responses=UPLOAD_ERRORS)
    async def submit_job(upload: Annotated[Upload, fastapi.Depends()], reply: Response) -> JobStatus:
        """Queue a file. Once this answers, the job outlives a restart."""
        job = await upload.submit(queue, is_transient=False)
        reply.headers["Location"] = f"/jobs/{job.id}"
        return JobStatus.of(queue.view(job.id))

    @routes.get("/jobs/{id}", responses=UNKNOWN_JOB)
    def job_status(id: str) -> JobStatus:
        return JobStatus.of(queue.view(id))

    def known_job_id(id: str, reply: Response) -> str:
        """A dependency, so that an unknown job gets its 404 before the stream starts."""
        reply.headers["Cache-Control"] = "no-store"
        return queue.view(id).job.id

    @routes.get("/jobs/{id}/events", responses=UNKNOWN_JOB, response_class=EventSourceResponse)
    async def job_events(
        http: fastapi.Request, job_id: Annotated[str, fastapi.Depends(known_job_id)]
    ) -> AsyncIterator[ServerSentEvent]:
        """Server-sent events: `page` for each finished page, and `status` whenever that changes."""
        async for event in job_event_stream(queue, job_id, http.app):
            yield event

    @routes.get(
        "/jobs/{id}/result",
        responses=RESULT | UNKNOWN_JOB | _documented_errors({409: "The job has not ended."}),
        response_class=Response,
    )
    def job_result(id: str, given: InQuery) -> Response:
        """The result, or for a job that failed, its error. Options replace those of the submission."""
        return _result(queue, id, given)

    @routes.delete("/jobs/{id}", status_code=204, responses=UNKNOWN_JOB)
    def delete_job(id: str) -> None:
        """Stop the job's work, and remove its files."""
        queue.remove(queue.view(id).job.id)

    return routes


def _result(queue: JobQueue, job_id: str, given: Given, password: str | None = None) -> Response:
    job = queue.view(job_id).job
    format_name, options = chosen_output(job.output | given, queue.limits)
    document = queue.document(job_id)
    original = OriginalFile(queue.store.input_path(job.id), document.sha256, password, queue.limits)
    try:
        return download(document, job.stem, format_name, options, original)
    except InputError as error:
        raise ApiError(422, error.code, error.cause) from None
