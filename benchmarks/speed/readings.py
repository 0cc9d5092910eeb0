"""A peer's DocTags become Markdown through Pagelift's own code, so a score compares only the readings."""

from pathlib import Path
from statistics import fmean

from rapidfuzz import fuzz

from pagelift.pipeline import Box, Location, Page
from pagelift.pipeline.passes import refine
from pagelift.pipeline.render.markdown import render_markdown
from pagelift.pipeline.text.symbols import letters_and_digits
from pagelift.pipeline.vlm.protocols.granite.doctags import page_blocks
from pagelift.vlm_engine import Answer, Token

MAX_TOKENS = 3072
SHEET = Box(0, 0, 595, 842)


def save_reading(doctags: str, image: Path, out: Path) -> None:
    blocks = page_blocks(Answer((Token(0, doctags, 0.0),), "stop"), Location(page=1, bbox=SHEET))
    markdown = render_markdown(refine(blocks, [Page(number=1, width=SHEET.width, height=SHEET.height)]))
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{image.stem}.md").write_text(markdown, encoding="utf-8")


def markdown_of(stem: str, out: Path) -> str:
    return next(out.rglob(f"{stem}.md")).read_text(encoding="utf-8")


def similarity(out: Path, wanted: dict[str, str]) -> float:
    """Of letters and digits, as a mean over the pages."""
    pairs = ((markdown_of(stem, out), text) for stem, text in wanted.items())
    return fmean(fuzz.ratio(*map(letters_and_digits, pair)) / 100 for pair in pairs)
