"""From a region's words to its lines, and from lines to running text."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from ...layout.geometry import Box
from ...layout.text.glyphs import Glyph, Style, count_styled
from ...layout.text.line_ends import deliberate_ends
from ...layout.text.lines import is_right_to_left, lines_of
from ...layout.text.words import SPACE_WIDTH, Word, box_of
from ...layout.text.writing_systems import UNSPACED, has_right_to_left
from ..document.schema import Span
from ..document.spans import LINE_END, SOFT_HYPHEN, continued, merged
from . import bidi
from .math.failed_runs import FailedRun
from .math.latex import has_styled, is_styled
from .math.parser import parse_formula
from .math.runs import math_runs
from .math.tokens import is_mathematical
from .scripts import Baseline, without_false_scripts

MAX_TOUCHING_GAP = 0.1  # in type sizes: pieces this close are one word
MAX_UNSPACED_GAP = 0.5  # in type sizes: between Chinese characters, this much is only justification
MIN_CODE_SHARE = 0.9  # of a listing's characters, monospaced

_BREAKING_OPERATORS = frozenset("=<>≤≥≠≈≡∈⊂⊆→+−×")


def monospaced_share(words: list[Word]) -> float:
    glyphs = [glyph for word in words for glyph in word.glyphs]
    return count_styled(glyphs, Style.CODE) / max(1, len(glyphs))


def running_text(
    words: list[Word], keep_line_ends: bool = False, failed: list[FailedRun] | None = None
) -> list[Span]:
    """With `keep_line_ends`, a line that its author ended ends in a line feed.

    The formulas that fail their check are added to `failed`.
    """
    if not words:
        return []
    right_to_left = is_right_to_left(words)
    lines = lines_of(words)
    fresh = deliberate_ends(lines) if keep_line_ends else set()
    starts = sorted(index for index in fresh if not _ends_inside_formula(lines[index - 1]))
    spans: list[Span] = []
    for start, stop in pairwise([0, *starts, len(lines)]):
        spans += [LINE_END, *_wrapped_spans(lines[start:stop], right_to_left, failed)]
    return merged(spans[1:])


def line_glyphs(line: list[Word]) -> list[Glyph]:
    """A line's glyphs, with spaces between its words."""
    glyphs = list(line[0].glyphs)
    for before, word in pairwise(line):
        if not _touch(before, word):
            glyphs.append(_space(glyphs[-1], word.glyphs[0]))
        glyphs += word.glyphs
    return glyphs


def _ends_inside_formula(line: list[Word]) -> bool:
    """With one of a formula's operators. A long formula leaves room at the end of a ragged line."""
    last = line[-1].glyphs[-1]
    is_in_formula = any(is_mathematical(glyph) for word in line[-2:] for glyph in word.glyphs)
    return is_in_formula and last.text in _BREAKING_OPERATORS


def _wrapped_spans(
    lines: list[list[Word]], right_to_left: bool, failed: list[FailedRun] | None
) -> list[Span]:
    """Of lines that run on, one into the next."""
    spans: list[Span] = []
    for is_plain, group in groupby(lines, key=lambda line: _runs_left_to_right(line, right_to_left)):
        if is_plain:
            pieces = _with_formulas([without_false_scripts(line_glyphs(line)) for line in group], failed)
        else:
            pieces = [_without_formulas(line, right_to_left) for line in group]
        for piece in pieces:
            spans = continued(spans, merged(piece)) if spans else merged(piece)
    return spans


def _runs_left_to_right(line: list[Word], right_to_left: bool) -> bool:
    text = "".join([word.text for word in line])
    return line[0].is_horizontal and not (right_to_left or has_right_to_left(text))


def _without_formulas(line: list[Word], right_to_left: bool) -> list[Span]:
    if not line[0].is_horizontal:
        return list(_styled(line_glyphs(line), None))
    glyphs = without_false_scripts(bidi.as_read(_spaced_clusters(line), right_to_left))
    return list(_styled(glyphs, Baseline.of(glyphs)))


def _with_formulas(lines: list[list[Glyph]], failed: list[FailedRun] | None) -> list[list[Span]]:
    """The spans of each line. Lines that share a formula come as one."""
    baselines = [Baseline.of(line) for line in lines]
    spans: list[list[Span]] = [[] for _ in lines]
    owners = list(range(len(lines)))  # the line among whose spans each line's own go
    done = [0] * len(lines)
    for parts in math_runs(lines, baselines):
        line, first = parts[0]
        spans[owners[line]] += _styled(lines[line][done[line] : first.start], baselines[line])
        spans[owners[line]].append(
            _formula_span([lines[at][run.start : run.stop] for at, run in parts], failed)
        )
        for at, run in parts:
            owners[at] = owners[line]
            done[at] = _after_padding(lines[at], run.stop)
    for line, glyphs in enumerate(lines):
        spans[owners[line]] += _styled(glyphs[done[line] :], baselines[line])
    return spans


def _after_padding(line: list[Glyph], at: int) -> int:
    """The room beside a fraction or a tall bracket is no space before the sentence's punctuation."""
    return at + 1 if "".join(glyph.text for glyph in line[at : at + 2]) in (" .", " ,", " )") else at


def _formula_span(parts: list[list[Glyph]], failed: list[FailedRun] | None) -> Span:
    formulas = [parse_formula(part) for part in parts]
    span = Span(text=" ".join(formula.latex for formula in formulas), styles=(Style.MATH,))
    if failed is not None:
        failed += (FailedRun(formula, span) for formula in formulas if not formula.passed)
    return span


def _styled(glyphs: list[Glyph], baseline: Baseline | None) -> Iterator[Span]:
    def style(glyph: Glyph) -> tuple[tuple[Style, ...], str | None]:
        if baseline and not glyph.is_space and (script := baseline.script(glyph)):
            return (script,), glyph.link  # a script's weight and slant would be only noise
        if not glyph.styles and is_styled(glyph.text):
            return (Style.ITALIC,), glyph.link
        return glyph.styles, glyph.link

    # Only at a line's end does a soft hyphen show.
    shown = [glyph for glyph in glyphs[:-1] if glyph.text != SOFT_HYPHEN] + glyphs[-1:]
    if (baseline and baseline.has_small(shown)) or has_styled(_text_of(shown)):
        for (styles, link), run in groupby(shown, key=style):
            yield Span(text="".join(map(_plain_text, run)), styles=styles, link=link)
    else:
        for (styles, link), run in groupby(shown, key=attrgetter("styles", "link")):
            yield Span(text=_text_of(run), styles=styles, link=link)


def _text_of(glyphs: Iterable[Glyph]) -> str:
    return "".join([glyph.text for glyph in glyphs])


def _plain_text(glyph: Glyph) -> str:
    """Outside a formula, a mathematical letter becomes the ordinary one."""
    return unicodedata.normalize("NFKC", glyph.text) if is_styled(glyph.text) else glyph.text


def _spaced_clusters(line: list[Word]) -> list[bidi.Cluster]:
    """Left to right, with one space at each gap. Producers draw right-to-left lines in any order."""
    spaces = [word.space for word in line if word.space and word.space.box.width]
    spaced: list[bidi.Cluster] = []
    for cluster in bidi.as_printed([glyph for word in line for glyph in word.glyphs] + spaces):
        left = spaced[-1][0] if spaced else None
        right = cluster[0]
        if left is None or left.is_space:
            if right.is_space:
                continue
        elif not right.is_space and right.box.x0 - left.box.x1 > SPACE_WIDTH * left.size:
            spaced.append([_space(left, right)])
        spaced.append(cluster)
    return spaced[:-1] if spaced[-1][0].is_space else spaced


def _space(before: Glyph, after: Glyph) -> Glyph:
    _, top, start, bottom = before.box
    return Glyph(" ", Box(start, top, after.box.x0, bottom), before.size, before.baseline)


def _touch(before: Word, word: Word) -> bool:
    """Whether two neighbouring words are written without a space between them."""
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
    is_han = all(character.isalpha() and UNSPACED.match(character) for character in around)
    return bool(word.space) and is_han and min(len(before.text), len(word.text)) > 1


def preformatted_text(words: list[Word]) -> str:
    """Monospaced text, with the spaces and blank lines that its positions imply."""
    left = box_of(words).x0
    pitch = max(1.0, median(word.box.width / len(word.text) for word in words))
    lines = lines_of(words)
    steps = [box_of(lower).y1 - box_of(upper).y1 for upper, lower in pairwise(lines)]
    leading = max(1.0, words[0].size, min(steps, default=0))
    text = ""
    for line, step in zip(lines, [0.0, *steps], strict=True):
        row = line[0].text.rjust(round((line[0].box.x0 - left) / pitch) + len(line[0].text))
        for before, word in pairwise(line):
            column = max(round((word.box.x0 - left) / pitch), len(row) + 1)
            row = (row if _touch(before, word) else row.ljust(column)) + word.text
        breaks = max(1 if text else 0, round(step / leading))
        text += "\n" * breaks + row
    return text
