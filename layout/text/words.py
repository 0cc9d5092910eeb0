"""The text layer, as words with their places."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import pymupdf

from ...pipeline.document.schema import Span
from ...pipeline.readers.pdf.glyphs import Glyph, Line, read_lines
from ...pipeline.readers.pdf.marks import apply_marks
from ...pipeline.readers.pdf.operations import Operation
from ..detectors.figures import Path
from ..geometry import Box

SPACE_WIDTH = 0.15  # of the type size, at least


@dataclass(frozen=True, eq=False)
class Word:
    glyphs: list[Glyph]
    paragraph: int  # MuPDF's own grouping
    line: int
    angle: int = 0  # degrees counter-clockwise
    space: Glyph | None = None  # that comes before it in its line
    label: "Word | None" = None  # of a form field's value: the word that it belongs beside

    @cached_property
    def text(self) -> str:
        return "".join(letter.text for letter in self.glyphs)

    @cached_property
    def box(self) -> Box:
        return Box.around(letter.box for letter in self.glyphs)

    @cached_property
    def size(self) -> float:
        return max(letter.size for letter in self.glyphs)

    @cached_property
    def spans(self) -> list[Span]:
        """With the styles of its fonts. What is a script or mathematics shows only in a whole line."""
        runs = groupby(self.glyphs, key=lambda letter: letter.styles)
        return [Span(text="".join(letter.text for letter in run), styles=styles) for styles, run in runs]

    @property
    def is_horizontal(self) -> bool:
        return not self.angle


def read_words(sheet: pymupdf.Page, paths: list[Path], operations: list[Operation]) -> list[Word]:
    """In the order in which they are drawn, the hidden ones too."""
    lines = read_lines(sheet)
    apply_marks(lines, sheet, paths, operations)
    return [word for number, line in enumerate(lines) for word in _words(line, number)]


def _words(line: Line, number: int) -> list[Word]:
    words: list[Word] = []
    for last, letter in zip([None, *line.glyphs], line.glyphs, strict=False):
        if letter.is_space:
            continue
        if not last or last.is_space or _stand_apart(last, letter):
            words.append(
                Word([], line.paragraph, number, line.angle, last if last and last.is_space else None)
            )
        words[-1].glyphs.append(letter)
    return words


def _stand_apart(last: Glyph, letter: Glyph) -> bool:
    """MuPDF puts no space after a mathematical sign. And a word is either shown or hidden as a whole."""
    if (last.colour, last.opacity) != (letter.colour, letter.opacity):
        return True
    return (
        letter.box.x0 - last.box.x1 > SPACE_WIDTH * last.size and unicodedata.category(last.text[0]) == "Sm"
    )
