"""A PDF, and the choice for each page between its text layer and its pixels."""

import os

import pymupdf

from ...layout.figures import with_figures
from ...layout.ink import merged
from ...layout.model import find_regions
from ...layout.regions import Kind
from ..inputs import Input
from ..schema import Page
from . import trust
from .blocks import blocks_from, passages_from
from .heading_regions import with_headings
from .survey import Bookmark, Description, Mode, Raster, Survey, UnreadableError, needs_eyes, survey_pixels
from .tables import with_tables
from .words import Word, encodable, read_words

RENDER_DPI = 200
MAX_SIDE_PIXELS = 3500
TAIL_BYTES = 2048  # the end marker of a whole PDF stands in these
TRUNCATED = "the PDF is damaged or cut short; copy or download it again"


class PdfFile:
    def __init__(self, source: Input) -> None:
        pymupdf.TOOLS.mupdf_display_errors(False)
        try:
            self._pdf = pymupdf.open(source.path, filetype="pdf")
        except pymupdf.FileDataError:
            raise UnreadableError(TRUNCATED) from None
        if self._pdf.needs_pass and not self._pdf.authenticate(source.password or ""):
            problem = "the password is wrong" if source.password else "the PDF needs a password"
            raise UnreadableError(f"{problem}; give the right one with --password")
        # MuPDF repairs what is left of a truncated file without a word, and its lost pages look blank.
        if not self._pdf.page_count or (self._pdf.is_repaired and not _has_end_marker(source)):
            raise UnreadableError(TRUNCATED)

    def describe(self) -> Description:
        bookmarks = tuple(
            Bookmark(level, encodable(title), page if page > 0 else None)
            for level, title, page in self._pdf.get_toc()
        )
        title = encodable((self._pdf.metadata or {}).get("title") or "").strip()
        return Description(self._pdf.page_count, title or None, bookmarks)

    def survey(self, number: int, mode: Mode) -> Survey:
        sheet = self._pdf[number - 1]
        if sheet.rotation:
            sheet.remove_rotation()  # from here on, coordinates are those of the page as displayed
        page = Page(number=number, width=round(sheet.rect.width, 2), height=round(sheet.rect.height, 2))
        words = read_words(sheet)
        layer = trust.judge(sheet, words)
        if layer is not trust.Layer.OCR and any(word.is_invisible for word in words):
            page.warnings.append("invisible text was left out")
            words = [word for word in words if not word.is_invisible]
        if layer is trust.Layer.SOUND and mode != "vlm":
            return _survey_layer(sheet, page, words, mode)
        if layer is trust.Layer.OCR and mode == "text":
            page.warnings.append(
                "the text comes from a scan's OCR layer, unchecked; --mode auto reads the scan"
            )
            return _survey_layer(sheet, page, words, mode)
        raster = _render(sheet)
        ink = raster.ink()
        if layer is trust.Layer.THIN and mode != "vlm":
            is_whole = trust.accounts_for(words, ink)
            if is_whole or (mode == "text" and words):
                page.status = "read" if is_whole else "unread"
                if unknown := trust.unknown_lines(words, ink):
                    page.warnings.append(
                        f"the text at {merged(unknown).box} is only a picture; --mode vlm reads it"
                    )
                return _survey_layer(sheet, page, words, mode)
        survey = survey_pixels(page, raster, ink, mode)
        if layer is not trust.Layer.GARBLED:
            survey.passages, survey.trust_passages = passages_from(words), layer is trust.Layer.SOUND
        return survey


def _survey_layer(sheet: pymupdf.Page, page: Page, words: list[Word], mode: Mode) -> Survey:
    survey = Survey(page)
    paths = sheet.get_drawings()
    regions = with_figures(find_regions(sheet) if words else [], sheet, paths)
    regions = with_headings(with_tables(regions, words, paths), words, sheet)
    survey.blocks = blocks_from(words, regions, page.number)
    doubtful = any(map(needs_eyes, survey.blocks))
    if doubtful or any(block.kind is Kind.FIGURE for block in survey.blocks):
        survey.raster = _render(sheet)
        survey.ink = survey.raster.ink() if doubtful and mode == "auto" else None
    if not survey.blocks:
        page.status = "blank"
    return survey


def _render(sheet: pymupdf.Page) -> Raster:
    scale = min(RENDER_DPI / 72, MAX_SIDE_PIXELS / max(sheet.rect.width, sheet.rect.height))
    return Raster(sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image(), scale)


def _has_end_marker(source: Input) -> bool:
    with source.path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        return b"%%EOF" in file.read()
