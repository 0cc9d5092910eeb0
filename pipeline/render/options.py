"""The choices that a caller has in how a document is written."""

from typing import Literal

# "auto" is a pipe table unless a cell spans or the header has several rows.
TableFormat = Literal["auto", "pipe", "html"]

DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE = 2000, 100  # characters
