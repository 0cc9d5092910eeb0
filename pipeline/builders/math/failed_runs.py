"""What the builders report of an inline formula that failed its check."""

from typing import NamedTuple

from ...document.schema import Block, Span
from .parser import Formula


class FailedRun(NamedTuple):
    """One line's share of a formula. Its LaTeX is all of the span's text, unless the formula is broken."""

    formula: Formula
    span: Span

    def is_in(self, block: Block) -> bool:
        spans = (span for part in block.parts for span in part.spans)
        is_written = block.needs_structure or any(self.formula.latex in span.text for span in spans)
        return is_written and block.bbox.contains_centre(self.formula.box)
