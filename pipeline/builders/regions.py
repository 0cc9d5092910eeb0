"""The layout stage of a page with a text layer: a detector's regions, and then their corrections."""

import re
from collections import Counter
from collections.abc import Iterator

import pymupdf

from ...layout.detectors import geometry, model
from ...layout.detectors.figures import find_artwork, with_figures
from ...layout.geometry import Box
from ...layout.regions import Kind, Region
from ...layout.tables.regions import with_tables
from ...layout.text.runs import Run
from ...layout.text.words import Word
from ...vlm_engine.runtime import profiling
from ..document.schema import Style
from ..options import Layout
from ..readers.pdf.fonts import Alphabet
from ..readers.pdf.glyphs import Glyph
from ..readers.pdf.text_layer import PageText
from .heading_regions import with_headings
from .running_text import box_of

MAX_RUN_GAP = 0.9  # in type sizes; more parts two cells
MAX_JUSTIFIED_GAP = 1.6  # likewise, between words in lower case
MIN_BOLD_SHARE, MIN_MATHEMATICAL_SHARE, MAX_FORMULA_WORDS = 0.8, 0.2, 1

_PLAIN_WORD = re.compile(r"[a-z]{4,}|[\u4e00-\u9fff]{2}")


def page_regions(layer: PageText, layout: Layout) -> list[Region]:
    sheet, words, page = layer.sheet, layer.words, Box(*layer.sheet.rect)
    with profiling.stage("pages: layout"):
        artwork = find_artwork(sheet, layer.bitmaps, layer.paths)
        runs = list(_runs(words))
        regions = geometry.find_regions(runs, page, artwork)
        is_sure = not layer.paths and not layer.bitmaps and geometry.is_plain(runs, regions)
        if words and layout == "auto" and not (is_sure and all(word.is_horizontal for word in words)):
            regions = model.find_regions(_without_margins(layer))
    with profiling.stage("pages: tables, figures and headings"):
        regions = with_figures(regions, sheet, layer.bitmaps, layer.paths, artwork)
        return with_headings(with_tables(regions, words, layer.paths), words, sheet)


def _runs(words: list[Word]) -> Iterator[Run]:
    run: list[Word] = []
    for word in (word for word in words if word.is_horizontal):
        if run and not _runs_on(run[-1], word):
            yield _as_run(run)
            run = []
        run.append(word)
    if run:
        yield _as_run(run)


def _runs_on(before: Word, word: Word) -> bool:
    size, gap = max(before.size, word.size), word.box.x0 - before.box.x1
    is_justified = before.line == word.line and before.text.islower() and word.text.islower()
    is_near = -size < gap <= (MAX_JUSTIFIED_GAP if is_justified else MAX_RUN_GAP) * size
    return is_near and abs(word.box.y1 - before.box.y1) < size / 2


def _as_run(words: list[Word]) -> Run:
    text, letters = " ".join(word.text for word in words), [c for word in words for c in word.glyphs]
    size = sorted(word.size for word in words)[len(words) // 2]
    font = Counter(letter.font for letter in letters).most_common(1)[0][0]
    is_bold = sum(Style.BOLD in letter.styles for letter in letters) >= MIN_BOLD_SHARE * len(letters)
    return Run(box_of(words), text, size, font, is_bold, _is_mathematical(text, letters))


def _is_mathematical(text: str, letters: list[Glyph]) -> bool:
    if len(letters) < 2 or len(_PLAIN_WORD.findall(text)) > MAX_FORMULA_WORDS:
        return False
    is_equation = "=" in text[1:-1] and not text.isascii()
    special = sum(letter.alphabet is not Alphabet.TEXT for letter in letters)
    return is_equation or special >= MIN_MATHEMATICAL_SHARE * len(letters)


def _without_margins(layer: PageText) -> pymupdf.Page:
    """Beside line numbers, the layout model takes every line for a list item."""
    margins = [box_of(words) for kind, words in layer.marginalia if kind is Kind.PAGE_MARGIN]
    if not margins:
        return layer.sheet
    copy = pymupdf.open()
    copy.insert_pdf(layer.sheet.parent, from_page=layer.sheet.number, to_page=layer.sheet.number)
    sheet = copy[0]
    for box in margins:
        sheet.add_redact_annot(box)
    sheet.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE, graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
    return sheet
