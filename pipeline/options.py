"""The choices that a caller has in how a document is read and written."""

from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

Mode = Literal["auto", "vlm", "text"]
Layout = Literal["auto", "rules"]  # of a page with a text layer: by a model, or by geometry alone
# "auto" is a pipe table unless a cell spans or the header has several rows.
TableFormat = Literal["auto", "pipe", "html"]

DEFAULT_CHUNK_SIZE = 2000  # characters
MIN_CHUNK_SIZE = 100  # characters

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class RenderOptions:
    page_markers: bool = False
    tables: TableFormat = "auto"
    chunk_size: int = DEFAULT_CHUNK_SIZE

    def __post_init__(self) -> None:
        checked("tables", self.tables, TableFormat)


def checked(name: str, value: Choice, choices: object) -> Choice:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value
