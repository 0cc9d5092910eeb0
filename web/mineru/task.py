"""A snapshot of a MinerU task: a group of jobs, one for each of its files."""

import base64
from datetime import datetime
from importlib.metadata import version

import fastapi
from fastapi.responses import JSONResponse, Response

from ...pipeline import InputError
from ...pipeline.render.mineru.content import Json
from ..errors import ApiError, ServiceCode
from ..jobs.job import Job
from ..jobs.queue import JobQueue
from ..remedies import MINERU_REMEDIES
from ..results import attachment, result_headers, zipped
from .files import mineru_files
from .form import FileRequest

RESULT_KEYS = {
    "md_content": ".md",
    "middle_json": "_middle.json",
    "model_output": "_model.json",
    "content_list": "_content_list.json",
}


class Task:
    def __init__(self, queue: JobQueue, task_id: str, http: fastapi.Request) -> None:
        views = [queue.view(job.id) for job in queue.store.of_group(task_id)]
        if not views or not views[0].job.notes:
            raise ApiError(404, ServiceCode.JOB_NOT_FOUND, "Task not found")
        self.ahead = min(view.ahead for view in views)
        self._queue = queue
        self._jobs = [view.job for view in views]
        self._error = _first_error(self._jobs)
        self._requests = [FileRequest.model_validate_json(job.notes) for job in self._jobs]
        self.fields = self._fields(task_id, str(http.url_for("task_status", task_id=task_id)))

    def _fields(self, task_id: str, status_url: str) -> Json:
        starts = [job.started for job in self._jobs if job.started]
        ends = [job.finished for job in self._jobs if job.finished]
        return {
            "task_id": task_id,
            "status": self._status(),
            "backend": self._requests[0].options.backend,
            "file_names": [request.stem for request in self._requests],
            "created_at": _iso(self._jobs[0].created),
            "started_at": _iso(min(starts, default=None)),
            "completed_at": _iso(max(ends) if len(ends) == len(self._jobs) else None),
            "error": self._error.message(MINERU_REMEDIES) if self._error else None,
            "error_code": self._error.code if self._error else None,
            "needs_review": {request.stem: job.needs_review for job, request in self._pairs()},
            "status_url": status_url,
            "result_url": f"{status_url}/result",
        }

    def result(self, with_fields: bool) -> Response:
        if self._error:
            error = {"detail": self.fields["error"], "code": self._error.code}
            return JSONResponse(self.fields | error | {"message": "Task execution failed"}, 409)
        if self._status() != "completed":
            return JSONResponse(self.fields | {"message": "Task result is not ready yet"}, 202)
        if self._requests[0].as_zip:
            return self._zip_result()
        results = {
            request.stem: _as_json(request, self._files(job, request)) for job, request in self._pairs()
        }
        body = {"backend": self.fields["backend"], "version": version("pagelift"), "results": results}
        if with_fields:
            body = self.fields | body
        return JSONResponse(body, headers=self._headers())

    def _status(self) -> str:
        if self._error:
            return "failed"
        if all(job.has_ended for job in self._jobs):
            return "completed"
        return "processing" if any(job.started for job in self._jobs) else "pending"

    def _pairs(self) -> list[tuple[Job, FileRequest]]:
        return list(zip(self._jobs, self._requests, strict=True))

    def _zip_result(self) -> Response:
        files = {}
        for job, request in self._pairs():
            for name, data in self._files(job, request).items():
                files[f"{request.stem}/{request.options.folder}/{name}"] = data
        headers = attachment(f"{self.fields['task_id']}.zip") | self._headers()
        return Response(zipped(files), media_type="application/zip", headers=headers)

    def _files(self, job: Job, request: FileRequest) -> dict[str, bytes]:
        document = self._queue.document(job.id)
        source = self._queue.store.input_path(job.id)
        try:
            return mineru_files(
                document, source, request.stem, request.options, request.wanted, self._queue.inspector
            )
        except InputError as error:
            raise ApiError(409, error.code, f"{job.file_name}: {error.cause}", MINERU_REMEDIES) from None

    def _headers(self) -> dict[str, str]:
        is_complete = all(job.document_status == "complete" for job in self._jobs)
        needs_review: set[int] = set()
        for job in self._jobs:
            needs_review.update(job.needs_review or [])
        return {
            "X-MinerU-Task-Id": self.fields["task_id"],
            "X-MinerU-Task-Status": self.fields["status"],
            "X-MinerU-Task-Status-Url": self.fields["status_url"],
            "X-MinerU-Task-Result-Url": self.fields["result_url"],
            **result_headers("complete" if is_complete else "partial", sorted(needs_review)),
        }


def _first_error(jobs: list[Job]) -> ApiError | None:
    for job in jobs:
        if failure := job.failure:
            return failure
        if job.document_status == "failed":
            return ApiError(409, ServiceCode.NO_PAGE_READ, f"{job.file_name}: no page of it could be read")
    return None


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _as_json(request: FileRequest, files: dict[str, bytes]) -> Json:
    """One file's results. As in MinerU, the JSON files are given as strings."""
    names = {key: request.stem + suffix for key, suffix in RESULT_KEYS.items()}
    result: Json = {key: files[name].decode() for key, name in names.items() if name in files}
    if request.wanted.images:
        pictures = ((name, data) for name, data in files.items() if name.startswith("images/"))
        result["images"] = {
            name.removeprefix("images/"): "data:image/jpeg;base64," + base64.b64encode(data).decode()
            for name, data in pictures
        }
    return result
