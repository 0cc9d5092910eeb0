"""What each reply says of the pages that were not read, or that may be wrong."""

from collections.abc import Container
from itertools import islice

from ...pipeline.document.errors import Remedies, with_remedy
from ..console import remedies
from .contents import Contents
from .replies import Problem, Review, page_list

MAX_FINDINGS = 5
# An agent cannot set a flag, but it can pass the remedy on to its user.
REMEDIES: Remedies = {
    code: f"{remedy} (a flag of `pagelift mcp`)" if "--" in remedy else remedy
    for code, remedy in remedies.REMEDIES.items()
}


def review_of(
    contents: Contents, numbers: Container[int] | None = None, shown: Container[int] = ()
) -> Review:
    """Of those pages, or of all. The findings of the pages that are `shown` come first."""
    doubtful = [page for page in contents.pages if page.needs_review]
    if numbers is not None:
        doubtful = [page for page in doubtful if page.number in numbers]
    problems = (
        Problem(
            page=page.number,
            code=finding.code,
            message=with_remedy(finding.summary, finding.code, REMEDIES),
            bbox=str(finding.bbox) if finding.bbox else None,
        )
        for page in sorted(doubtful, key=lambda page: page.number not in shown)
        for finding in page.findings
        if finding.needs_review
    )
    return Review(
        status=contents.status,
        unread_pages=page_list(page.number for page in doubtful if page.status == "unread") or None,
        needs_review=page_list(page.number for page in doubtful) or None,
        findings=list(islice(problems, MAX_FINDINGS)) or None,
    )
