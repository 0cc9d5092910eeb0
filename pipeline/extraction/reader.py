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

    def crop_request(self, view: View, kind: Kind) -> Request:
        """Step two, for a formula or a table."""

    def crop_block(self, view: View, kind: Kind, answer: Answer) -> Block | None:
        """None if the answer is of no use."""
