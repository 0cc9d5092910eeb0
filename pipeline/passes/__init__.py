"""The passes that refine a whole document, in the order in which they run.

Every pass mutates, and returns nothing: it changes the blocks in the list that it is given, and adds or
removes blocks in that same list. So do the steps of a pass. A function that mutates is named by a verb
(`join_tables`, `absorb`); one named by a noun or as a question (`body_style`, `is_quantity`) changes nothing.
"""

from collections.abc import Callable
from itertools import groupby

from ..document.file_info import Bookmark
from ..document.schema import Block, Page
from .captions import find_captions
from .context import Context
from .continued_tables import join_tables
from .equation_blocks import join_equation_rows
from .footnotes import tie_footnotes
from .furniture import find_furniture
from .headings import find_headings
from .hyphens import resolve_hyphens
from .joins import join_continued
from .lists import shape_lists
from .paragraph_numbers import attach_paragraph_numbers
from .references import mend_references

Pass = Callable[[list[Block], Context], None]

PASSES: list[Pass] = [
    resolve_hyphens,
    find_furniture,
    find_captions,
    find_headings,
    tie_footnotes,
    mend_references,
    shape_lists,
    attach_paragraph_numbers,
    join_tables,
    join_equation_rows,
    join_continued,
    resolve_hyphens,  # again, at the breaks that the joins closed
]


def refine(
    blocks: list[Block], pages: list[Page], bookmarks: tuple[Bookmark, ...] = (), first_page: int = 1
) -> list[Block]:
    """Run every pass, and return the blocks that remain. The given blocks are mutated; their list is not.

    A flowing format states its structure, so nothing is guessed of its blocks.
    """
    context = Context({page.number: page for page in pages}, bookmarks, first_page)
    refined: list[Block] = []
    for is_placed, group in groupby(blocks, key=lambda block: block.is_placed):
        run = list(group)
        if is_placed:
            for run_pass in PASSES:
                run_pass(run, context)
        else:
            resolve_hyphens([block for block in run if block.reader == "ocr"], context)  # of its pictures
        refined += run
    return refined
