"""Page selections such as `1-5,8,10-`."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from .document.errors import ErrorCode, InputError

_RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")
# Besides Unicode's dashes: the minus sign, tildes, and the long vowel mark that Japanese keyboards give.
_OTHER_DASHES = "\N{MINUS SIGN}~\N{TILDE OPERATOR}\N{KATAKANA-HIRAGANA PROLONGED SOUND MARK}"
_OTHER_COMMAS = ";\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}"


def parse_ranges(text: str | None) -> list[range]:
    """No text selects every page. Raises `ValueError`."""
    if text is None:
        return [range(1, sys.maxsize)]
    ranges = []
    for part in _parts(text):
        if not (match := _RANGE.fullmatch(part)):
            raise ValueError(f"{part!r} is no page or range; write pages as in 1-5,8,10-")
        first, dash, last = match.groups()
        stop = int(last) + 1 if last else sys.maxsize if dash else int(first) + 1
        if not 1 <= int(first) < stop:
            raise ValueError(f"{part!r} selects nothing; pages count from 1, and a range runs upwards")
        ranges.append(range(int(first), stop))
    return ranges


def _parts(text: str) -> list[str]:
    """A selection's ranges, with plain dashes. Commas or spaces separate them, and a comma may end them."""
    plain = "".join(map(_plain, text)).strip().removesuffix(",").rstrip()
    plain = "-".join(side.strip() for side in " ".join(plain.split()).split("-"))
    return re.split(r" ?, ?| ", plain)


def _plain(character: str) -> str:
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>", "<small>")):
        character = unicodedata.normalize("NFKC", character)[0]
    if character in _OTHER_DASHES or unicodedata.category(character) == "Pd":
        return "-"
    return "," if character in _OTHER_COMMAS else character


def select_pages(ranges: list[range], page_count: int) -> Iterator[int]:
    """The selected pages that exist, in order and once each."""
    done = 0
    for pages in sorted(ranges, key=lambda pages: pages.start):
        yield from range(max(pages.start, done + 1), min(pages.stop, page_count + 1))
        done = max(done, pages.stop - 1)


def selected_in(path: Path, ranges: list[range], page_count: int, most: int) -> list[int]:
    """The same, but selecting nothing, or too much, is an `InputError`."""
    if not (numbers := list(islice(select_pages(ranges, page_count), most + 1))):
        raise InputError(
            path, f"the last page is {page_count}; select pages up to there", ErrorCode.NO_PAGES_SELECTED
        )
    if len(numbers) > most:
        raise InputError(path, f"it has more pages than the limit of {most}", ErrorCode.TOO_MANY_PAGES)
    return numbers


def format_ranges(numbers: list[int]) -> str:
    """Rising page numbers, as `1-5,8`."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
