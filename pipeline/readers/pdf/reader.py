"""A PDF: opening it, what it says of itself, and its pages."""

import os
from pathlib import Path

import pymupdf
from PIL.Image import Image

from ....layout.rotation import Rotation
from ...options import Layout, Mode
from ...routing.analysis import PASSWORD_HINT, Bookmark, FileInfo, PageAnalysis, UnreadableError, VlmNeed
from ...routing.choice import RENDER_DPI, survey_sheet, survey_text_alone
from ..detection import Input
from .forecast import forecast
from .glyphs import encodable
from .rotation import bake_rotation, prevailing_angle
from .text_layer import PageText, read_bare_layer, read_layer

TAIL_BYTES = 2**20  # the end marker of a whole PDF stands in these, whatever padding follows it
TRUNCATED = "the PDF is damaged or cut short; copy or download it again"


class PdfReader:
    def __init__(self, source: Input) -> None:
        self._source, self._turns = source, dict[int, Rotation]()
        pymupdf.TOOLS.mupdf_display_errors(False)
        try:
            self._pdf = _opened(source.path)
        except pymupdf.FileDataError:
            raise UnreadableError(TRUNCATED) from None
        if self._pdf.needs_pass and not self._pdf.authenticate(source.password or ""):
            problem = "the password is wrong" if source.password else "the PDF needs a password"
            raise UnreadableError(f"{problem}; give the right one{PASSWORD_HINT}")
        # MuPDF repairs what is left of a truncated file without a word, and its lost pages look blank.
        if not self._pdf.page_count or (self._pdf.is_repaired and not _has_end_marker(source)):
            raise UnreadableError(TRUNCATED)

    def describe(self) -> FileInfo:
        bookmarks = tuple(
            Bookmark(level, encodable(title), page if page > 0 else None)
            for level, title, page in self._pdf.get_toc()
        )
        title = encodable((self._pdf.metadata or {}).get("title") or "").strip()
        return FileInfo(self._pdf.page_count, title or None, bookmarks)

    def survey(self, number: int, mode: Mode, layout: Layout) -> PageAnalysis:
        layer = self._upright_layer(number)
        survey = PageAnalysis.begin(number, self._turns[number])
        survey.page.label = self._label(number)
        return survey_sheet(survey, layer, mode, layout)

    def survey_frugally(self, number: int, mode: Mode) -> PageAnalysis:
        """After the page has hung, crashed or swelled."""
        if self._pdf[number - 1].rotation:
            self._pdf.bake()  # turning a page fails on an odd annotation or field
        bake_rotation(sheet := self._pdf[number - 1])
        turn = Rotation(round(sheet.rect.width, 2), round(sheet.rect.height, 2))
        return survey_text_alone(PageAnalysis.begin(number, turn), read_bare_layer(sheet), mode)

    def forecast(self, number: int) -> VlmNeed:
        return forecast(self._pdf[number - 1])

    def picture(self, number: int, longest_side: int) -> Image:
        sheet = self._as_stored()[number - 1]
        scale = min(RENDER_DPI / 72, longest_side / max(sheet.rect.width, sheet.rect.height))
        image: Image = sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image()
        return image

    def excerpt(self, numbers: list[int]) -> pymupdf.Document:
        pdf = PdfReader(self._source)._pdf
        pdf.select([number - 1 for number in numbers])
        return pdf

    def _as_stored(self) -> pymupdf.Document:
        """Surveying turns pages in memory."""
        return PdfReader(self._source)._pdf if self._turns else self._pdf

    def _upright_layer(self, number: int) -> PageText:
        """Turning changes the page in memory, so it is done once, and remembered."""
        sheet = self._pdf[number - 1]
        if number in self._turns:
            return read_layer(sheet)
        bake_rotation(sheet)
        layer = read_layer(sheet)
        angle = prevailing_angle(layer.words + layer.hidden)
        self._turns[number] = Rotation(round(sheet.rect.width, 2), round(sheet.rect.height, 2), angle)
        if not angle:
            return layer
        bake_rotation(sheet, angle)
        return read_layer(sheet)

    def _label(self, number: int) -> str | None:
        try:
            return encodable(self._pdf[number - 1].get_label()) or None
        except (IndexError, TypeError, ValueError):  # no rule covers this page, or the rules are malformed
            return None


def _opened(path: Path) -> pymupdf.Document:
    """MuPDF takes only UTF-8 names, and old archives unpack to others."""
    with path.open("rb") as file:
        name = str(path) if encodable(str(path)) == str(path) else f"/dev/fd/{file.fileno()}"
        return pymupdf.open(name, filetype="pdf")


def _has_end_marker(source: Input) -> bool:
    with source.path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        _, marker, after = file.read().rpartition(b"%%EOF")
    return bool(marker) and b" obj" not in after  # an update, or all but a first page, was cut off
