"""The text of annotations, which belongs to no sentence of the page."""

import html
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import pymupdf

from ....layout.drawings import Drawing, Shape
from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.text.glyphs import Glyph
from ....layout.text.marginalia import Marginalia
from ....layout.text.words import Word, box_of
from ...text.symbols import letters_and_digits
from ..interface import Comment
from .glyphs import encodable, read_lines

MAX_RULING_THICKNESS = 2.0  # points
MAX_COVERED_SHARE = 0.25  # of an entry's width, over printed letters
MAX_LABEL_DISTANCE = 100.0  # points, from a colon to what was typed after it

_WRITTEN = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_STAMP)
_COMMENTED = (
    pymupdf.PDF_ANNOT_TEXT,
    pymupdf.PDF_ANNOT_HIGHLIGHT,
    pymupdf.PDF_ANNOT_UNDERLINE,
    pymupdf.PDF_ANNOT_SQUIGGLY,
    pymupdf.PDF_ANNOT_STRIKE_OUT,
    pymupdf.PDF_ANNOT_CARET,
    pymupdf.PDF_ANNOT_LINE,
    pymupdf.PDF_ANNOT_SQUARE,
    pymupdf.PDF_ANNOT_CIRCLE,
    pymupdf.PDF_ANNOT_POLYGON,
    pymupdf.PDF_ANNOT_POLY_LINE,
    pymupdf.PDF_ANNOT_INK,
)
_TAG = re.compile("<[^<>]*>")
_BLOCK_END = re.compile(r"</p>|<br\s*/?>")
_NOT_SHOWN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
_PLACES_TO_FILL = ("__", "...", "…", *"☐□❏❐❑❒")


def annotations_of(page: pymupdf.Page, types: Collection[int]) -> Iterator[pymupdf.Annot]:
    """Those that a viewer shows. `Page.annots` would search the whole list for each."""
    annotation = page.first_annot
    while annotation:
        if annotation.type[0] in types and not annotation.flags & _NOT_SHOWN:
            yield annotation
        annotation = annotation.next


def read_comments(page: pymupdf.Page) -> list[Comment]:
    """What a viewer shows in a pop-up."""
    comments = (
        Comment(Box(*annotation.rect), " ".join(encodable(_comment(annotation, page.parent)).split()))
        for annotation in annotations_of(page, (*_COMMENTED, pymupdf.PDF_ANNOT_STAMP))
    )
    return [comment for comment in comments if comment.text]


def _comment(annotation: pymupdf.Annot, pdf: pymupdf.Document) -> str:
    """Some writers give only rich text. Some give a stamp its own name or wording as its comment."""
    text: str = annotation.info["content"]
    kind, rich_text = pdf.xref_get_key(annotation.xref, "RC")
    if not text and kind == "string":
        text = html.unescape(_TAG.sub("", _BLOCK_END.sub(" ", rich_text)))
    if annotation.type[0] != pymupdf.PDF_ANNOT_STAMP:
        return text
    wording = "".join(glyph.text for line in read_lines(annotation) for glyph in line.glyphs)
    known = letters_and_digits(wording + annotation.info["name"]).lower()
    return "" if letters_and_digits(text).lower() in known else text


class Annotated(NamedTuple):
    body: list[Word]
    notes: list[Marginalia]
    entries: list[Box]  # of the text boxes that fill in a form, and stay in the body


def set_notes_aside(words: list[Word], page: pymupdf.Page, drawings: list[Drawing]) -> Annotated:
    """MuPDF gives a text box or a stamp as if it were the page's text. Only a form's entry stays there."""
    frames: dict[tuple[str, int, int], Box] = {}  # of the annotation that draws each glyph
    for annotation in annotations_of(page, _WRITTEN):
        for line in read_lines(annotation):
            frames |= dict.fromkeys(map(_place, line.glyphs), Box(*annotation.rect))
    if not frames:
        return Annotated(words, [], [])
    printed = []
    written: dict[Box, list[Word]] = {}
    for word in words:
        if frame := frames.get(_place(word.glyphs[0])):
            written.setdefault(frame, []).append(word)
        else:
            printed.append(word)
    if not printed:
        return Annotated(words, [], [])
    entries = [frame for frame, own in written.items() if _fills_blank(own, frame, printed, drawings)]
    notes = [own for frame, own in written.items() if frame not in entries]
    taken = {word for note in notes for word in note}
    body = [word for word in words if word not in taken]
    return Annotated(
        body, [(Kind.FOOTNOTE, note) for note in notes], [box_of(written[frame]) for frame in entries]
    )


def _place(glyph: Glyph) -> tuple[str, int, int]:
    return glyph.text, round(glyph.box.x0), round(glyph.baseline)


def _fills_blank(entry: list[Word], frame: Box, printed: list[Word], drawings: list[Drawing]) -> bool:
    """Whether it covers hardly a letter, and stands on a line, in a box or after a colon."""
    box = box_of(entry)
    reach = box.grown(entry[0].size / 2)
    near = [word for word in printed if word.box.touches(reach)]
    letters = [glyph for word in near for glyph in word.glyphs if glyph.text.isalnum()]
    if (
        sum(glyph.box.width for glyph in letters if box.contains_centre(glyph.box))
        > MAX_COVERED_SHARE * box.width
    ):
        return False
    if any(blank in word.text for word in near for blank in _PLACES_TO_FILL):
        return True
    if any(drawing.box.touches(reach) and _is_place_for(box, drawing, frame) for drawing in drawings):
        return True
    left = box._replace(x0=box.x0 - MAX_LABEL_DISTANCE, x1=box.x0)
    before = [word for word in printed if left.contains_centre(word.box)]
    return bool(before) and max(before, key=lambda word: word.box.x1).text.endswith((":", "："))


def _is_place_for(entry: Box, drawing: Drawing, frame: Box) -> bool:
    """Whether it is a line under the entry or a box around it, and not the annotation's own border."""
    box = drawing.box
    is_own = box.clipped(frame.grown(MAX_RULING_THICKNESS)) == box
    if box.height <= MAX_RULING_THICKNESS:
        return box.y1 > entry.centre[1] and box.x0 < entry.x1 and entry.x0 < box.x1
    lines = (segment for segment in drawing.segments if segment.shape is Shape.LINE)
    is_pointer = any(line.is_slanted_or_curved(MAX_RULING_THICKNESS) for line in lines)
    return drawing.is_stroked and not is_own and not is_pointer and box.contains_centre(entry)
