"""Ruby: the small letters beside Chinese characters that tell how to pronounce them."""

import re
from dataclasses import replace

from ..box_index import BoxIndex
from ..geometry import Box
from .glyphs import Glyph
from .lines import reader_lines
from .words import Word

MAX_RUBY_SIZE = 0.66  # of the size of its base
MIN_RUBY_SIZE = 0.25
# In sizes of the base, from its box to that of the ruby.
MAX_DISTANCE = 0.45
MAX_OVERLAP = 0.3
MAX_OVERHANG = 0.8  # past the ends of the base
MAX_SPREAD = 1.3  # between a base and the next character
MIN_COVERED_SHARE = 0.75  # of the small text's glyphs, that stand by a base

_HAN = re.compile("[\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff]")
_KANA = "\u3041-\u30ff"
_BOPOMOFO = re.compile("[\u3105-\u312f\u02c7\u02c9-\u02cb\u02d9]")
_TONES = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_READING = re.compile(f"(?:[{_KANA}﹅•●]|{_BOPOMOFO.pattern})+")  # or marks for emphasis
_PINYIN = re.compile(f"[A-Za-zɑɡü{_TONES}]+")


def set_ruby_aside(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words without their ruby, and the ruby."""
    small = _readings(words)
    bases = [glyph for word in words for glyph in word.glyphs if _HAN.match(glyph.text)] if small else []
    largest = max((base.size for base in bases), default=0)
    # A small bullet or ending shares its line with larger text.
    sizes = {line[0].line: max(word.size for word in line) for line in reader_lines(words)} if bases else {}
    small = [
        word
        for word in small
        if word.size <= MAX_RUBY_SIZE * largest
        and (word.size >= MAX_RUBY_SIZE * sizes[word.line] or _BOPOMOFO.match(word.text))
    ]
    if not small:
        return words, []
    index = BoxIndex(bases, lambda glyph: glyph.box)
    ruby = {word: found for word in small if (found := _bases_of(word, index))}
    return _closed_up([word for word in words if word not in ruby], ruby), list(ruby)


def _readings(words: list[Word]) -> list[Word]:
    """Small Latin words are pinyin only if many have tones. Otherwise they translate a label."""
    if not any(_HAN.search(word.text) for word in words):
        return []
    latin = [word for word in words if _PINYIN.fullmatch(word.text)]
    toned_sizes = {round(word.size) for word in latin if not word.text.isascii()}
    pinyin = [word for word in latin if round(word.size) in toned_sizes]
    has_tones = 2 * sum(not word.text.isascii() for word in pinyin) >= len(pinyin)
    return [word for word in words if _READING.fullmatch(word.text)] + (pinyin if has_tones else [])


def _bases_of(word: Word, index: BoxIndex[Glyph]) -> list[Glyph]:
    """The characters that the word stands over, or to the right of in a vertical line."""
    reach = word.size / MIN_RUBY_SIZE * MAX_OVERHANG
    near = index.meeting(word.box.grown(reach))
    covering = [_bases_by(glyph, near, word) for glyph in word.glyphs]
    if sum(map(bool, covering)) < MIN_COVERED_SHARE * len(covering):
        return []
    return [base for bases in covering for base in bases]


def _bases_by(glyph: Glyph, near: list[Glyph], word: Word) -> list[Glyph]:
    larger = [base for base in near if MIN_RUBY_SIZE * base.size <= glyph.size <= MAX_RUBY_SIZE * base.size]
    # Bopomofo stands at the right in horizontal text too. Small kana there is the ending of a headline.
    may_be_beside = not word.is_horizontal or bool(_BOPOMOFO.match(glyph.text))
    beside = [base for base in larger if may_be_beside and _is_right_of(glyph, base)]
    return beside or [base for base in larger if word.is_horizontal and _is_over(glyph, base)]


def _is_over(glyph: Glyph, base: Glyph) -> bool:
    span = base.box.grown(MAX_OVERHANG * base.size)
    return _is_near(base.box.y0 - glyph.box.y1, base) and span.x0 < glyph.box.centre[0] < span.x1


def _is_right_of(glyph: Glyph, base: Glyph) -> bool:
    span = base.box.grown(MAX_OVERHANG * base.size)
    return _is_near(glyph.box.x0 - base.box.x1, base) and span.y0 < glyph.box.centre[1] < span.y1


def _is_near(distance: float, base: Glyph) -> bool:
    return -MAX_OVERLAP * base.size < distance < MAX_DISTANCE * base.size


def _closed_up(words: list[Word], ruby: dict[Word, list[Glyph]]) -> list[Word]:
    """Long ruby spreads its base out. The gaps that this leaves in a line are no spaces."""
    bases = {id(base) for found in ruby.values() for base in found}
    closed: list[Word] = []
    for word in words:
        last = closed[-1] if closed else None
        if last and last.line == word.line and _is_spread(last, word, bases):
            closed[-1] = replace(last, glyphs=last.glyphs + word.glyphs)
        else:
            closed.append(word)
    return closed


def _is_spread(before: Word, word: Word, bases: set[int]) -> bool:
    left = before.glyphs[-1]
    right = word.glyphs[0]
    if id(left) not in bases and id(right) not in bases:
        return False
    both = Box.around([left.box, right.box])
    gap = max(both.width, both.height) - left.size - right.size
    return gap < MAX_SPREAD * left.size and not (left.text.isascii() or right.text.isascii())
