"""The passes that refine a whole document, in the order in which they run."""

from collections.abc import Callable

from ..document.file_info import Bookmark
from ..document.schema import Block, Page
from .captions import find_captions
from .context import Context
from .continued_tables import join_tables
from .footnotes import tie_footnotes
from .furniture import find_furniture
from .headings import level_headings
from .hyphens import resolve_hyphens
from .joins import join_continued
from .lists import shape_lists

Pass = Callable[[list[Block], Context], list[Block]]

PASSES: list[Pass] = [
    resolve_hyphens,
    find_furniture,
    find_captions,
    level_headings,
    tie_footnotes,
    shape_lists,
    join_tables,
    join_continued,
    resolve_hyphens,  # again, at the breaks that the joins closed
]


def refine(blocks: list[Block], pages: list[Page], bookmarks: tuple[Bookmark, ...] = ()) -> list[Block]:
    context = Context({page.number: page for page in pages}, bookmarks)
    for run_pass in PASSES:
        blocks = run_pass(blocks, context)
    return blocks
