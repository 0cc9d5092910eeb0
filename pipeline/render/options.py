"""The choices that a caller has in how a document is written."""

from typing import Literal

# "auto" is a pipe table unless a cell spans.
TableFormat = Literal["auto", "pipe", "html"]

DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE = 2000, 100  # characters
