"""Words that are printed twice, to make them bold or to give them a shadow."""

from collections import defaultdict
from dataclasses import replace

from .glyphs import Style
from .words import Word

MAX_DOUBLE_SHIFT = 0.15  # in type sizes, between a word and the copy that makes it bold or gives it a shadow


def without_doubles(words: list[Word]) -> list[Word]:
    """Keep the first copy of each word that is printed twice. It becomes bold if both have one colour."""
    kept: list[Word] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    for word in words:
        twin = next((index for index in places[word.text] if _coincide(kept[index], word)), None)
        if twin is None:
            places[word.text].append(len(kept))
            kept.append(word)
        elif kept[twin].glyphs[0].colour == word.glyphs[0].colour and kept[twin].box != word.box:
            bold = [replace(glyph, styles=_bold(glyph.styles)) for glyph in kept[twin].glyphs]
            kept[twin] = replace(kept[twin], glyphs=bold)
    return kept


def _bold(styles: tuple[Style, ...]) -> tuple[Style, ...]:
    return styles if Style.BOLD in styles else (Style.BOLD, *styles)


def _coincide(a: Word, b: Word) -> bool:
    reach = min(MAX_DOUBLE_SHIFT * a.size, a.box.width / 2)
    return abs(a.box.y0 - b.box.y0) <= reach and abs(a.box.x0 - b.box.x0) <= reach
