"""Reading from the pixels those glyphs whose font gives them no meaning, or perhaps a wrong one."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import LCSseq

from ....layout.pixels.raster import Raster
from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph, Line
from ....layout.text.lines import reader_lines
from ....layout.text.page_text import PageText
from ....layout.text.words import Word, box_of, words_of
from ....vlm_engine.runtime import profiling
from ...text.scripts import is_written_in
from ...text.symbols import is_meaningless
from ..layer_quality import has_unknown_sign
from .interface import Repair
from .legibility import is_legible
from .lines import read_line
from .measure import measure
from .network import Pixels
from .recogniser import LineRecogniser

MARGIN = 0.2  # in type sizes, around a line's box
MIN_LINE_CONFIDENCE = 0.9  # under it, the line may be in a script that the recogniser lacks
MIN_GLYPH_CONFIDENCE = 0.95  # for one or two unknown glyphs, which may be signs that only look like letters
MAX_LONE_GLYPHS = 2
MIN_FONT_AGREEMENT = 0.9  # of a suspect font's glyphs, for its map to be right


class _Reread(NamedTuple):
    words: list[Word]
    glyphs: list[Glyph]  # the OCR's, with its spaces


@profiling.stage("pages: OCR recognition")
def repaired(text: PageText, suspect_fonts: set[str], raster: Raster, recogniser: LineRecogniser) -> Repair:
    image = np.asarray(raster.image)
    grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
    lines = reader_lines(text.words)
    rereads = {
        index: _Reread(words, glyphs)
        for index, words in enumerate(lines)
        if any(_is_doubted(word, suspect_fonts) for word in words)
        if (glyphs := _read(words, image, grey, raster.pixels_per_point, recogniser))
    }
    recogniser.release_buffers()
    wrong_fonts = suspect_fonts - _confirmed_fonts(list(rereads.values()))
    for index, reread in rereads.items():
        lines[index] = _mended(reread, wrong_fonts)
    return Repair(replace(text, words=[word for line in lines for word in line]), wrong_fonts)


def _is_doubted(word: Word, suspect_fonts: set[str]) -> bool:
    is_ornament = len(word.glyphs) == 1 and word.glyphs[0].font not in suspect_fonts
    is_ornament = is_ornament and not has_unknown_sign(word)
    return (
        word.is_horizontal and not is_ornament and any(_is_bad(glyph, suspect_fonts) for glyph in word.glyphs)
    )


def _is_bad(glyph: Glyph, wrong_fonts: set[str]) -> bool:
    return glyph.alphabet is Alphabet.TEXT and (glyph.font in wrong_fonts or is_meaningless(glyph.text[0]))


def _read(
    words: list[Word], image: Pixels, grey: Pixels, scale: float, recogniser: LineRecogniser
) -> list[Glyph]:
    """Nothing if the line is not read surely. The OCR never overrules a layer in a script that it lacks."""
    if not is_written_in("".join(word.text for word in words), recogniser.scripts):
        return []
    box = box_of(words).grown(MARGIN * words[0].size)
    x0, y0, x1, y1 = box.scaled(scale)
    line = read_line(image, np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], np.float32), recogniser.read)
    measures = measure(grey, line)
    if line.reading.confidence < MIN_LINE_CONFIDENCE or not is_legible(line, measures, recogniser):
        return []
    own = [glyph for word in words for glyph in word.glyphs]
    glyphs = []
    for text, start, stop, confidence in measures.characters:
        left = box.x0 + start * box.width
        right = box.x0 + stop * box.width
        nearest = min(own, key=lambda glyph: abs(glyph.box.x0 - left))
        place = nearest.box._replace(x0=left, x1=right)
        glyphs.append(replace(nearest, text=text, box=place, font="", confidence=confidence))
    return glyphs


def _confirmed_fonts(rereads: list[_Reread]) -> set[str]:
    """A font's digits must agree as well as its letters, since a map can be wrong in them alone."""
    seen: Counter[tuple[str, bool]] = Counter()
    agreed: Counter[tuple[str, bool]] = Counter()
    for words, read in rereads:
        own = [glyph for word in words for glyph in word.glyphs]
        seen.update(kinds := [(glyph.font, glyph.text.isdigit()) for glyph in own])
        for match in LCSseq.opcodes([g.text for g in own], [g.text for g in read]).as_matching_blocks():
            agreed.update(kinds[match.a : match.a + match.size])
    belied = {kind[0] for kind, count in seen.items() if agreed[kind] < MIN_FONT_AGREEMENT * count}
    return {font for font, _ in seen} - belied


def _mended(reread: _Reread, wrong_fonts: set[str]) -> list[Word]:
    """Between the sound glyphs that both readings share, a run of bad ones gives way to the OCR's."""
    words, read = reread
    own = [glyph for word in words for glyph in (word.space, *word.glyphs) if glyph]
    is_bad = [_is_bad(glyph, wrong_fonts) and not glyph.is_space for glyph in own]
    sound = [index for index, glyph in enumerate(own) if not is_bad[index] and not glyph.is_space]
    matches = LCSseq.opcodes([own[index].text for index in sound], [glyph.text for glyph in read])
    anchors = [
        (sound[m.a + step], m.b + step) for m in matches.as_matching_blocks() for step in range(m.size)
    ]
    mended: list[Glyph] = []
    i = j = 0
    for next_i, next_j in [*anchors, (len(own), len(read))]:
        bad = sum(is_bad[i:next_i])
        is_all_bad = 0 < bad == sum(not glyph.is_space for glyph in own[i:next_i])
        can_replace = is_all_bad and _is_sure(read[j:next_j], bad)
        if can_replace and bad == 1 and _is_lone_sign(own[i:next_i], own):
            can_replace = not any(glyph.text.isascii() and glyph.text.isalnum() for glyph in read[j:next_j])
        mended += (read[j:next_j] if can_replace else own[i:next_i]) + own[next_i : next_i + 1]
        i = next_i + 1
        j = next_j + 1
    if mended == own:
        return words
    first = words[0]
    return [replace(word, line=first.line) for word in words_of([Line(mended, first.paragraph, angle=0)])]


def _is_lone_sign(gap: list[Glyph], line: list[Glyph]) -> bool:
    """Whether its font has no known glyph in the line. A Latin letter is then only a lookalike: u for μ."""
    fonts = {glyph.font for glyph in gap if not glyph.is_space}
    return all(glyph.text == UNKNOWN for glyph in line if glyph.font in fonts and not glyph.is_space)


def _is_sure(glyphs: list[Glyph], replaced: int) -> bool:
    scores = [glyph.confidence or 0 for glyph in glyphs if not glyph.is_space]
    return bool(scores) and (replaced > MAX_LONE_GLYPHS or min(scores) >= MIN_GLYPH_CONFIDENCE)
