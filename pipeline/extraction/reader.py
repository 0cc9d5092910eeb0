"""What differs between models: prompts, the rules for crops, and the grammar of answers."""

from dataclasses import dataclass
from typing import Protocol

from PIL.Image import Image

from ...layout.ink import InkText
from ...layout.regions import Kind
from ...vlm_engine import Answer, Request
from ..schema import Block, Location


@dataclass(frozen=True)
class View:
    """A part of a page, as the model is shown it."""

    location: Location
    image: Image
    writing: InkText  # how much is written there, and how small


class Reader(Protocol):
    def page_request(self, view: View, passages: list[str]) -> Request:
        """Step one. `passages` is what the text layer says, if anything."""

    def page_blocks(self, view: View, answer: Answer) -> list[Block]:
        """The blocks that the answer finished, in reading order."""

    def crop_request(self, view: View, kind: Kind, passages: list[str]) -> Request:
        """Step two, for a region of a known kind."""

    def crop_blocks(self, view: View, kind: Kind, answer: Answer) -> list[Block]:
        """Nothing, if the answer is of no use."""
