"""Counts and page numbers, as they stand in a sentence."""

from ...pipeline.page_ranges import format_ranges


def counted(count: int, noun: str) -> str:
    """Such as "1 file" or "2,000 files"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def named_pages(numbers: list[int]) -> str:
    """Such as "page 3" or "pages 3,7-9"."""
    noun = "page" if len(numbers) == 1 else "pages"
    return f"{noun} {format_ranges(numbers)}"
