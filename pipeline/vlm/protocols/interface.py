"""What differs between models: prompts, the rules for crops, and the grammar of answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from PIL.Image import Image

from ....layout.geometry import Box
from ....layout.pixels.ink import Ink
from ....layout.regions import Kind
from ....vlm_engine import Answer, Request
from ...document.schema import Block, Location

# Runs requests side by side. One that the engine refused gives None.
Ask = Callable[[list[Request]], list[Answer | None]]


@dataclass(frozen=True)
class View:
    """A part of a page, as the model is shown it."""

    location: Location
    image: Image
    ink: Ink  # how much is written there, and how small
    draft: Sequence[Block] = ()  # another reading of it, for speculative decoding
    is_whole_page: bool = False


class Crop(NamedTuple):
    """One block, whose kind is known."""

    view: View
    kind: Kind


class VlmProtocol(Protocol):
    stronger_model: str | None  # to name where a page is beyond this one
    finds_layout: bool  # if not, a view's regions are those of its draft, or else of its ink

    def reads(self, text: str) -> bool:
        """Whether the model is known to read this text's script."""

    def resolves(self, box: Box, ink: Ink, is_whole_page: bool) -> bool:
        """Whether the model can read so much of a page at once."""

    def read_pages(self, views: list[View], ask: Ask) -> list[list[Block]]:
        """Each view's blocks in reading order. A block that was placed but not read is empty."""

    def read_crops(self, crops: list[Crop], ask: Ask) -> list[Block | None]:
        """Each crop's one block, or None where the answer is of no use."""
