"""Finding a query's words in a document's passages, also in scripts that have no spaces."""

import functools
import math
import re
import unicodedata
from bisect import bisect
from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from .contents import Contents, Passage
from .reading import Selection
from .replies import Hit, Hits, first_entries, page_list
from .review import review_of

MAX_HITS = 10
SNIPPET_BEFORE = 80
SNIPPET_CHARACTERS = 300

_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"  # kana and Chinese characters
_WORD = re.compile(f"(?P<unspaced>[{_UNSPACED}]+)|[^\\s{_UNSPACED}]+")
_PUNCTUATION = ".,;:!?\"'()[]<>、。「」『』《》〈〉【】・"
_ACCENT = re.compile("[\u0300-\u036f]")
_VARIANTS = str.maketrans("‘’“”‐‑–—−", "''\"\"-----", "\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}")


class _Match(NamedTuple):
    passage: Passage
    positions: dict[str, int]  # of each term that it has, in its folded text
    phrase: int | None  # the position of the whole query


def search(contents: Contents, selection: Selection, query: str, offset: int) -> Hits:
    """The passages that have every term. If none has, those with some, the rarest terms first."""
    terms = _terms(_folded(query))
    matches = _matches(selection.passages, terms, _phrase(_folded(query)))
    matches = [match for match in matches if len(match.positions) == len(terms)] or matches
    counts = Counter(term for match in matches for term in match.positions)
    rarity = {term: math.log(1 + len(selection.passages) / count) for term, count in counts.items()}
    matches.sort(key=lambda match: (match.phrase is None, -sum(rarity[term] for term in match.positions)))
    wanted = matches[offset : offset + MAX_HITS]
    hits, _ = first_entries((_hit(contents, match, terms, rarity) for match in wanted), offset)
    shown = {page for match in wanted for page in match.passage.pages}
    return Hits(
        review=review_of(contents, selection.pages, shown),
        total=len(matches),
        hits=hits,
        next_offset=offset + len(hits) if offset + len(hits) < len(matches) else None,
    )


@functools.cache
def _folded_character(character: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", character).casefold())
    return unicodedata.normalize("NFC", bare).translate(_VARIANTS)


def _folded(text: str) -> str:
    """Without case, accents or width. It goes by character, so that a position can be traced back."""
    return text.lower() if text.isascii() else "".join(map(_folded_character, text))


def _terms(query: str) -> list[str]:
    """Words. Chinese and Japanese give bigrams, which need no dictionary."""
    terms: list[str] = []
    for word in _WORD.finditer(query):
        if word["unspaced"] and len(word[0]) > 1:
            terms += map("".join, pairwise(word[0]))
        else:
            terms.append(word[0].strip(_PUNCTUATION))
    return list(dict.fromkeys(filter(None, terms))) or [query.strip()]


def _pattern(term: str) -> re.Pattern[str]:
    """A word must begin where the term does. Chinese may be letter-spaced, as in a table's header."""
    if re.match(f"[{_UNSPACED}]", term):
        return re.compile(r"\s*".join(term))
    literal = re.escape(term)
    # The look back comes last, since a pattern that begins with its letters is found much faster.
    return re.compile(
        f"{literal}(?<![a-z]{literal})" if term[:1].isascii() and term[:1].isalpha() else literal
    )


def _phrase(query: str) -> re.Pattern[str]:
    """The query as whole words, whatever the spaces and the punctuation between them."""
    pieces = re.findall(f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+", query) or [query]
    start = "(?<![a-z0-9])" if pieces[0].isascii() else ""
    end = "(?![a-z0-9])" if pieces[-1].isascii() else ""
    return re.compile(start + r"\W*".join(map(re.escape, pieces)) + end)


def _matches(passages: list[Passage], terms: list[str], phrase: re.Pattern[str]) -> list[_Match]:
    patterns = {term: _pattern(term) for term in terms}
    matches = []
    for passage in passages:
        text = _folded(passage.text)
        positions = {term: found.start() for term in terms if (found := patterns[term].search(text))}
        if positions:
            whole = phrase.search(text)
            matches.append(_Match(passage, positions, whole.start() if whole else None))
    return matches


def _hit(contents: Contents, match: _Match, terms: list[str], rarity: dict[str, float]) -> Hit:
    passage = match.passage
    rarest = max(match.positions, key=rarity.__getitem__)
    return Hit(
        text=_snippet(passage.text, match.positions[rarest] if match.phrase is None else match.phrase),
        pages=page_list(passage.pages),
        bbox=passage.bbox,
        section=passage.section,
        section_title=contents.sections[passage.section - 1].title if passage.section else None,
        table=passage.table,
        offset=passage.offset,
        missing=" ".join(term for term in terms if term not in match.positions) or None,
    )


def _snippet(text: str, folded_position: int) -> str:
    ends = list(accumulate(len(_folded_character(character)) for character in text))
    start = max(0, min(bisect(ends, folded_position) - SNIPPET_BEFORE, len(text) - SNIPPET_CHARACTERS))
    stop = start + SNIPPET_CHARACTERS
    before = "…" if start else ""
    after = "…" if stop < len(text) else ""
    return before + text[start:stop] + after
