"""The last lines of a run: how it went, and what deserves a second look."""

from collections import Counter

from loguru import logger

from ...pipeline.page_ranges import format_ranges
from .converter import Outcome
from .manifest import Entry

MAX_NAMED_FILES = 10


class Summary:
    def __init__(self) -> None:
        self._statuses = Counter[str]()
        self._doubts: list[str] = []
        self.skipped = self._ignored = self._doubtful_files = 0

    @property
    def all_complete(self) -> bool:
        return set(self._statuses) <= {"complete"}

    def add_untried(self, entry: Entry) -> None:
        if entry.status == "ignored":
            self._ignored += 1
        else:
            self._statuses[entry.status] += 1

    def add_skipped(self, entry: Entry) -> None:
        self._statuses[entry.status] += 1
        self.skipped += 1

    def add(self, outcome: Outcome) -> None:
        self._statuses[outcome.entry.status] += 1
        if pages := outcome.doubtful_pages:
            self._doubtful_files += 1
            if len(self._doubts) < MAX_NAMED_FILES:
                where = f"page{'s' * (len(set(pages)) > 1)} {format_ranges(sorted(set(pages)))}"
                self._doubts.append(
                    f"{outcome.job.given} has {counted(len(pages), 'doubtful block')}, on {where}"
                )

    def log(self) -> None:
        if self._statuses.total() > 1 or self.skipped:
            counts = ", ".join(f"{count:,} {status}" for status, count in sorted(self._statuses.items()))
            logger.info("{}: {}", counted(self._statuses.total(), "document"), counts)
        if self.skipped:
            logger.info(
                "{:,} had not changed since an earlier run; --force converts them again", self.skipped
            )
        if self._ignored:
            logger.info("ignored: {} without the suffix of a PDF or an image", counted(self._ignored, "file"))
        for doubt in self._doubts:
            logger.warning("to check: {}", doubt)
        if more := self._doubtful_files - len(self._doubts):
            logger.warning("to check: {} more, named in the warnings above", counted(more, "document"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
