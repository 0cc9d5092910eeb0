"""The JSON bodies of Pagelift's own routes and events."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from ...pipeline import Document
from ...pipeline.document.findings import Finding
from ..errors import Code
from ..jobs.job import DocumentStatus, Status
from ..jobs.queue import JobView


class ErrorBody(BaseModel):
    detail: str = Field(description="The cause, and the remedy.")
    code: Code


class JobStatus(BaseModel):
    id: str
    file_name: str
    status: Status
    queue_position: int | None = Field(description="From 1, while it is queued.")
    pages_done: int
    pages_total: int
    document_status: DocumentStatus | None = Field(description="Once it is done.")
    needs_review: list[int] | None = Field(description="The pages to check, once it is done.")
    error: str | None
    error_code: Code | None
    created: datetime
    finished: datetime | None

    @classmethod
    def of(cls, view: JobView) -> Self:
        job = view.job
        failure = job.failure
        return cls(
            id=job.id,
            file_name=job.file_name,
            status=job.status,
            queue_position=view.ahead + 1 if job.status == "queued" else None,
            pages_done=len(view.finished_pages),
            pages_total=len(job.page_numbers),
            document_status=job.document_status,
            needs_review=job.needs_review,
            error=str(failure) if failure else None,
            error_code=failure.code if failure else None,
            created=job.created,
            finished=job.finished,
        )


class JobList(BaseModel):
    jobs: list[JobStatus]
    next_cursor: str | None = Field(description="The `cursor` of the next page, if there is one.")


class PageEvent(BaseModel):
    """Provisional: headings, furniture and joins are settled over the whole document."""

    number: int
    status: str
    needs_review: bool
    warnings: list[str]
    findings: list[Finding]
    markdown: str

    @classmethod
    def of(cls, one_page: Document) -> Self:
        page = one_page.pages[0]
        return cls(
            number=page.number,
            status=page.status,
            needs_review=bool(one_page.needs_review),
            warnings=page.warnings,
            findings=page.findings,
            markdown=one_page.markdown,
        )
