"""What a page worker tells its parent about the OCR, whose weights are found only once a page needs them."""

from typing import NamedTuple


class WantsOcr(NamedTuple):
    """The parent answers with the weights or with None, and gives the page more time."""


class OcrFailed(NamedTuple):
    cause: str
