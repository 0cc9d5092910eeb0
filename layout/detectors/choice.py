"""The layout stage: choosing a detector for a page, and correcting the figures and tables that it finds."""

from collections.abc import Callable

from ..forms.regions import with_whole_lines
from ..geometry import Box
from ..regions import Region
from ..repair import mended
from ..repair.damage import find_damage
from ..repair.filling import Filled
from ..repair.second_opinion import sounder
from ..tables.regions import with_tables
from ..text.page_text import PageText
from ..text.runs import Run, runs_of
from . import geometry
from .algorithms import with_algorithms
from .figures import find_artwork, with_figures
from .references import with_references
from .transcripts import with_turns

Detector = Callable[[PageText], list[Region]]


def find_regions(text: PageText, model: Detector | None = None) -> list[Region]:
    """In no order. Without a layout model, geometry alone finds them."""
    artwork = find_artwork(text)
    runs = list(runs_of(text.words))
    by_geometry = geometry.find_regions(runs, text.box, artwork)
    if not model or not text.words or _is_bare_prose(text, runs, by_geometry):
        filled = _corrected(by_geometry, text, artwork)
    else:
        filled = _corrected(model(text), text, artwork)
        if damage := find_damage(filled, text.words):
            filled = sounder(filled, damage, _corrected(by_geometry, text, artwork), text.words)
    filled = with_references(with_algorithms(filled, text))
    return with_turns([each.region for each in filled], text)


def _corrected(regions: list[Region], text: PageText, artwork: list[Box]) -> list[Filled]:
    regions = with_whole_lines(regions, text.words)
    regions = with_tables(with_figures(regions, text, artwork), text.words, text.drawings, text.bitmaps)
    return mended(regions, text)


def _is_bare_prose(text: PageText, runs: list[Run], regions: list[Region]) -> bool:
    """On such a page a model could find nothing more."""
    if text.drawings or text.bitmaps or not all(word.is_horizontal for word in text.words):
        return False
    return geometry.is_plain(runs, regions)
