"""The text layer, as styled words with their places."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pymupdf

from ...layout.geometry import Box
from ..schema import Span, Style, plain_text

# Without the default flags, ligatures come apart and a glyph with no meaning comes as U+FFFD.
TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
SCRIPT_SIZE = 0.85  # of the line's type size, at most
SCRIPT_SHIFT = 0.1  # of the line's type size off its baseline, at least
# A font's own box can be three times as tall as its letters, so words take theirs from the type size.
ASCENT, DESCENT = 0.75, 0.2
SPACE_WIDTH = 0.15  # of the type size, at least

_ZERO_WIDTH = ("\u200b", "\ufeff")
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_MONOSPACED_FONT = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")


@dataclass(frozen=True)
class Word:
    spans: list[Span]
    box: Box
    size: float
    paragraph: int  # MuPDF's own grouping
    line: int
    is_horizontal: bool
    is_invisible: bool

    @cached_property
    def text(self) -> str:
        return plain_text(self.spans)


class _Letter(NamedTuple):
    text: str
    box: Box
    styles: tuple[Style, ...]
    size: float
    is_invisible: bool


def read_words(sheet: pymupdf.Page) -> list[Word]:
    blocks = sheet.get_text("rawdict", flags=TEXT_FLAGS)["blocks"]
    lines = [(paragraph, line) for paragraph, block in enumerate(blocks) for line in block.get("lines", [])]
    words: list[Word] = []
    for number, (paragraph, line) in enumerate(lines):
        is_horizontal = line["dir"][0] > 0.99
        runs = _runs(_with_accents_placed(list(_letters(line, is_horizontal))))
        words += (_word(letters, paragraph, number, is_horizontal) for letters in runs)
    return words


def _runs(letters: list[_Letter]) -> list[list[_Letter]]:
    """Split at spaces, and at the gaps after a mathematical sign, where MuPDF puts none."""
    runs: list[list[_Letter]] = [[]]
    for letter in letters:
        last = runs[-1][-1] if runs[-1] else None
        follows_sign = last and unicodedata.category(last.text[0]) == "Sm"
        if letter.text.isspace() or (
            last and follows_sign and letter.box.x0 - last.box.x1 > SPACE_WIDTH * last.size
        ):
            runs.append([])
        if not letter.text.isspace() and letter.text not in _ZERO_WIDTH:
            runs[-1].append(letter)
    return [run for run in runs if run]


def _with_accents_placed(letters: list[_Letter]) -> list[_Letter]:
    """TeX sets an accent as a glyph of its own, and then the letter under it."""
    placed: list[_Letter] = []
    for letter in letters:
        accent = placed[-1] if placed and placed[-1].text in _ACCENTS else None
        if accent and letter.text.isalpha() and letter.box.x0 < accent.box.centre[0]:
            accented = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
            placed[-1] = letter._replace(text=unicodedata.normalize("NFC", accented))
        else:
            placed.append(letter)
    return placed


def _word(letters: list[_Letter], paragraph: int, line: int, is_horizontal: bool) -> Word:
    spans = [
        Span(text=_normalised("".join(letter.text for letter in run)), styles=styles)
        for styles, run in groupby(letters, key=lambda letter: letter.styles)
    ]
    box, size = Box.around(letter.box for letter in letters), max(letter.size for letter in letters)
    return Word(
        spans, box, size, paragraph, line, is_horizontal, all(letter.is_invisible for letter in letters)
    )


def encodable(text: str) -> str:
    """A broken font map or string can yield half a surrogate pair."""
    return text.encode(errors="replace").decode()


def _normalised(text: str) -> str:
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), encodable(text))


def _letters(line: dict[str, Any], is_horizontal: bool) -> Iterator[_Letter]:
    main: dict[str, Any] = max(
        line["spans"], key=lambda span: span["size"] ** 2 * len(span["chars"]), default={}
    )
    for span in line["spans"]:
        size, baseline = span["size"], span["origin"][1]
        styles = tuple(_styles(span, main if is_horizontal else span))
        for char in span["chars"]:
            x0, y0, x1, y1 = char["bbox"]
            if is_horizontal:
                y0, y1 = baseline - ASCENT * size, baseline + DESCENT * size
            yield _Letter(char["c"], Box(x0, y0, x1, y1), styles, size, span["alpha"] == 0)


def _styles(span: dict[str, Any], main: dict[str, Any]) -> Iterator[Style]:
    rise = main["origin"][1] - span["origin"][1]
    if span["size"] <= SCRIPT_SIZE * main["size"] and abs(rise) >= SCRIPT_SHIFT * main["size"]:
        yield Style.SUPERSCRIPT if rise > 0 else Style.SUBSCRIPT
        return  # a script's weight and slant would be only noise
    if span["flags"] & pymupdf.TEXT_FONT_BOLD or _BOLD_FONT.search(span["font"]):
        yield Style.BOLD
    if span["flags"] & pymupdf.TEXT_FONT_ITALIC:
        yield Style.ITALIC
    # By name, since the monospace flag is also set on Chinese text faces.
    if _MONOSPACED_FONT.search(span["font"]):
        yield Style.CODE
