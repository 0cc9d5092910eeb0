"""What the viewer is told of a job, of a page, and of what deserves a second look."""

import json
import re
from itertools import count

from pydantic import BaseModel

from ...pipeline import Box, Document, Kind, Page
from ...pipeline.render.markdown import render_markdown
from ..jobs.job import Status, now
from ..jobs.queue import JobView
from .block_html import block_html

_BOX = re.compile(r" at \[(-?\d+), (-?\d+), (-?\d+), (-?\d+)\]")


class JobCard(BaseModel):
    id: str
    name: str
    status: Status
    ahead: int
    pages: list[int]
    finished: list[int]
    seconds_left: float | None
    error: str | None

    @classmethod
    def of(cls, view: JobView) -> "JobCard":
        job, done = view.job, len(view.finished_pages)
        spent = (now() - job.started).total_seconds() if job.started and done and not job.has_ended else None
        return cls(
            id=job.id,
            name=job.file_name,
            status=job.status,
            ahead=view.ahead,
            pages=job.page_numbers,
            finished=view.finished_pages,
            seconds_left=spent and spent / done * (len(job.page_numbers) - done),
            error=job.error,
        )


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
                boxes=[at.bbox for at in block.locations if at.page == number],
                html=block_html(block, document.images),
            )
            for block in blocks
        ]
        fields = [part.model_dump(mode="json", exclude_none=True) for part in (page, *blocks)]
        text = json.dumps({"page": fields[0], "blocks": fields[1:]}, ensure_ascii=False, indent=1)
        return cls(page=page, blocks=views, markdown=render_markdown(blocks), json_text=text)


class ReviewItem(BaseModel):
    page: int
    text: str
    box: Box | None
    is_unread: bool


def review_items(document: Document) -> list[ReviewItem]:
    """The pages' warnings. The viewer shows a warning's place, so its coordinates are left out."""
    found = []
    for page in document.pages:
        for warning in page.warnings:
            box = Box(*map(float, place.groups())) if (place := _BOX.search(warning)) else None
            text = _BOX.sub("", warning).replace("--mode ", "the mode ")
            is_unread = page.status == "unread"
            found.append(
                ReviewItem(
                    page=page.number, text=f"{text[0].upper()}{text[1:]}.", box=box, is_unread=is_unread
                )
            )
    return found
