"""A job, and the limits on jobs."""

import os
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import platformdirs
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from ...pipeline import Document, Limits
from ...pipeline.document.errors import ErrorCode
from ...pipeline.document.findings import Finding
from ...pipeline.options import Mode
from ...pipeline.output import stem_of
from ..errors import ApiError, Code, ServiceCode
from .decisions import Decision

Status = Literal["queued", "running", "done", "failed"]
DocumentStatus = Literal["complete", "partial", "failed"]

# Release 0.1.0 stored a failed job's HTTP status, but no code.
_CODE_BY_STATUS: dict[int, Code] = {
    410: ServiceCode.JOB_INTERRUPTED,
    422: ErrorCode.FILE_UNREADABLE,
    503: ServiceCode.ENGINE_UNAVAILABLE,
    507: ServiceCode.DISK_FULL,
}


class JobLimits(Limits):
    max_upload_mb: PositiveInt = Field(default=1024, description="Of one request.")
    stall_seconds: PositiveFloat = Field(
        default=60, description="An upload that is silent for so long is closed."
    )
    max_queue: PositiveInt = Field(default=1000, description="Jobs that may wait.")
    keep_hours: float = Field(default=24, gt=0, le=100_000, description="How long an ended job is kept.")
    tokenizers: str = Field(
        default="", description="Those that a request may name as its chunk_tokenizer, parted by commas."
    )

    @property
    def allowed_tokenizers(self) -> set[str]:
        return {name.strip() for name in self.tokenizers.split(",")} - {""}


def now() -> datetime:
    return datetime.now(UTC)


class PageFinding(BaseModel):
    page: int
    finding: Finding


class Job(BaseModel):
    """As stored. A new field needs a default, so that older rows still load."""

    id: str = Field(default_factory=lambda: str(uuid4()))
    file_name: str
    mode: Mode
    pages: str | None = None
    word_boxes: bool = False
    has_password: bool = False  # the password itself is never stored
    is_transient: bool = False  # its caller holds the request open, so a restart drops it
    group: str | None = None  # jobs that one caller submitted together
    expires_with_group: bool = False  # the group makes one result, so it expires as a whole
    notes: str = ""  # private data of the front end that submitted it
    output: dict[str, Any] = {}  # the format and the output options that it was submitted with
    status: Status = "queued"
    attempts: int = 0
    page_numbers: list[int] = []
    page_count: int | None = None  # of the whole file
    error: str | None = None  # the cause; each front end adds its remedy
    error_code: Code | None = None
    error_status: int | None = None
    document_status: DocumentStatus | None = None
    needs_review: list[int] | None = None
    unread_pages: list[int] = []
    worst_finding: PageFinding | None = None
    decisions: tuple[Decision, ...] = ()  # in the row, so that they and `needs_review` change as one
    created: datetime = Field(default_factory=now)
    started: datetime | None = None
    finished: datetime | None = None

    @property
    def has_ended(self) -> bool:
        return self.status in ("done", "failed")

    @property
    def outlives_restart(self) -> bool:
        return not self.is_transient and not self.has_password

    @property
    def failure(self) -> ApiError | None:
        if self.status != "failed":
            return None
        status = self.error_status or 500
        code = self.error_code or _CODE_BY_STATUS.get(status, ServiceCode.INTERNAL_ERROR)
        return ApiError(status, code, self.error or "")

    @property
    def stem(self) -> str:
        return stem_of(self.file_name)


def outcome_of(document: Document) -> dict[str, object]:
    """The fields of a job that sum up its result, so that a list of jobs need load no document."""
    return {
        "document_status": document.status,
        "needs_review": document.needs_review,
        "unread_pages": [page.number for page in document.pages if page.status == "unread"],
        "worst_finding": _worst_finding(document),
    }


def _worst_finding(document: Document) -> PageFinding | None:
    """The first loss, on an unread page if there is one, or else the first doubt."""
    pages = sorted(document.pages, key=lambda page: page.status != "unread")
    for severity in ("loss", "review"):
        for page in pages:
            for finding in page.findings:
                if finding.severity == severity and finding.needs_review:
                    return PageFinding(page=page.number, finding=finding)
    return None


def plain_name(given: str | None) -> str:
    """A client's file name without folders, control characters or line breaks."""
    name = (given or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(letter for letter in name if unicodedata.category(letter) not in ("Cc", "Cs", "Zl", "Zp"))
    return name.strip() or "document"


def default_data_dir() -> Path:
    # Release 0.1.0 used this folder on macOS too, where the system's own is under ~/Library.
    released = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pagelift"
    if os.path.isdir(released):  # noqa: PTH112 (unlike Path.is_dir, it never raises PermissionError)
        return released
    return platformdirs.user_data_path("pagelift")
