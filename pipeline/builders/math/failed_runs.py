"""What the builders report of an inline formula that failed its check."""

from typing import NamedTuple

from ...document.schema import Span
from .parser import Formula


class FailedRun(NamedTuple):
    """One line's share of a formula. Its LaTeX is all of the span's text, unless the formula is broken."""

    formula: Formula
    span: Span
