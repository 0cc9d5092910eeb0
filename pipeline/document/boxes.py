"""How a box is stored: to a hundredth of a point."""

from typing import Annotated

from pydantic import PlainSerializer

from ...layout.geometry import Box

DECIMALS = 2


def rounded(box: Box) -> Box:
    return Box(*[round(edge, DECIMALS) for edge in box])


RoundedBox = Annotated[Box, PlainSerializer(lambda box: list(rounded(box)), list[float])]
