"""What a file says about itself."""

from typing import NamedTuple


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int | None  # from 1


class AttachedFile(NamedTuple):
    """Its pages, and its bookmarks', are counted as its container's."""

    name: str
    first_page: int
    depth: int  # from 1
    bookmarks: tuple[Bookmark, ...] = ()


class FileInfo(NamedTuple):
    page_count: int
    title: str | None = None
    bookmarks: tuple[Bookmark, ...] = ()
    is_container: bool = False  # it may have attachments, whose pages follow its own
    attachments: tuple[AttachedFile, ...] = ()  # once they are unpacked, and counted in `page_count`
