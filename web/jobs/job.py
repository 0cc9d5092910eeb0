"""A job, and the limits on jobs."""

import os
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel, Field, PositiveInt

from ...pipeline import Limits
from ...pipeline.options import Mode
from ...pipeline.output import stem_of

Status = Literal["queued", "running", "done", "failed"]


class JobLimits(Limits):
    max_upload_mb: PositiveInt = Field(default=1024, description="Of one request.")
    max_queue: PositiveInt = Field(default=1000, description="Jobs that may wait.")
    keep_hours: float = Field(default=24, gt=0, le=100_000, description="How long an ended job is kept.")


def now() -> datetime:
    return datetime.now(UTC)


class Job(BaseModel):
    """As stored. A new field needs a default, so that older rows still load."""

    id: str = Field(default_factory=lambda: str(uuid4()))
    file_name: str
    mode: Mode
    pages: str | None = None
    has_password: bool = False  # the password itself is never stored
    is_transient: bool = False  # its caller is waiting on the line, so it need not outlive the server
    group: str | None = None  # jobs that one caller submitted together
    expires_with_group: bool = False  # they make one result, which must not lose a part
    notes: str = ""  # whatever the front end that submitted it needs to remember
    status: Status = "queued"
    attempts: int = 0
    page_numbers: list[int] = []
    error: str | None = None
    error_status: int | None = None
    document_status: Literal["complete", "partial", "failed"] | None = None
    created: datetime = Field(default_factory=now)
    started: datetime | None = None
    finished: datetime | None = None

    @property
    def has_ended(self) -> bool:
        return self.status in ("done", "failed")

    @property
    def stem(self) -> str:
        return stem_of(self.file_name)


def plain_name(given: str | None) -> str:
    """A client's name without its folders, or anything that could steer a header, a log or a terminal."""
    name = (given or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(letter for letter in name if unicodedata.category(letter) not in ("Cc", "Cs", "Zl", "Zp"))
    return name.strip() or "document"


def default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pagelift"
