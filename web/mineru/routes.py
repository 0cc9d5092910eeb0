"""MinerU's HTTP API."""

from typing import Annotated
from uuid import uuid4

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from ...pipeline.output import stem_of
from ...pipeline.parser import WINDOW
from ...pipeline.render.mineru.content import Json
from ..api.waiting import until_ended
from ..errors import ApiError, ServiceCode
from ..jobs.job import Job, plain_name
from ..jobs.queue import MAX_RUNNING, SWEEP_SECONDS, JobQueue
from ..remedies import MINERU_REMEDIES
from .form import ParseForm
from .options import distinct_stems
from .task import Task

PROTOCOL_VERSION = 2

Form = Annotated[ParseForm, fastapi.Form(media_type="multipart/form-data")]


def health_fields(queue: JobQueue) -> Json:
    return {
        "queued_tasks": queue.count("queued"),
        "processing_tasks": queue.count("running"),
        "completed_tasks": queue.count("done"),
        "failed_tasks": queue.count("failed"),
        "protocol_version": PROTOCOL_VERSION,
        "max_concurrent_requests": MAX_RUNNING,
        "processing_window_size": WINDOW,
        "task_retention_seconds": round(queue.limits.keep_hours * 3600),
        "task_cleanup_interval_seconds": SWEEP_SECONDS,
    }


def mineru_routes(queue: JobQueue) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(tags=["MinerU"])

    @routes.post("/file_parse")
    async def file_parse(http: fastapi.Request, form: Form) -> Response:
        """Parse files and answer with their results. Hanging up stops the work."""
        task_id = str(uuid4())
        jobs = await run_in_threadpool(_submit, queue, task_id, form)
        try:
            await until_ended(queue, [job.id for job in jobs], http)
        except BaseException:
            _remove(queue, jobs)
            raise
        return await run_in_threadpool(Task(queue, task_id, http).result, with_fields=True)

    @routes.post("/tasks", status_code=202)
    def submit_task(http: fastapi.Request, form: Form) -> Json:
        task_id = str(uuid4())
        _submit(queue, task_id, form)
        task = Task(queue, task_id, http)
        return task.fields | {"queued_ahead": task.ahead, "message": "Task submitted successfully"}

    @routes.get("/tasks/{task_id}")
    def task_status(http: fastapi.Request, task_id: str) -> Json:
        task = Task(queue, task_id, http)
        return task.fields | {"queued_ahead": task.ahead}

    @routes.get("/tasks/{task_id}/result")
    def task_result(http: fastapi.Request, task_id: str) -> Response:
        return Task(queue, task_id, http).result(with_fields=False)

    return routes


def _submit(queue: JobQueue, task_id: str, form: ParseForm) -> list[Job]:
    """Queue a job for each file. If one is refused, the others are removed."""
    if len(form.files) > queue.limits.max_queue:
        cause = f"a task may have {queue.limits.max_queue} files; send fewer at a time"
        raise ApiError(413, ServiceCode.TOO_MANY_FILES, cause)
    if 0 <= form.end_page_id < form.start_page_id:
        raise ApiError(
            400, ServiceCode.INVALID_FIELD, "end_page_id is before start_page_id; both count from 0"
        )
    queue.check_room(len(form.files))
    names = [plain_name(file.filename) for file in form.files]
    stems = distinct_stems([stem_of(name) for name in names])
    jobs: list[Job] = []
    try:
        for file, name, stem in zip(form.files, names, stems, strict=True):
            request = form.file_request(stem)
            mode = "text" if queue.mode == "text" else request.options.mode
            job = Job(
                file_name=name,
                mode=mode,
                pages=request.options.pages,
                word_boxes=request.wanted.middle,
                group=task_id,
                expires_with_group=True,
                notes=request.model_dump_json(),
            )
            queue.submit(job, file.file)
            jobs.append(job)
    except ApiError as error:
        _remove(queue, jobs)
        status = 400 if error.status == 422 else error.status  # MinerU's status for a bad file
        raise ApiError(status, error.code, error.cause, MINERU_REMEDIES) from None
    return jobs


def _remove(queue: JobQueue, jobs: list[Job]) -> None:
    for job in jobs:
        queue.remove(job.id)
