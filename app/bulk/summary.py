"""The last lines of a run: how many documents ended how, and which pages need review."""

from collections import Counter

from loguru import logger

from ..console.page_warnings import log_review
from ..console.wording import counted
from .jobs import Job
from .manifest import Entry
from .plan import Plan

MAX_NAMED_FILES = 10


class Summary:
    """Files that an earlier run finished count as if this run had converted them."""

    def __init__(self, plan: Plan) -> None:
        self._statuses = Counter(entry.status for entry in plan.untried)
        self._ignored = self._statuses.pop("ignored", 0)
        self._skipped = len(plan.finished)
        self._to_review: list[tuple[str, list[int]]] = []  # a file's name, and its pages
        for job, entry in plan.finished.items():
            self.add(job, entry)

    @property
    def all_complete(self) -> bool:
        return set(self._statuses) <= {"complete"}

    @property
    def needs_review(self) -> bool:
        return bool(self._to_review)

    def add(self, job: Job, entry: Entry) -> None:
        self._statuses[entry.status] += 1
        if entry.needs_review:
            self._to_review.append((job.given, entry.needs_review))

    def log(self) -> None:
        if self._statuses.total() > 1 or self._skipped:
            counts = ", ".join(f"{count:,} {status}" for status, count in sorted(self._statuses.items()))
            logger.info("{}: {}", counted(self._statuses.total(), "document"), counts)
        if self._skipped:
            logger.info(
                "{:,} had not changed since an earlier run; --force converts them again", self._skipped
            )
        if self._ignored:
            logger.info("ignored: {} without the suffix of a PDF or an image", counted(self._ignored, "file"))
        for name, pages in self._to_review[:MAX_NAMED_FILES]:
            log_review(name, pages)
        unnamed = len(self._to_review) - MAX_NAMED_FILES
        if unnamed > 0:
            logger.warning("needs review: {:,} more; see the manifest or the warnings above", unnamed)
