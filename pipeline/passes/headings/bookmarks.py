"""The headings that the file's bookmarks name. A bookmark that names no text on its page has no effect."""

import re
from collections import defaultdict
from typing import NamedTuple

from rapidfuzz import fuzz

from ....layout.regions import Kind
from ...document.file_info import Bookmark
from ...document.schema import Block
from ...text import lexicon
from ..wording import (
    PROSE_KINDS,
    is_contents_entry,
    is_emphasised,
    length_of,
    letters_of,
    reads_as_caption,
    without_number,
)
from .run_ins import detach_heading

MIN_SIMILARITY = 90  # percent
MAX_BOOKMARK_LENGTH = 200
MAX_BOOKMARKS_A_PAGE = 100  # more are an index, or a bookmark for every paragraph

_NAMEABLE = (Kind.TITLE, Kind.HEADING, *PROSE_KINDS, Kind.CAPTION)


class _Match(NamedTuple):
    block: Block
    level: int
    run_in: int | None = None  # the heading's length, if the block goes on after it


def match_bookmarks(blocks: list[Block], bookmarks: tuple[Bookmark, ...]) -> None:
    """Make headings of the named text. Bookmarks set the levels, unless the file's tags tell more."""
    matches = _matches(blocks, bookmarks)
    tagged = [block for block in blocks if block.kind is Kind.HEADING and block.level]
    keeps_tags = _tags_tell_more(tagged, matches)
    if matches and not keeps_tags:
        for block in tagged:
            block.level = None
    run_ins: dict[int, Block] = {}  # by the id of the paragraph that each was split from
    for block, level, run_in in matches:
        heading = block
        if run_in:
            heading = detach_heading(block, run_in)
            run_ins[id(block)] = heading
        if heading.kind is not Kind.TITLE:
            heading.kind = Kind.HEADING
        if not keeps_tags:
            heading.level = level
    split: list[Block] = []
    for block in blocks:
        if id(block) in run_ins:
            split.append(run_ins[id(block)])
        split.append(block)
    blocks[:] = split


def _tags_tell_more(tagged: list[Block], matches: list[_Match]) -> bool:
    are_tags_nested = len({block.level for block in tagged}) > 1
    are_bookmarks_flat = len({match.level for match in matches}) == 1
    return are_tags_nested and (len(tagged) > len(matches) or are_bookmarks_flat)


def _matches(blocks: list[Block], bookmarks: tuple[Bookmark, ...]) -> list[_Match]:
    """Each block is matched by one bookmark at most."""
    by_page: defaultdict[int, list[Bookmark]] = defaultdict(list)
    for bookmark in bookmarks:
        if bookmark.page and _may_name_heading(bookmark):
            by_page[bookmark.page].append(bookmark)
    if not by_page:
        return []
    unclaimed: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.kind in _NAMEABLE and not is_contents_entry(block.text):
            unclaimed[block.page].append(block)
    matches = []
    for page in sorted(by_page):
        if len(by_page[page]) > MAX_BOOKMARKS_A_PAGE:
            continue
        for bookmark in by_page[page]:
            if match := _match(bookmark, unclaimed[page], unclaimed[page + 1]):
                matches.append(match)
                found_on = match.block.page
                unclaimed[found_on] = [block for block in unclaimed[found_on] if block is not match.block]
    return matches


def _match(bookmark: Bookmark, page: list[Block], next_page: list[Block]) -> _Match | None:
    """A bookmark may point at the foot of the page before its heading."""
    overleaf = [block for block in next_page if block.kind.is_heading]
    return _whole_block(bookmark, page) or _run_in(bookmark, page) or _whole_block(bookmark, overleaf)


def _may_name_heading(bookmark: Bookmark) -> bool:
    title = bookmark.title.strip()
    is_junk = lexicon.PAGE_BOOKMARK.fullmatch(letters_of(title)) or length_of(title) > MAX_BOOKMARK_LENGTH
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
    whole = letters_of(title)
    unnumbered = letters_of(without_number(title.strip()))
    return [whole, unnumbered] if unnumbered else [whole]


def _run_in(bookmark: Bookmark, candidates: list[Block]) -> _Match | None:
    words = re.findall(r"\w+", without_number(bookmark.title.strip()))
    if not words:
        return None
    lead = re.compile(r"\W*".join(map(re.escape, words)) + r"\b[?)]?", re.IGNORECASE)
    for block in candidates:
        text = block.text
        found = lead.match(text, len(text) - len(without_number(text)))
        if found and any(map(str.isalpha, text[found.end() :])) and _is_set_off(block, found.end()):
            return _Match(block, bookmark.level, found.end())
    return None


def _is_set_off(block: Block, length: int) -> bool:
    """Whether style or punctuation sets the lead apart. A sentence may begin with the same words."""
    has_styled_lead = len(block.spans) > 1 and is_emphasised(block.spans[0])
    return block.kind in PROSE_KINDS and (has_styled_lead or block.text[length] in lexicon.RUN_IN_STOPS)
