"""Holding a detector's regions against the page's geometry and tags, and mending what disagrees."""

from ..regions import Region
from ..tables.rulings import find_rulings
from ..text.page_text import PageText
from .columns import with_blocks_apart, with_pairs_joined
from .false_tables import without_false_tables
from .figures import with_figures_trimmed
from .filling import Filled, fill, paragraphs_of


def mended(regions: list[Region], text: PageText) -> list[Filled]:
    filled, loose = fill(regions, text.words)
    filled += map(Filled.around, paragraphs_of([word for word in loose if word.is_horizontal]))
    filled = with_figures_trimmed(filled, text)
    if any(each.region.grid for each in filled):
        filled = without_false_tables(filled, find_rulings(text.drawings))
    return with_pairs_joined(with_blocks_apart(filled))
