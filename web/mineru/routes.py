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
from ..errors import ApiError
from ..jobs.job import Job, plain_name
from ..jobs.queue import MAX_RUNNING, SWEEP_SECONDS, JobQueue
from .form import ParseForm
from .options import distinct_stems
from .task import Task

PROTOCOL_VERSION = 2

Form = Annotated[ParseForm, fastapi.Form(media_type="multipart/form-data")]


def health_fields(queue: JobQueue) -> Json:
    names = {"queued": "queued", "processing": "running", "completed": "done", "failed": "failed"}
    return {f"{theirs}_tasks": queue.count(ours) for theirs, ours in names.items()} | {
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
        jobs = await run_in_threadpool(_submit, queue, form)
        try:
            await until_ended(queue, [job.id for job in jobs], http)
        except BaseException:
            _remove(queue, jobs)
            raise
        return await run_in_threadpool(Task(queue, jobs[0].group or "", http).result, with_fields=True)

    @routes.post("/tasks", status_code=202)
    def submit_task(http: fastapi.Request, form: Form) -> Json:
        task = Task(queue, _submit(queue, form)[0].group or "", http)
        return task.fields | {"queued_ahead": task.ahead, "message": "Task submitted successfully"}

    @routes.get("/tasks/{task_id}")
    def task_status(http: fastapi.Request, task_id: str) -> Json:
        task = Task(queue, task_id, http)
        return task.fields | {"queued_ahead": task.ahead}

    @routes.get("/tasks/{task_id}/result")
    def task_result(http: fastapi.Request, task_id: str) -> Response:
        return Task(queue, task_id, http).result(with_fields=False)

    return routes


def _submit(queue: JobQueue, form: ParseForm) -> list[Job]:
    """All the files, or none."""
    if len(form.files) > queue.limits.max_queue:
        raise ApiError(413, f"a task may have {queue.limits.max_queue} files; send fewer at a time")
    if 0 <= form.end_page_id < form.start_page_id:
        raise ApiError(400, "end_page_id is before start_page_id; both count from 0")
    queue.check_room(len(form.files))
    names, group, jobs = [plain_name(file.filename) for file in form.files], str(uuid4()), list[Job]()
    try:
        for file, name, stem in zip(
            form.files, names, distinct_stems(list(map(stem_of, names))), strict=True
        ):
            request = form.file_request(stem)
            mode = "text" if queue.mode == "text" else request.options.mode
            job = Job(
                file_name=name,
                mode=mode,
                pages=request.options.pages,
                group=group,
                expires_with_group=True,
                notes=request.model_dump_json(),
            )
            queue.submit(job, file.file)
            jobs.append(job)
    except ApiError as error:
        _remove(queue, jobs)
        raise ApiError(400 if error.status == 422 else error.status, str(error)) from None
    return jobs


def _remove(queue: JobQueue, jobs: list[Job]) -> None:
    for job in jobs:
        queue.remove(job.id)
