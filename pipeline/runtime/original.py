"""The file that a document was read from, for the formats that are made from it."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..document.errors import InputError
from ..limits import Limits
from .fingerprint import file_digest
from .pool import PageWorkers
from .scheduling import PageTask

SECONDS_A_PAGE = 3.0  # beyond the limit on one task, for one that goes through a whole file


@dataclass(frozen=True)
class OriginalFile:
    path: Path
    sha256: str  # as its document records it
    password: str | None = field(default=None, repr=False)
    limits: Limits = field(default_factory=Limits)

    def ask(self, operation: str, *arguments: object, pages: int = 1) -> Any:
        """Have a page worker open the file, since only those may. Raises `InputError`."""
        if file_digest(self.path) != self.sha256:
            raise InputError(self.path, "it is not the file that this document was read from; give that one")
        limits = self.limits.model_copy(
            update={"page_seconds": self.limits.page_seconds + SECONDS_A_PAGE * pages}
        )
        with (
            closing(PageWorkers(limits, 1)) as workers,
            workers.opened(PageTask(), self.path, self.password) as contents,
        ):
            return contents.run(operation, contents.source, *arguments)
