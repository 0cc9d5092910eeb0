"""The pages to time. The generated ones are set from the manual that comes with Python."""

import html
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics
from typing import NamedTuple

import numpy as np
import pymupdf

from ..degraded import WEAR, degraded

PAGES = 8
DPI = 200
MIN_PARAGRAPH_CHARACTERS = 200
PAPER = pymupdf.paper_rect("a4")
TEXT_AREA = pymupdf.Rect(64, 64, 531, 778)
STRIP = pymupdf.Rect(0, 40, 595, 160)
STYLE = "body {font-family: serif; font-size: 10pt} p {text-align: justify; margin: 5pt 0}"


class Inputs(NamedTuple):
    scans: list[Path]  # for the VLM
    prose_scans: list[Path]  # generated, with no mathematics
    truths: dict[Path, str]  # of the generated scans
    strip: Path  # a few lines of a scan, to warm up on
    digital: Path
    digital_pictures: list[Path]  # for a peer that takes only pixels
    pdfs: list[Path]
    two_pages: Path


def prepare(out: Path, scans: Path | None, pdfs: Path | None, scan_count: int) -> Inputs:
    """Generated scans make the given ones up to `PAGES`. Of those, `scan_count` are taken at even steps."""
    folder = out / "inputs"
    folder.mkdir(parents=True, exist_ok=True)
    digital = _typeset(folder / "digital.pdf")
    pages = list(pymupdf.open(digital).pages())
    pictures = [folder / f"page-{number}.png" for number in range(1, PAGES + 1)]
    truths = dict[Path, str]()
    for page, picture in zip(pages, pictures, strict=True):
        page.get_pixmap(dpi=DPI).save(picture)
        scan = folder / f"scan-{page.number + 1}.jpg"
        degraded(page, WEAR[0], np.random.default_rng(0), turns=False).save(scan, quality=WEAR[0].quality)
        truths[scan] = page.get_text()
    pages[0].get_pixmap(dpi=DPI, clip=STRIP).save(strip := folder / "strip.png")
    all_scans = [*(sorted(scans.iterdir()) if scans else []), *truths][:PAGES]
    chosen = [all_scans[step * PAGES // scan_count] for step in range(scan_count)]
    files = sorted(pdfs.glob("*.pdf")) if pdfs else [digital]
    excerpt = next(pdf for pdf in map(pymupdf.open, [*files, digital]) if pdf.page_count >= 2)
    excerpt.select([0, 1])
    excerpt.save(two_pages := folder / "two-pages.pdf")
    return Inputs(chosen, list(truths), truths, strip, digital, pictures, files, two_pages)


def _typeset(path: Path) -> Path:
    story = pymupdf.Story("".join(_sections()), user_css=STYLE)
    writer = pymupdf.DocumentWriter(str(path))
    for _ in range(PAGES):
        device = writer.begin_page(PAPER)
        story.place(TEXT_AREA)
        story.draw(device)
        writer.end_page()
    writer.close()
    return path


def _sections() -> Iterator[str]:
    seen: set[str] = set()
    for text in topics.values():
        title, *parts = text.split("\n\n")
        prose = [part for part in parts if len(part) >= MIN_PARAGRAPH_CHARACTERS and "  " not in part[:2]]
        if fresh := [part for part in prose if part not in seen and "::=" not in part and "--" not in part]:
            seen.update(fresh)
            yield f"<h3>{html.escape(title.splitlines()[0])}</h3>"
            yield from (f"<p>{html.escape(part)}</p>" for part in fresh)
