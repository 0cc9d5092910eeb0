"""The JSON that the viewer gets for a job and for a page."""

import json
from itertools import count

from pydantic import BaseModel

from ...pipeline import Box, Document, Kind, Page
from ...pipeline.page_ranges import format_ranges
from ...pipeline.render.markdown import render_markdown
from ..jobs.job import DocumentStatus, Job, Status, now
from ..jobs.queue import JobView
from ..remedies import UI_REMEDIES
from .block_html import block_html
from .review import sentence_of


class Reason(BaseModel):
    """Why a job failed, is partial or needs review. The viewer translates it by its code."""

    code: str
    text: str
    page: int | None = None


class JobCard(BaseModel):
    id: str
    name: str
    status: Status
    document_status: DocumentStatus | None
    ahead: int
    pages: list[int]
    page_count: int | None
    selection: str | None  # as `1-5,8`, unless the job is of the whole file
    unread: int
    finished: list[int]
    needs_review: list[int]
    seconds_left: float | None
    reason: Reason | None

    @classmethod
    def of(cls, view: JobView) -> "JobCard":
        job = view.job
        is_excerpt = len(job.page_numbers) < (job.page_count or 0)
        return cls(
            id=job.id,
            name=job.file_name,
            status=job.status,
            document_status=job.document_status,
            ahead=view.ahead,
            pages=job.page_numbers,
            page_count=job.page_count,
            selection=format_ranges(job.page_numbers) if is_excerpt else None,
            unread=len(job.unread_pages),
            finished=view.finished_pages,
            needs_review=job.needs_review or [],
            seconds_left=_seconds_left(view),
            reason=_reason(job),
        )


def _reason(job: Job) -> Reason | None:
    if failure := job.failure:
        return Reason(code=failure.code, text=f"{failure.message(UI_REMEDIES)}.")
    if worst := job.worst_finding:
        return Reason(code=worst.finding.code, text=sentence_of(worst.finding), page=worst.page)
    return None


def _seconds_left(view: JobView) -> float | None:
    job = view.job
    done = len(view.finished_pages)
    if job.has_ended or not job.started or not done:
        return None
    seconds_per_page = (now() - job.started).total_seconds() / done
    return seconds_per_page * (len(job.page_numbers) - done)


class BlockView(BaseModel):
    kind: Kind
    order: int | None  # furniture has none
    source: str
    confidence: float
    is_doubtful: bool
    boxes: list[Box]  # those on this page
    html: str


class PageView(BaseModel):
    page: Page
    blocks: list[BlockView]
    markdown: str
    json_text: str

    @classmethod
    def of(cls, document: Document, number: int) -> "PageView":
        """A block that runs over several pages is shown with each."""
        page = next(page for page in document.pages if page.number == number)
        blocks = [block for block in document.blocks if any(at.page == number for at in block.locations)]
        order = count(1)
        views = [
            BlockView(
                **block.model_dump(include={"kind", "source", "confidence"}),
                order=None if block.kind.is_furniture else next(order),
                is_doubtful=block.is_doubtful,
                boxes=[at.bbox for at in block.locations if at.page == number and block.is_placed],
                html=block_html(block, document.images),
            )
            for block in blocks
        ]
        fields = [part.model_dump(mode="json", exclude_none=True) for part in (page, *blocks)]
        text = json.dumps({"page": fields[0], "blocks": fields[1:]}, ensure_ascii=False, indent=1)
        return cls(page=page, blocks=views, markdown=render_markdown(blocks), json_text=text)
