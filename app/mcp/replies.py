"""What the tools answer, and the bounds on it."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from ...pipeline.page_ranges import format_ranges

MAX_LIST_CHARACTERS = 6000  # of a list's entries, as JSON
MAX_LABEL_CHARACTERS = 300


def _clipped(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_LABEL_CHARACTERS else f"{line[: MAX_LABEL_CHARACTERS - 1]}…"


Label = Annotated[str, AfterValidator(_clipped)]
NextOffset = Annotated[int | None, Field(description="If there is more: call again with this `offset`.")]


class Reply(BaseModel):
    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


class Problem(Reply):
    page: int
    code: str
    message: Label
    bbox: str | None = None


class Review(Reply):
    status: str = Field(description="Of the whole document: complete, partial or failed.")
    unread_pages: str | None = Field(default=None, description="Their text is missing, wholly or in part.")
    needs_review: str | None = Field(default=None, description="Pages whose text may be wrong or incomplete.")
    findings: list[Problem] | None = Field(default=None, description="The first few of the causes.")


class FileEntry(Reply):
    path: str
    bytes: int


class FileList(Reply):
    documents: list[FileEntry]
    next_offset: NextOffset = None


class SectionEntry(Reply):
    section: int
    depth: int
    title: Label
    pages: str
    characters: int
    subsections: int | None = Field(default=None, description="How many sections in it are not listed.")


class Outline(Reply):
    review: Review
    title: Label | None = None
    page_count: int
    characters: int
    table_count: int
    sections: list[SectionEntry]
    next_offset: NextOffset = None


class Text(Reply):
    review: Review
    pages: str
    markdown: str
    next_offset: NextOffset = None


class TableEntry(Reply):
    table: int
    caption: Label | None = None
    header: Label | None = None
    section: int | None = None
    pages: str
    bbox: str | None = Field(default=None, description="On its first page.")
    rows: int
    columns: int


class TableList(Reply):
    review: Review
    tables: list[TableEntry]
    next_offset: NextOffset = None


class TableText(Text):
    caption: Label | None = None
    preceded_by: Label | None = Field(
        default=None, description="A short text above it, which may give units."
    )
    rows: int
    columns: int


class Hit(Reply):
    text: str
    pages: str
    bbox: str | None = Field(default=None, description="Of its block, on the first of those pages.")
    section: int | None = None
    section_title: Label | None = None
    table: int | None = None
    offset: int = Field(description="Give it to `read`, to read on from here.")
    missing: Label | None = Field(default=None, description="The words of the query that it lacks.")


class Hits(Reply):
    review: Review
    total: int
    hits: list[Hit]
    next_offset: NextOffset = None


Entry = TypeVar("Entry", bound=Reply)


def first_entries(entries: Iterable[Entry], offset: int) -> tuple[list[Entry], int | None]:
    """As many as fit in a reply, and the offset of the rest. `entries` begin at `offset`."""
    taken: list[Entry] = []
    size = 0
    for entry in entries:
        size += len(entry.to_json())
        if taken and size > MAX_LIST_CHARACTERS:
            return taken, offset + len(taken)
        taken.append(entry)
    return taken, None


def page_list(numbers: Iterable[int]) -> str:
    """As in `1-5,8`. A long list says up to which page it goes on."""
    rising = sorted(set(numbers))
    ranges = format_ranges(rising)
    if len(ranges) <= MAX_LABEL_CHARACTERS:
        return ranges
    return f"{ranges[:MAX_LABEL_CHARACTERS].rpartition(',')[0]} and more, up to {rising[-1]}"
