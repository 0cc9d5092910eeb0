"""What a pass knows of a document besides its blocks."""

from typing import NamedTuple

from ..document.file_info import Bookmark
from ..document.schema import Page


class Context(NamedTuple):
    pages: dict[int, Page]  # by number
    bookmarks: tuple[Bookmark, ...]
    first_page: int = 1  # an attachment's is later
