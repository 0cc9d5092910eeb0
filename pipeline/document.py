"""The result of parsing one file."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from .output import write_result
from .render.markdown import render_markdown
from .schema import Block, Page


class Document(BaseModel):
    schema_version: Literal[1] = 1
    file_name: str
    pages: list[Page]
    blocks: list[Block]  # in reading order, page furniture included
    images: dict[str, bytes] = Field(default={}, exclude=True, repr=False)  # by `Block.image`

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["complete", "partial", "failed"]:
        unread = sum(page.status == "unread" for page in self.pages)
        if not unread:
            return "complete"
        return "partial" if any(page.status == "read" for page in self.pages) else "failed"

    @property
    def markdown(self) -> str:
        return render_markdown(self.blocks)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write `<name>.md`, `<name>.json` and `images/` into `folder`, and give the Markdown's path."""
        return write_result(Path(folder), self.markdown, self.to_json(), self.images)
