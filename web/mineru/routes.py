"""MinerU's HTTP API. A task is a group of jobs, one for each of its files."""

import base64
from datetime import datetime
from importlib.metadata import version
from typing import Annotated
from uuid import uuid4

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response

from ...pipeline import InputError
from ...pipeline.parser import WINDOW
from ..jobs.job import Job, Refusal, plain_name, stem_of
from ..jobs.queue import MAX_RUNNING, SWEEP_SECONDS, JobQueue, JobView
from ..results import attachment, zipped
from ..waiting import until_ended
from .content import Json
from .files import mineru_files
from .form import ParseForm, Ticket
from .options import distinct_stems

PROTOCOL_VERSION = 2
RESULT_KEYS = {
    "md_content": ".md",
    "middle_json": "_middle.json",
    "model_output": "_model.json",
    "content_list": "_content_list.json",
}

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
        return await run_in_threadpool(_Task(queue, jobs[0].group or "", http).result, with_fields=True)

    @routes.post("/tasks", status_code=202)
    def submit_task(http: fastapi.Request, form: Form) -> Json:
        task = _Task(queue, _submit(queue, form)[0].group or "", http)
        return task.fields | {"queued_ahead": task.ahead, "message": "Task submitted successfully"}

    @routes.get("/tasks/{task_id}")
    def task_status(http: fastapi.Request, task_id: str) -> Json:
        task = _Task(queue, task_id, http)
        return task.fields | {"queued_ahead": task.ahead}

    @routes.get("/tasks/{task_id}/result")
    def task_result(http: fastapi.Request, task_id: str) -> Response:
        return _Task(queue, task_id, http).result(with_fields=False)

    return routes


def _submit(queue: JobQueue, form: ParseForm) -> list[Job]:
    """All the files, or none."""
    if len(form.files) > queue.limits.max_queue:
        raise Refusal(413, f"a task may have {queue.limits.max_queue} files; send fewer at a time")
    if 0 <= form.end_page_id < form.start_page_id:
        raise Refusal(400, "end_page_id is before start_page_id; both count from 0")
    queue.check_room(len(form.files))
    names, group, jobs = [plain_name(file.filename) for file in form.files], str(uuid4()), list[Job]()
    try:
        for file, name, stem in zip(
            form.files, names, distinct_stems(list(map(stem_of, names))), strict=True
        ):
            ticket = form.ticket(stem)
            mode = "text" if queue.mode == "text" else ticket.options.mode
            job = Job(
                file_name=name,
                mode=mode,
                pages=ticket.options.pages,
                group=group,
                expires_with_group=True,
                notes=ticket.model_dump_json(),
            )
            queue.submit(job, file.file)
            jobs.append(job)
    except Refusal as refusal:
        _remove(queue, jobs)
        raise Refusal(400 if refusal.status == 422 else refusal.status, str(refusal)) from None
    return jobs


def _remove(queue: JobQueue, jobs: list[Job]) -> None:
    for job in jobs:
        queue.remove(job.id)


class _Task:
    def __init__(self, queue: JobQueue, task_id: str, http: fastapi.Request) -> None:
        views: list[JobView] = [queue.view(job.id) for job in queue.store.of_group(task_id)]
        if not views or not views[0].job.notes:
            raise Refusal(404, "Task not found")
        self._queue, self._jobs, self.ahead = (
            queue,
            [view.job for view in views],
            min(view.ahead for view in views),
        )
        self._tickets = [Ticket.model_validate_json(job.notes) for job in self._jobs]
        error, status_url = (
            next(filter(None, map(_error_of, self._jobs)), None),
            str(http.url_for("task_status", task_id=task_id)),
        )
        has_ended = all(job.has_ended for job in self._jobs)
        started = min((job.started for job in self._jobs if job.started), default=None)
        self.fields: Json = {
            "task_id": task_id,
            "status": "failed"
            if error
            else "completed"
            if has_ended
            else "processing"
            if started
            else "pending",
            "backend": self._tickets[0].options.backend,
            "file_names": [ticket.stem for ticket in self._tickets],
            "created_at": _iso(self._jobs[0].created),
            "started_at": _iso(started),
            "completed_at": _iso(
                max(job.finished or job.created for job in self._jobs) if has_ended else None
            ),
            "error": error,
            "status_url": status_url,
            "result_url": f"{status_url}/result",
        }

    def result(self, with_fields: bool) -> Response:
        if self.fields["status"] == "failed":
            return JSONResponse(self.fields | {"message": "Task execution failed"}, 409)
        if self.fields["status"] != "completed":
            return JSONResponse(self.fields | {"message": "Task result is not ready yet"}, 202)
        folders = [self._files(job, ticket) for job, ticket in zip(self._jobs, self._tickets, strict=True)]
        pairs = list(zip(self._tickets, folders, strict=True))
        if self._tickets[0].as_zip:
            files = {
                f"{t.stem}/{t.options.folder}/{name}": data for t, own in pairs for name, data in own.items()
            }
            headers = attachment(f"{self.fields['task_id']}.zip") | self._headers()
            return Response(zipped(files), media_type="application/zip", headers=headers)
        results = {ticket.stem: _as_json(ticket, own) for ticket, own in pairs}
        body = {"backend": self.fields["backend"], "version": version("pagelift"), "results": results}
        return JSONResponse((self.fields if with_fields else {}) | body, headers=self._headers())

    def _files(self, job: Job, ticket: Ticket) -> dict[str, bytes]:
        document, source = self._queue.document(job.id), self._queue.store.input_path(job.id)
        try:
            return mineru_files(
                document, source, ticket.stem, ticket.options, ticket.wanted, self._queue.inspector
            )
        except InputError as error:
            raise Refusal(409, f"{job.file_name}: {error.cause}") from None

    def _headers(self) -> dict[str, str]:
        names = {"Id": "task_id", "Status": "status", "Status-Url": "status_url", "Result-Url": "result_url"}
        is_whole = all(job.document_status == "complete" for job in self._jobs)
        theirs = {f"X-MinerU-Task-{name}": self.fields[key] for name, key in names.items()}
        return theirs | {"X-Pagelift-Status": "complete" if is_whole else "partial"}


def _error_of(job: Job) -> str | None:
    return f"{job.file_name}: no page of it could be read" if job.document_status == "failed" else job.error


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _as_json(ticket: Ticket, files: dict[str, bytes]) -> Json:
    """The JSON files go as strings."""
    names = {key: ticket.stem + suffix for key, suffix in RESULT_KEYS.items()}
    result: Json = {key: files[name].decode() for key, name in names.items() if name in files}
    if ticket.wanted.images:
        pictures = ((name, data) for name, data in files.items() if name.startswith("images/"))
        result["images"] = {
            name.removeprefix("images/"): "data:image/jpeg;base64," + base64.b64encode(data).decode()
            for name, data in pictures
        }
    return result
