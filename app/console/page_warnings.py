"""A document's warnings, for a person. What holds for many pages is said once."""

from loguru import logger

from ...pipeline import Document
from ...pipeline.page_ranges import format_ranges

Warnings = dict[str, list[int]]  # the pages of each


def gather_warnings(document: Document) -> Warnings:
    warnings: Warnings = {}
    for page in document.pages:
        for warning in dict.fromkeys(page.warnings):
            warnings.setdefault(warning, []).append(page.number)
    return warnings


def log_warnings(name: object, warnings: Warnings) -> None:
    for warning, pages in warnings.items():
        logger.warning("{}, page{} {}: {}", name, "s" * (len(pages) > 1), format_ranges(pages), warning)
