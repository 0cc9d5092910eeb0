"""The places where MuPDF is made to do what its Python API does not offer."""

from typing import Any

import pymupdf

WHITE = 255


def draw(commands: pymupdf.DisplayList, scale: float, with_text: bool) -> pymupdf.Pixmap:
    """The page in RGB on white, with or without its text."""
    mupdf = pymupdf.mupdf
    area = mupdf.FzIrect(*(commands.rect * pymupdf.Matrix(scale, scale)).irect)
    bare = mupdf.fz_new_pixmap_with_bbox(mupdf.fz_device_rgb(), area, mupdf.FzSeparations(), 0)
    pixmap = pymupdf.Pixmap("raw", bare)  # its other constructors would simulate printing inks
    pixmap.clear_with(WHITE)
    device = mupdf.fz_new_draw_device(mupdf.fz_scale(scale, scale), pixmap.this)
    if not with_text:  # MuPDF skips an operation that a device lacks
        device.m_internal.fill_text = None
        device.m_internal.stroke_text = None
    everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
    mupdf.fz_run_display_list(commands.this, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return pixmap


def run_page(page: pymupdf.Page, device: Any) -> None:
    """Call the methods of a MuPDF device for each of the page's drawing operations."""
    mupdf = pymupdf.mupdf
    mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)


def blocks_with_ink_boxes(page: pymupdf.Page, flags: int) -> list[dict[str, Any]]:
    """The page's `rawdict` blocks, in which each character's box is that of its ink.

    PyMuPDF would put the font's box there wherever a font is short. Its switch holds for the whole process.
    """
    pymupdf.TOOLS.unset_quad_corrections(True)
    try:
        return list(page.get_text("rawdict", flags=flags | pymupdf.TEXT_ACCURATE_BBOXES)["blocks"])
    finally:
        pymupdf.TOOLS.unset_quad_corrections(False)
