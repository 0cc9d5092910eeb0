"""The JSON that the viewer gets for Review and for Search."""

import re
from collections.abc import Iterator
from itertools import islice

from pydantic import BaseModel

from ...pipeline import Block, Box, Document, Page
from ...pipeline.document.errors import with_remedy
from ...pipeline.document.findings import Finding, FindingCode, Resolution, Severity
from ..jobs.decisions import BlockFinder
from ..remedies import UI_REMEDIES
from .excerpts import Excerpt, doubted_excerpt, found_excerpt, missing_excerpt

MAX_HITS = 100


class Entry(BaseModel):
    """A place on a page, and what was read there."""

    page: int
    page_size: tuple[float, float]
    box: Box | None
    crop: Box | None
    excerpts: list[Excerpt]


class ReviewItem(Entry):
    index: int  # among its page's findings
    text: str
    severity: Severity
    code: FindingCode
    confidence: float  # the lowest of its blocks', or 0 if it has none
    resolution: Resolution | None


class Hits(BaseModel):
    entries: list[Entry]
    has_more: bool


def sentence_of(finding: Finding) -> str:
    text = with_remedy(finding.summary, finding.code, UI_REMEDIES)
    return f"{text[:1].upper()}{text[1:]}."


def review_items(document: Document) -> list[ReviewItem]:
    """The pages' findings, as sentences. The viewer draws each one's box, so the text has no coordinates."""
    finder = BlockFinder(document.blocks)
    items = []
    for page in document.pages:
        for index, finding in enumerate(page.findings):
            blocks = {at: document.blocks[at] for at in finder.of(page.number, finding)}
            excerpts = [doubted_excerpt(block, at, page.number) for at, block in blocks.items()]
            if not excerpts and finding.bbox and finding.severity == "loss":
                excerpts = [missing_excerpt()]
            item = ReviewItem(
                page=page.number,
                page_size=(page.width, page.height),
                box=finding.bbox,
                crop=_crop(page, finding.bbox, list(blocks.values())),
                excerpts=excerpts,
                index=index,
                text=sentence_of(finding),
                severity=finding.severity,
                code=finding.code,
                confidence=min((block.confidence for block in blocks.values()), default=0),
                resolution=finding.resolution,
            )
            items.append(item)
    return items


def _crop(page: Page, box: Box | None, blocks: list[Block]) -> Box | None:
    """It shows all that the excerpts have of this page."""
    boxes = [at.bbox for block in blocks for at in block.locations if at.page == page.number]
    boxes += [box] if box else []
    return Box.around(boxes) if boxes and page.width else None


def search(document: Document, words: str) -> Hits:
    """Case and spacing are ignored. Furniture is left out, as it is of the Markdown."""
    sought = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
    entries = list(islice(_hits(document, sought), MAX_HITS + 1)) if words.strip() else []
    return Hits(entries=entries[:MAX_HITS], has_more=len(entries) > MAX_HITS)


def _hits(document: Document, sought: re.Pattern[str]) -> Iterator[Entry]:
    pages = {page.number: page for page in document.pages}
    for index, block in enumerate(document.blocks):
        if block.kind.is_furniture or not (excerpt := found_excerpt(block, index, sought)):
            continue
        row = excerpt.passages[0].row
        places = zip(block.locations, block.location_rows or (), strict=False)
        at = next((at for at, rows in places if row in range(*rows)), block.locations[0])
        size = (pages[at.page].width, pages[at.page].height)
        box = at.bbox if block.is_placed else None
        yield Entry(page=at.page, page_size=size, box=box, crop=None, excerpts=[excerpt])
