"""A text layer as runs: stretches of one line that no wide gap interrupts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..geometry import Box
from . import patterns
from .glyphs import Alphabet, Style, count_styled
from .words import Word, box_of

MIN_PROSE_LENGTH = 14.0  # in type sizes
MIN_PROSE_LETTER_SHARE = 0.6
MAX_RUN_GAP = 0.9  # in type sizes; a wider gap separates two cells
MAX_JUSTIFIED_GAP = 1.6  # likewise, between words in lower case
MIN_BOLD_SHARE = 0.8  # of a run's glyphs
MIN_MATHEMATICAL_SHARE = 0.2  # likewise
MAX_FORMULA_WORDS = 1


class Run(NamedTuple):
    box: Box
    text: str
    size: float
    font: str = ""
    is_bold: bool = False
    is_mathematical: bool = False  # much of it is signs, or is set in a mathematical font

    @property
    def is_prose(self) -> bool:
        is_long = self.box.width >= MIN_PROSE_LENGTH * self.size
        return is_long and sum(map(str.isalpha, self.text)) >= MIN_PROSE_LETTER_SHARE * len(self.text)

    @property
    def is_label(self) -> bool:
        """A bullet, or a list item's number."""
        return bool(patterns.LIST_LABEL.fullmatch(self.text))

    def joined(self, right: "Run") -> "Run":
        main = max(self, right, key=lambda run: len(run.text))
        return main._replace(box=Box.around([self.box, right.box]), text=f"{self.text} {right.text}")


class SizedFont(NamedTuple):
    size: float
    font: str


def usual_font(runs: Iterable[Run]) -> SizedFont:
    """The font and size in which the most characters are set."""
    characters = Counter[SizedFont]()
    for run in runs:
        characters[SizedFont(round(run.size, 1), run.font)] += len(run.text)
    return max(characters, key=characters.__getitem__, default=SizedFont(0, ""))


def runs_of(words: list[Word]) -> Iterator[Run]:
    run: list[Word] = []
    for word in [word for word in words if not word.angle]:
        if run and not _runs_on(run[-1], word):
            yield _as_run(run)
            run = []
        run.append(word)
    if run:
        yield _as_run(run)


def _runs_on(before: Word, word: Word) -> bool:
    size = before.size if before.size > word.size else word.size
    gap = word.box.x0 - before.box.x1
    if gap <= -size or abs(word.box.y1 - before.box.y1) >= size / 2:
        return False
    if gap <= MAX_RUN_GAP * size:
        return True
    is_justified = before.line == word.line and before.text.islower() and word.text.islower()
    return is_justified and gap <= MAX_JUSTIFIED_GAP * size


def _as_run(words: list[Word]) -> Run:
    text = " ".join([word.text for word in words])
    glyphs = [glyph for word in words for glyph in word.glyphs]
    size = sorted([word.size for word in words])[len(words) // 2]
    fonts = [glyph.font for glyph in glyphs]
    font = fonts[0] if 2 * fonts.count(fonts[0]) >= len(fonts) else Counter(fonts).most_common(1)[0][0]
    is_bold = count_styled(glyphs, Style.BOLD) >= MIN_BOLD_SHARE * len(glyphs)
    return Run(box_of(words), text, size, font, is_bold, _is_mathematical(text, words))


def _is_mathematical(text: str, words: list[Word]) -> bool:
    is_equation = "=" in text[1:-1] and not text.isascii()
    if not (is_equation or any(word.has_math_font for word in words)):
        return False
    glyphs = [glyph for word in words for glyph in word.glyphs]
    if len(glyphs) < 2 or len(patterns.PLAIN_WORD.findall(text)) > MAX_FORMULA_WORDS:
        return False
    special = sum(glyph.alphabet is not Alphabet.TEXT for glyph in glyphs)
    return is_equation or special >= MIN_MATHEMATICAL_SHARE * len(glyphs)
