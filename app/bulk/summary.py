"""The last lines of a run: how many documents ended how, and which pages need review."""

from collections import Counter

from loguru import logger

from ..console.wording import counted, named_pages
from .jobs import Job
from .manifest import Entry, RunErrorCode
from .plan import Plan

MAX_NAMED_FILES = 10


class Summary:
    """Files that an earlier run finished count as if this run had converted them."""

    def __init__(self, plan: Plan) -> None:
        self._statuses = Counter(entry.status for entry in plan.untried)
        self._left_out = sum(entry.error_code == RunErrorCode.LEFT_OUT for entry in plan.untried)
        self._ignored = self._statuses.pop("ignored", 0) - self._left_out
        self._has_failure = "failed" in self._statuses
        self._skipped = len(plan.finished)
        self._to_review: list[tuple[str, list[int]]] = []  # a file's name, and its pages
        for job, entry in plan.finished.items():
            self.add(job, entry)

    @property
    def has_succeeded(self) -> bool:
        """Whether every document but the optional ones is complete, and any at all was read."""
        return not self._has_failure and bool(self._statuses.keys() & {"complete", "partial"})

    @property
    def is_flawless(self) -> bool:
        return set(self._statuses) <= {"complete"} and not self._to_review

    def add(self, job: Job, entry: Entry) -> None:
        self._statuses[entry.status] += 1
        is_excused = job.is_optional and (entry.has_result or entry.status == "ignored")
        self._has_failure |= entry.status != "complete" and not is_excused
        if entry.needs_review:
            self._to_review.append((job.given, entry.needs_review))

    def log(self) -> None:
        if self._statuses.total() > 1 or self._skipped:
            counts = ", ".join(f"{count:,} {status}" for status, count in sorted(self._statuses.items()))
            review = f"; {self._review()}" if self._to_review else ""
            logger.info("{}: {}{}", counted(self._statuses.total(), "document"), counts, review)
        elif self._to_review:
            logger.warning("{}", self._review())
        if self._skipped:
            logger.info(
                "{:,} had not changed since an earlier run; --force converts them again", self._skipped
            )
        if self._ignored:
            logger.info("ignored: {} of other kinds", counted(self._ignored, "file"))
        if self._left_out:
            logger.info("ignored: {:,} hidden, linked twice, or inside the output", self._left_out)

    def _review(self) -> str:
        named = [f"{name}, {named_pages(pages)}" for name, pages in self._to_review[:MAX_NAMED_FILES]]
        unnamed = len(self._to_review) - len(named)
        if unnamed:
            named.append(f"{unnamed:,} more, which the manifest names")
        return f"needs review: {'; '.join(named)}"
