"""A MinerU task, as it stands now: a group of jobs, one for each of its files."""

import base64
from datetime import datetime
from importlib.metadata import version

import fastapi
from fastapi.responses import JSONResponse, Response

from ...pipeline import InputError
from ...pipeline.render.mineru.content import Json
from ..errors import ApiError
from ..jobs.job import Job
from ..jobs.queue import JobQueue
from ..results import attachment, zipped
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
            raise ApiError(404, "Task not found")
        self.ahead = min(view.ahead for view in views)
        self._queue, self._jobs = queue, [view.job for view in views]
        self._requests = [FileRequest.model_validate_json(job.notes) for job in self._jobs]
        self.fields = self._fields(task_id, str(http.url_for("task_status", task_id=task_id)))

    def _fields(self, task_id: str, status_url: str) -> Json:
        starts = [job.started for job in self._jobs if job.started]
        ends = [job.finished for job in self._jobs if job.finished]
        return {
            "task_id": task_id,
            "status": _status_of(self._jobs),
            "backend": self._requests[0].options.backend,
            "file_names": [request.stem for request in self._requests],
            "created_at": _iso(self._jobs[0].created),
            "started_at": _iso(min(starts, default=None)),
            "completed_at": _iso(max(ends) if len(ends) == len(self._jobs) else None),
            "error": next(filter(None, map(_error_of, self._jobs)), None),
            "status_url": status_url,
            "result_url": f"{status_url}/result",
        }

    def result(self, with_fields: bool) -> Response:
        if self.fields["status"] == "failed":
            return JSONResponse(self.fields | {"message": "Task execution failed"}, 409)
        if self.fields["status"] != "completed":
            return JSONResponse(self.fields | {"message": "Task result is not ready yet"}, 202)
        folders = [self._files(job, request) for job, request in zip(self._jobs, self._requests, strict=True)]
        pairs = list(zip(self._requests, folders, strict=True))
        if self._requests[0].as_zip:
            files = {
                f"{t.stem}/{t.options.folder}/{name}": data for t, own in pairs for name, data in own.items()
            }
            headers = attachment(f"{self.fields['task_id']}.zip") | self._headers()
            return Response(zipped(files), media_type="application/zip", headers=headers)
        results = {request.stem: _as_json(request, own) for request, own in pairs}
        body = {"backend": self.fields["backend"], "version": version("pagelift"), "results": results}
        return JSONResponse((self.fields if with_fields else {}) | body, headers=self._headers())

    def _files(self, job: Job, request: FileRequest) -> dict[str, bytes]:
        document, source = self._queue.document(job.id), self._queue.store.input_path(job.id)
        try:
            return mineru_files(
                document, source, request.stem, request.options, request.wanted, self._queue.inspector
            )
        except InputError as error:
            raise ApiError(409, f"{job.file_name}: {error.cause}") from None

    def _headers(self) -> dict[str, str]:
        names = {"Id": "task_id", "Status": "status", "Status-Url": "status_url", "Result-Url": "result_url"}
        is_whole = all(job.document_status == "complete" for job in self._jobs)
        theirs = {f"X-MinerU-Task-{name}": self.fields[key] for name, key in names.items()}
        return theirs | {"X-Pagelift-Status": "complete" if is_whole else "partial"}


def _status_of(jobs: list[Job]) -> str:
    if any(map(_error_of, jobs)):
        return "failed"
    if all(job.has_ended for job in jobs):
        return "completed"
    return "processing" if any(job.started for job in jobs) else "pending"


def _error_of(job: Job) -> str | None:
    return f"{job.file_name}: no page of it could be read" if job.document_status == "failed" else job.error


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _as_json(request: FileRequest, files: dict[str, bytes]) -> Json:
    """The JSON files go as strings."""
    names = {key: request.stem + suffix for key, suffix in RESULT_KEYS.items()}
    result: Json = {key: files[name].decode() for key, name in names.items() if name in files}
    if request.wanted.images:
        pictures = ((name, data) for name, data in files.items() if name.startswith("images/"))
        result["images"] = {
            name.removeprefix("images/"): "data:image/jpeg;base64," + base64.b64encode(data).decode()
            for name, data in pictures
        }
    return result
