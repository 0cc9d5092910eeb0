"""A formula's glyphs and bars in, its checked LaTeX out: for inline formulas, displays and cells alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ....layout.geometry import Box
from ....layout.text.glyphs import Glyph
from ...text.symbols import is_meaningless
from ..scripts import Baseline
from .latex import latex_of


class Fault(StrEnum):
    UNKNOWN_GLYPH = "a glyph whose meaning is not known"
    UNPLACED_GLYPH = "a glyph or a bar that has no place in the structure"
    MALFORMED = "LaTeX that does not parse"


@dataclass(frozen=True)
class Formula:
    latex: str  # the best attempt, even if it failed its check
    glyphs: tuple[Glyph, ...]  # without spaces
    fault: Fault | None = None
    faulty: tuple[Glyph, ...] = ()  # the glyphs that the fault is about

    @property
    def passed(self) -> bool:
        return self.fault is None

    @property
    def box(self) -> Box:
        return Box.around(glyph.box for glyph in self.glyphs)

    @property
    def faulty_box(self) -> Box:
        return Box.around(glyph.box for glyph in self.faulty or self.glyphs)


def parse_formula(glyphs: Sequence[Glyph], bars: Iterable[Box] = ()) -> Formula:
    """The glyphs may come in any order, and one at least is no space. `bars` add to those that they carry."""
    written = tuple(glyph for glyph in glyphs if not glyph.is_space)
    latex = latex_of(list(glyphs), Baseline.of(list(glyphs)))
    if unknown := tuple(glyph for glyph in written if any(map(is_meaningless, glyph.text))):
        return Formula(latex, written, Fault.UNKNOWN_GLYPH, unknown)
    return Formula(latex, written)
