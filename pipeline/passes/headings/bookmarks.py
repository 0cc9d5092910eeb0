"""The headings that the file's bookmarks name. A bookmark that names no text on its page has no effect."""

import re
from collections import defaultdict
from typing import NamedTuple

from rapidfuzz import fuzz

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.file_info import Bookmark
from ...document.schema import Block
from ..captions import reads_as_caption
from ..wording import is_contents_entry, length_of, letters_of, without_number
from .multiline import detach_heading

MIN_SIMILARITY = 90  # percent
MAX_BOOKMARK_LENGTH = 200
MAX_BOOKMARKS_A_PAGE = 100  # more are an index, or a bookmark for every paragraph

_PROSE = (Kind.PARAGRAPH, Kind.LIST_ITEM)
_PAGE_NAME = re.compile(r"(page|slide|第)?\d*页?")


class _Match(NamedTuple):
    block: Block
    level: int
    run_in: int | None = None  # the heading's length, if the block goes on after it


def match_bookmarks(blocks: list[Block], bookmarks: tuple[Bookmark, ...]) -> list[Block]:
    """Make headings of them. Their levels take the place of the tags', unless those tell more."""
    matches = _matches(blocks, bookmarks)
    tagged = [block for block in blocks if block.kind is Kind.HEADING and block.level]
    tags_tell_more = len({block.level for block in tagged}) > 1 and (
        len(tagged) > len(matches) or len({match.level for match in matches}) == 1
    )
    if matches and not tags_tell_more:
        for block in tagged:
            block.level = None
    run_ins: dict[int, Block] = {}
    for block, level, run_in in matches:
        heading = run_ins.setdefault(id(block), detach_heading(block, run_in)) if run_in else block
        heading.kind = Kind.TITLE if heading.kind is Kind.TITLE else Kind.HEADING
        heading.level = heading.level if tags_tell_more else level
    return [part for block in blocks for part in (run_ins.get(id(block)), block) if part]


def _matches(blocks: list[Block], bookmarks: tuple[Bookmark, ...]) -> list[_Match]:
    named: defaultdict[int, list[Bookmark]] = defaultdict(list)
    for bookmark in bookmarks:
        if bookmark.page and _may_name_heading(bookmark):
            named[bookmark.page].append(bookmark)
    unclaimed: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks if named else ():
        if block.kind in (Kind.TITLE, Kind.HEADING, *_PROSE, Kind.CAPTION) and not is_contents_entry(
            block.text
        ):
            unclaimed[block.page].append(block)
    matches = []
    for page in sorted(named):
        for bookmark in named[page] if len(named[page]) <= MAX_BOOKMARKS_A_PAGE else ():
            # A bookmark may point at the foot of the page before its heading.
            own, overleaf = unclaimed[page], [b for b in unclaimed[page + 1] if b.kind.is_heading]
            if (
                match := _whole_block(bookmark, own)
                or _run_in(bookmark, own)
                or _whole_block(bookmark, overleaf)
            ):
                matches.append(match)
                unclaimed[match.block.page] = [b for b in unclaimed[match.block.page] if b is not match.block]
    return matches


def _may_name_heading(bookmark: Bookmark) -> bool:
    title = bookmark.title.strip()
    is_junk = _PAGE_NAME.fullmatch(letters_of(title)) or length_of(title) > MAX_BOOKMARK_LENGTH
    return not is_junk and not reads_as_caption(title)


def _whole_block(bookmark: Bookmark, candidates: list[Block]) -> _Match | None:
    def similarity(block: Block) -> float:
        if len(block.text) > 2 * MAX_BOOKMARK_LENGTH:
            return 0
        return max(fuzz.ratio(a, b) for a in _spellings(bookmark.title) for b in _spellings(block.text))

    alike = [block for block in candidates if similarity(block) >= MIN_SIMILARITY]
    best = max(alike, key=lambda block: (block.kind.is_heading, similarity(block)), default=None)
    return _Match(best, bookmark.level) if best else None


def _spellings(title: str) -> list[str]:
    """Either of a bookmark and its heading may lack the number."""
    return [letters_of(title), *filter(None, [letters_of(without_number(title.strip()))])]


def _run_in(bookmark: Bookmark, candidates: list[Block]) -> _Match | None:
    words = re.findall(r"\w+", without_number(bookmark.title.strip()))
    lead = re.compile(r"\W*".join(map(re.escape, words)) + r"\b[?)]?", re.IGNORECASE)
    for block in candidates if words else ():
        text = block.text
        found = lead.match(text, len(text) - len(without_number(text)))
        if found and any(map(str.isalpha, text[found.end() :])) and _is_set_off(block, found.end()):
            return _Match(block, bookmark.level, found.end())
    return None


def _is_set_off(block: Block, length: int) -> bool:
    """By its type or by punctuation: a sentence may begin with the same words."""
    is_emphasised = len(block.spans) > 1 and {Style.BOLD, Style.ITALIC} & {*block.spans[0].styles}
    return block.kind in _PROSE and bool(is_emphasised or block.text[length] in ".:：。—")
