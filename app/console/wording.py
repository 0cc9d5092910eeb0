"""Counts and page numbers, as they stand in a sentence."""

from ...pipeline.page_ranges import format_ranges


def counted(count: int, noun: str) -> str:
    """Such as "1 file" or "2,000 files"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def named_pages(numbers: list[int]) -> str:
    """Such as "page 3" or "pages 3,7-9"."""
    noun = "page" if len(numbers) == 1 else "pages"
    return f"{noun} {format_ranges(numbers)}"


def status_line(name: object, status: str, needs_review: list[int] | None, written_to: object) -> str:
    """Such as "a.pdf: complete, needs review (page 3), written to out/a/a.md"."""
    review = f", needs review ({named_pages(needs_review)})" if needs_review else ""
    return f"{name}: {status}{review}, written to {written_to}"
