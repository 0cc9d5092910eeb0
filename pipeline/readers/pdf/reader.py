"""The PDF reader."""

import mmap
import re
from functools import partial
from pathlib import Path

import pymupdf
from PIL.Image import Image, frombytes

from ....layout.detectors import model
from ....layout.pixels.raster import Raster, largest_scale
from ....layout.rotation import Rotation
from ....layout.scale import ordinary_scale
from ....layout.text.page_text import PageText
from ....layout.text.words import prevailing_angle
from ....vlm_engine.runtime import profiling
from ...document.errors import ErrorCode, ReadError
from ...document.file_info import Bookmark, FileInfo
from ...document.findings import Finding
from ...document.overlay import Overlay
from ...render.searchable.writer import searchable
from ..attachments import Attachment
from ..detection import Input
from ..interface import SourcePage, VlmNeed
from .annotations import read_comments
from .damage import find_damage, take_warnings
from .embedded import embedded_findings, is_portfolio
from .forecast import forecast
from .glyphs import encodable
from .page_tree import mend_boxes, mend_page_tree
from .portfolio import portfolio_files
from .rotation import bake_rotation, bake_scale
from .text_layer import read_bare_layer, read_layer

RENDER_SCALE = 200 / 72  # pixels a point
MIN_SIDE_PIXELS = 2048  # the VLM takes in that many, however small the page
TRUNCATED = "the PDF is damaged or cut short; copy or download it again"

_OBJECT = re.compile(rb"\d\s+\d{1,5}\s+obj\b")


class PdfReader:
    def __init__(self, source: Input) -> None:
        self._source = source
        self._pdf = _open_pdf(source)
        self._tree_findings = mend_page_tree(self._pdf)
        if not self._pdf.page_count:
            raise ReadError(ErrorCode.FILE_DAMAGED, TRUNCATED)
        self._has_damage = False
        self._rotations: dict[int, Rotation] = {}  # of the pages that were made upright in memory

    def describe(self) -> FileInfo:
        bookmarks = tuple(
            Bookmark(level, encodable(title), page if page > 0 else None)
            for level, title, page in self._pdf.get_toc()
        )
        title = encodable((self._pdf.metadata or {}).get("title") or "").strip()
        return FileInfo(self._pdf.page_count, title or None, bookmarks, is_portfolio(self._pdf))

    def attachments(self) -> list[Attachment]:
        return portfolio_files(self._pdf, self._source.limits)

    def open_page(self, number: int) -> SourcePage:
        page = self._fresh_page(number)
        text = self._upright_text(page, number)
        return SourcePage(
            rotation=self._rotations[number],
            render=partial(_render, page),
            text=text,
            detector=partial(model.find_regions, page),
            label=_label(page),
            comments=read_comments(page),
            findings=partial(self._findings, page, number),
        )

    def open_bare_page(self, number: int) -> SourcePage:
        if self._pdf[number - 1].rotation:
            self._pdf.bake()  # rotating a page fails on an odd annotation or field
        page = self._fresh_page(number)
        bake_rotation(page)
        rotation = Rotation.none(page.rect.width, page.rect.height)
        findings = partial(self._findings, page, number)
        return SourcePage(
            rotation, partial(_render, page), read_bare_layer(page), is_bare=True, findings=findings
        )

    def forecast(self, number: int) -> VlmNeed:
        return forecast(self._page(number))

    def picture(self, number: int, longest_side: int) -> Image:
        as_stored = PdfReader(self._source) if self._rotations else self
        page = as_stored._page(number)
        return _pixels(page, min(RENDER_SCALE, longest_side / max(page.rect.width, page.rect.height)))

    def excerpt(self, numbers: list[int]) -> bytes:
        pdf = PdfReader(self._source)._pdf
        pdf.select([number - 1 for number in numbers])
        return bytes(pdf.tobytes(garbage=1))

    def searchable(self, overlay: Overlay) -> bytes:
        fresh = PdfReader(self._source)
        for number in overlay.passages:
            if number <= fresh._pdf.page_count:
                fresh._page(number)  # its boxes are mended as they were when it was read
        return searchable(fresh._pdf, overlay)

    def _page(self, number: int) -> pymupdf.Page:
        page = self._pdf[number - 1]
        mend_boxes(page)
        return page

    def _fresh_page(self, number: int) -> pymupdf.Page:
        """From here on, MuPDF's warnings are about this page."""
        if self._has_damage:
            pymupdf.TOOLS.store_shrink(100)  # a broken font or image warns only until it is cached
        take_warnings()
        return self._page(number)

    def _findings(self, page: pymupdf.Page, number: int) -> list[Finding]:
        damage = find_damage(page, take_warnings())
        self._has_damage |= bool(damage)
        if number in self._tree_findings:
            damage.append(self._tree_findings[number])
        return [*damage, *embedded_findings(page)]

    def _upright_text(self, page: pymupdf.Page, number: int) -> PageText:
        """Rotating and scaling change the page in memory, so they are done once, and remembered."""
        if number in self._rotations:
            return read_layer(page)
        bake_rotation(page)
        text = read_layer(page)
        angle = prevailing_angle(text.words + text.hidden)
        scale = ordinary_scale(text)
        rotation = Rotation.none(page.rect.width, page.rect.height).further(angle)
        self._rotations[number] = rotation._replace(scale=scale)
        if not angle and scale == 1:
            return text
        bake_rotation(page, angle)
        if scale != 1:
            bake_scale(page, scale)
        return read_layer(page)


def _open_pdf(source: Input) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        pdf = _open_by_any_name(source.path)
    except pymupdf.FileDataError:
        raise ReadError(ErrorCode.FILE_DAMAGED, TRUNCATED) from None
    if pdf.needs_pass and not pdf.authenticate(source.password or ""):
        if source.password:
            raise ReadError(ErrorCode.WRONG_PASSWORD, "the password is wrong")
        raise ReadError(ErrorCode.PASSWORD_REQUIRED, "the PDF needs a password")
    # MuPDF repairs what is left of a truncated file without a word, and its lost pages look blank.
    if pdf.is_repaired and not _has_end_marker(source.path):
        raise ReadError(ErrorCode.FILE_DAMAGED, TRUNCATED)
    return pdf


def _open_by_any_name(path: Path) -> pymupdf.Document:
    """MuPDF takes only UTF-8 names, and old archives unpack to others."""
    with path.open("rb") as file:
        name = str(path) if encodable(str(path)) == str(path) else f"/dev/fd/{file.fileno()}"
        return pymupdf.open(name, filetype="pdf")


def _has_end_marker(path: Path) -> bool:
    """Anything may follow it but objects, which mean that an update, or all but a first page, was cut off."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        marker = content.rfind(b"%%EOF")
        return marker >= 0 and not _OBJECT.search(content, marker)


def _label(page: pymupdf.Page) -> str | None:
    try:
        return encodable(page.get_label()) or None
    except (IndexError, TypeError, ValueError):  # no rule covers this page, or the rules are malformed
        return None


@profiling.stage("pages: rendering")
def _render(page: pymupdf.Page) -> Raster:
    wanted = max(RENDER_SCALE, MIN_SIDE_PIXELS / max(page.rect.width, page.rect.height))
    scale = min(wanted, largest_scale(page.rect.width, page.rect.height))
    return Raster(_pixels(page, scale), scale)


def _pixels(page: pymupdf.Page, scale: float) -> Image:
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale))
    return frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples_mv)
