"""What a pass knows of a document besides its blocks."""

from typing import NamedTuple

from ..document.schema import Page
from ..routing.analysis import Bookmark


class Context(NamedTuple):
    pages: dict[int, Page]  # by number
    bookmarks: tuple[Bookmark, ...]
