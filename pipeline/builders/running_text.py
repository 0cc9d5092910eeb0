"""From a region's words to its lines, and from lines to running text."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from ...layout.text.glyphs import Glyph, Style
from ...layout.text.lines import is_right_to_left, lines_of
from ...layout.text.words import SPACE_WIDTH, Word, box_of
from ...layout.text.writing_systems import UNSPACED, has_right_to_left
from ..document.schema import Span
from ..document.spans import SOFT_HYPHEN, continued, merged
from . import bidi
from .math.latex import is_styled, latex_of
from .math.runs import math_runs
from .scripts import Baseline, without_false_scripts

MAX_TOUCHING_GAP = 0.1  # in type sizes: pieces this close are one word
MAX_UNSPACED_GAP = 0.5  # in type sizes: between Chinese characters, this much is only justification
MIN_CODE_SHARE = 0.9  # of a listing's characters, monospaced


def monospaced_share(words: list[Word]) -> float:
    letters = [letter for word in words for letter in word.glyphs]
    return sum(Style.CODE in letter.styles for letter in letters) / max(1, len(letters))


def running_text(words: list[Word]) -> list[Span]:
    spans: list[Span] = []
    backwards = is_right_to_left(words)
    for line in lines_of(words):
        spans = continued(spans, _line_spans(line, backwards))
    return spans


def line_glyphs(line: list[Word]) -> list[Glyph]:
    """With spaces between its words."""
    letters = list(line[0].glyphs)
    for before, word in pairwise(line):
        letters += (
            word.glyphs if _touch(before, word) else [_space(letters[-1], word.glyphs[0]), *word.glyphs]
        )
    return letters


def _line_spans(line: list[Word], backwards: bool) -> list[Span]:
    if not line[0].is_horizontal:
        return merged(_styled(line_glyphs(line), None))
    if backwards or any(has_right_to_left(word.text) for word in line):
        letters = without_false_scripts(bidi.as_read(_spaced_glyphs(line), backwards))
        return merged(_styled(letters, Baseline.of(letters)))
    letters = without_false_scripts(line_glyphs(line))
    level, spans, done = Baseline.of(letters), list[Span](), 0
    for run in math_runs(letters, level):
        spans += _styled(letters[done : run.start], level)
        spans.append(Span(text=latex_of(letters[run.start : run.stop], level), styles=(Style.MATH,)))
        done = run.stop
    return merged([*spans, *_styled(letters[done:], level)])


def _styled(letters: list[Glyph], level: Baseline | None) -> Iterator[Span]:
    def look(letter: Glyph) -> tuple[tuple[Style, ...], str | None]:
        if level and not letter.is_space and (script := level.script(letter)):
            return (script,), letter.link  # a script's weight and slant would be only noise
        return letter.styles or ((Style.ITALIC,) if is_styled(letter.text) else ()), letter.link

    # Only at a line's end does a soft hyphen show.
    shown = [letter for letter in letters[:-1] if letter.text != SOFT_HYPHEN] + letters[-1:]
    for (styles, link), run in groupby(shown, key=look):
        text = "".join(unicodedata.normalize("NFKC", c.text) if is_styled(c.text) else c.text for c in run)
        yield Span(text=text, styles=styles, link=link)


def _spaced_glyphs(line: list[Word]) -> list[list[Glyph]]:
    """Left to right. Producers draw such lines in any order, so only places can be relied on."""
    spaces = [word.space for word in line if word.space and word.space.box.width]
    glyphs = bidi.as_printed([letter for word in line for letter in word.glyphs] + spaces)
    spaced: list[list[Glyph]] = []
    for glyph in glyphs:
        left, right = spaced[-1][0] if spaced else None, glyph[0]
        if (
            left
            and not left.is_space
            and not right.is_space
            and right.box.x0 - left.box.x1 > SPACE_WIDTH * left.size
        ):
            spaced.append([_space(left, right)])
        if not right.is_space or (left and not left.is_space):
            spaced.append(glyph)
    return spaced[:-1] if spaced[-1][0].is_space else spaced


def _space(before: Glyph, after: Glyph) -> Glyph:
    return Glyph(" ", before.box._replace(x0=before.box.x1, x1=after.box.x0), before.size, before.baseline)


def _touch(before: Word, word: Word) -> bool:
    if before.label or word.label or not word.is_horizontal:
        return False
    gap = (word.box.x0 - before.box.x1) / max(word.size, before.size, 1)
    if UNSPACED.match(before.text[-1]) and UNSPACED.match(word.text):
        return gap < MAX_UNSPACED_GAP and not _is_spaced_on_purpose(before, word)
    is_stacked = before.line != word.line and word.size < before.size  # a subscript under a superscript
    return (abs(gap) < MAX_TOUCHING_GAP and not word.space) or (is_stacked and gap < 0)


def _is_spaced_on_purpose(before: Word, word: Word) -> bool:
    """As in "第一章 总则". Justification would part all the characters, or only those at a stop."""
    around = before.text[-2:] + word.text[:2]
    is_han = all(letter.isalpha() and UNSPACED.match(letter) for letter in around)
    return bool(word.space) and is_han and min(len(before.text), len(word.text)) > 1


def preformatted_text(words: list[Word]) -> str:
    """Monospaced text, with the spaces and blank lines that its positions imply."""
    left, pitch = box_of(words).x0, max(1.0, median(word.box.width / len(word.text) for word in words))
    lines = lines_of(words)
    steps = [box_of(lower).y1 - box_of(upper).y1 for upper, lower in pairwise(lines)]
    leading = max(1.0, words[0].size, min(steps, default=0))
    text = ""
    for line, step in zip(lines, [0.0, *steps], strict=True):
        row = line[0].text.rjust(round((line[0].box.x0 - left) / pitch) + len(line[0].text))
        for before, word in pairwise(line):
            column = max(round((word.box.x0 - left) / pitch), len(row) + 1)
            row = (row if _touch(before, word) else row.ljust(column)) + word.text
        text += "\n" * max(bool(text), round(step / leading)) + row
    return text
