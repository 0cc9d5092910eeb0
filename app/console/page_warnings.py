"""A document's findings, as warnings for a person. One that many pages share is logged once."""

from loguru import logger

from ...pipeline import Document, Page
from ...pipeline.document.errors import Remedies, with_remedy
from .remedies import REMEDIES
from .wording import named_pages

Warnings = dict[str, list[int]]  # the page numbers of each warning


def warnings_of(page: Page, remedies: Remedies = REMEDIES) -> list[str]:
    """Its findings with their remedies, without repeats."""
    warnings = (with_remedy(finding.message, finding.code, remedies) for finding in page.findings)
    return list(dict.fromkeys(warnings))


def gather_warnings(document: Document, remedies: Remedies = REMEDIES) -> Warnings:
    warnings: Warnings = {}
    for page in document.pages:
        for warning in warnings_of(page, remedies):
            warnings.setdefault(warning, []).append(page.number)
    return warnings


def log_warnings(name: object, warnings: Warnings) -> None:
    for warning, pages in warnings.items():
        logger.warning("{}, {}: {}", name, named_pages(pages), warning)


def log_review(name: object, pages: list[int]) -> None:
    logger.warning("needs review: {}, {}", name, named_pages(pages))
