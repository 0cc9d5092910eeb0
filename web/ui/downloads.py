"""What a visitor can download: a job in any format, one of its tables, or many jobs as one archive."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO

from fastapi.responses import Response, StreamingResponse
from pydantic import BaseModel

from ...pipeline import InputError
from ...pipeline.options import RenderOptions
from ...pipeline.render.formats import FORMATS, RenderRequest
from ..errors import ApiError, ServiceCode
from ..jobs.job import Job
from ..remedies import UI_REMEDIES
from ..results import ZIP_TYPE, Format, attachment, download, folder_files
from .user_jobs import UserJobs

BATCH_NAME = "pagelift.zip"
BATCH_INDEX = "index.json"
PIECE_BYTES = 1 << 20


class Offer(BaseModel):
    formats: dict[str, str]  # each one's suffix, by its name
    table_pages: list[int]  # the page on which each table begins


def offer(user_jobs: UserJobs, visitor: str, job_id: str) -> Offer:
    document = user_jobs.document(visitor, job_id)
    has_pages = any(page.width for page in document.pages)
    formats = {name: each.suffix for name, each in FORMATS.items() if has_pages or not each.needs_original}
    return Offer(formats=formats, table_pages=[table.block.page for table in document.tables])


def job_download(user_jobs: UserJobs, visitor: str, job_id: str, format_name: Format) -> Response:
    document = user_jobs.document(visitor, job_id)
    stem = user_jobs.view(visitor, job_id).job.stem
    try:
        return download(document, stem, format_name, original=user_jobs.original(visitor, job_id))
    except InputError as error:
        raise ApiError(422, error.code, error.cause, UI_REMEDIES) from None


def table_download(user_jobs: UserJobs, visitor: str, job_id: str, number: int) -> Response:
    tables = user_jobs.document(visitor, job_id).tables
    if not 1 <= number <= len(tables):
        raise ApiError(404, ServiceCode.ROUTE_NOT_FOUND, "there is no such table")
    name = f"{user_jobs.view(visitor, job_id).job.stem}.table-{number}.csv"
    return Response(
        tables[number - 1].to_csv(), media_type=FORMATS["csv"].media_type, headers=attachment(name)
    )


def batch_download(user_jobs: UserJobs, visitor: str, job_ids: list[str]) -> Response:
    """The archive is made on disk, one job at a time. Its index also names the jobs that have no result."""
    jobs = [user_jobs.view(visitor, job_id).job for job_id in dict.fromkeys(job_ids)]
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        index = []
        taken = {BATCH_INDEX}
        for job in jobs:
            folder = _free_name(job.stem, taken) if job.status == "done" else None
            if folder:
                request = RenderRequest(user_jobs.document(visitor, job.id), RenderOptions())
                for name, content in folder_files(request, folder).items():
                    archive.writestr(name, content)
            index.append(_index_entry(job, folder))
        archive.writestr(BATCH_INDEX, json.dumps(index, ensure_ascii=False, indent=1))
    return StreamingResponse(_pieces(file), media_type=ZIP_TYPE, headers=attachment(BATCH_NAME))


def _free_name(stem: str, taken: set[str]) -> str:
    """Takes it too. Some disks ignore case."""
    name = stem
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return name


def _index_entry(job: Job, folder: str | None) -> dict[str, object]:
    return {
        "file_name": job.file_name,
        "folder": folder,
        "status": job.document_status or job.status,
        "needs_review": job.needs_review,
        "error": job.error,
    }


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(PIECE_BYTES):
            yield piece
