"""Standing a PDF page so that most of its text runs from left to right, and scaling it."""

import pymupdf


def bake_rotation(page: pymupdf.Page, clockwise: int = 0) -> None:
    """Make the page's own coordinates those of the page as displayed, and then turned by so many degrees."""
    if not (rotation := (page.rotation + clockwise) % 360):
        return
    page.set_rotation(0)
    # `remove_rotation` forgets the crop box, so what that cuts off goes first.
    page.set_mediabox(page.rect * ~page.transformation_matrix)
    page.set_rotation(rotation)
    # It also redraws the fields, which ticks radio buttons, and leaves an inherited crop box as it was.
    pdf = page.parent
    states = {xref: pdf.xref_get_key(xref, "AS") for xref, _, _ in page.annot_xrefs() if xref > 0}
    page.remove_rotation()
    pdf.xref_set_key(page.xref, "CropBox", pdf.xref_get_key(page.xref, "MediaBox")[1])
    for xref, (kind, state) in states.items():
        if kind == "name":
            pdf.xref_set_key(xref, "AS", state)


def bake_scale(page: pymupdf.Page, scale: float) -> None:
    """Scale the page's own coordinates, and with them those of its links, fields and annotations."""
    kind, unit = page.parent.xref_get_key(page.xref, "UserUnit")
    stated = float(unit) if kind in ("int", "float") else 1
    page.parent.xref_set_key(page.xref, "UserUnit", f"{stated * scale:.8f}")
