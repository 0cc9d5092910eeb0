"""What differs between models: prompts, the rules for crops, and the grammar of answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from ...layout.ink import InkText
from ...layout.regions import Kind
from ...vlm_engine import Answer, Request
from ..pages.survey import Passage
from ..schema import Block, Location

# Runs requests side by side. One that the engine refused gives None.
Ask = Callable[[list[Request]], list[Answer | None]]


@dataclass(frozen=True)
class View:
    """A part of a page, as the model is shown it."""

    location: Location
    image: Image
    writing: InkText  # how much is written there, and how small


class Reader(Protocol):
    def read_page(self, view: View, passages: list[Passage], ask: Ask) -> list[Block]:
        """A whole page's blocks in reading order. `passages` is what its text layer says, if anything."""

    def crop_request(self, view: View, kind: Kind) -> Request:
        """For a formula or a table on a page with a text layer."""

    def crop_block(self, view: View, kind: Kind, answer: Answer) -> Block | None:
        """None if the answer is of no use."""
