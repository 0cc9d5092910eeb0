"""The last lines of a run: how it went, and what deserves a second look."""

from collections import Counter
from pathlib import Path

from loguru import logger

from ..pipeline import Document
from ..pipeline.page_ranges import format_ranges

MAX_NAMED_FILES = 10


class Summary:
    def __init__(self) -> None:
        self._statuses = Counter[str]()
        self._doubts: list[str] = []
        self._doubtful_files = 0

    @property
    def all_complete(self) -> bool:
        return set(self._statuses) <= {"complete"}

    def add_failure(self) -> None:
        self._statuses["failed"] += 1

    def add(self, path: Path, document: Document) -> None:
        self._statuses[document.status] += 1
        if pages := [block.page for block in document.blocks if block.is_doubtful]:
            self._doubtful_files += 1
            if len(self._doubts) < MAX_NAMED_FILES:
                where = f"page{'s' * (len(set(pages)) > 1)} {format_ranges(sorted(set(pages)))}"
                self._doubts.append(f"{path} has {_counted(len(pages), 'doubtful block')}, on {where}")

    def log(self) -> None:
        if self._statuses.total() > 1:
            counts = ", ".join(f"{count} {status}" for status, count in sorted(self._statuses.items()))
            logger.info("{} documents: {}", self._statuses.total(), counts)
        for doubt in self._doubts:
            logger.warning("to check: {}", doubt)
        if more := self._doubtful_files - len(self._doubts):
            logger.warning("to check: {} more, named in the warnings above", _counted(more, "document"))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
