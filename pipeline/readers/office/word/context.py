"""What every part of one document is read with."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ....document.schema import Block, Span
from ....limits import Limits
from ...flowing.content import PageContent
from ..markup import Element
from ..package import Part
from .numbering import Numbering
from .styles import Styles
from .survey import Survey


@dataclass(frozen=True)
class Context:
    part: Part  # whose relationships the markup names
    page: PageContent
    limits: Limits
    styles: Styles
    numbering: Numbering
    read_story: Callable[[Element, "Context"], list[Block]]  # the body, a text box, a note or a header
    read_note: Callable[[Element], tuple[list[Span], list[Block]]]  # by its reference: marker and pictures
    read_embedded: Callable[[Part], list[Block] | None]  # None if it is of a kind that is not read
    survey: Survey
    sequences: Counter[str] = field(default_factory=Counter)
