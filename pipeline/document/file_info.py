"""What a file says about itself."""

from typing import NamedTuple


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int | None  # from 1


class FileInfo(NamedTuple):
    page_count: int
    title: str | None = None
    bookmarks: tuple[Bookmark, ...] = ()
