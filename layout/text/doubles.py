"""Words that are printed twice, to make them bold or to give them a shadow."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from .glyphs import Style
from .words import Word, index_of

MAX_DOUBLE_SHIFT = 0.15  # in type sizes, between a word and the copy that makes it bold or gives it a shadow


def without_doubles(words: list[Word]) -> list[Word]:
    """Keep the first copy of each word that is printed twice. It becomes bold if both have one colour."""
    indexes = {text: index_of(same) for text, same in _alike(words).items() if _may_hold_double(same)}
    kept = []
    seen: set[Word] = set()
    for word in words:
        if word.text not in indexes:
            kept.append(word)
            continue
        if word in seen:
            continue
        seen.add(word)
        near = indexes[word.text].meeting(word.box.grown(_reach(word)))
        copies = [other for other in near if other not in seen and _coincide(word, other)]
        seen.update(copies)
        if any(copy.glyphs[0].colour == word.glyphs[0].colour and copy.box != word.box for copy in copies):
            word = replace(word, glyphs=[replace(glyph, styles=_bold(glyph.styles)) for glyph in word.glyphs])
        kept.append(word)
    return kept


def _alike(words: list[Word]) -> dict[str, list[Word]]:
    alike: defaultdict[str, list[Word]] = defaultdict(list)
    for word in words:
        alike[word.text].append(word)
    return {text: same for text, same in alike.items() if len(same) > 1}


def _may_hold_double(words: list[Word]) -> bool:
    """Two that coincide are as near along the page's diagonal, where those of one row or column are not."""
    reach = 2 * MAX_DOUBLE_SHIFT * max([word.size for word in words])
    places = sorted([word.box.x0 + word.box.y0 for word in words])
    return any(second - first <= reach for first, second in pairwise(places))


def _bold(styles: tuple[Style, ...]) -> tuple[Style, ...]:
    return styles if Style.BOLD in styles else (Style.BOLD, *styles)


def _reach(word: Word) -> float:
    return min(MAX_DOUBLE_SHIFT * word.size, word.box.width / 2)


def _coincide(a: Word, b: Word) -> bool:
    reach = _reach(a)
    return abs(a.box.y0 - b.box.y0) <= reach and abs(a.box.x0 - b.box.x0) <= reach
