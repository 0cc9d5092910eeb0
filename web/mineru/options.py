"""What a MinerU caller may ask for, and what that means here."""

from itertools import count
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from ...pipeline.options import Mode

PAGE_ID_LIMIT = 10**8  # an end at or past it means the last page
BACKENDS = (
    "pipeline",
    *(f"hybrid-{name}" for name in ("engine", "auto-engine", "http-client")),
    *(f"vlm-{name}" for name in ("engine", "auto-engine", "http-client", "transformers", "sglang-client")),
    *(f"vlm-{name}-engine" for name in ("vllm", "vllm-async", "lmdeploy", "mlx", "sglang")),
)


class Wanted(BaseModel):
    """Which files to make."""

    markdown: bool = True
    content_list: bool = True
    middle: bool = True
    model: bool = True
    images: bool = True
    original: bool = True
    layout: bool = True
    text_only: bool = False  # in the Markdown: no figures and no tables


class Options(BaseModel):
    backend: str = "hybrid-engine"
    method: Literal["auto", "txt", "ocr"] = "auto"
    effort: Literal["medium", "high"] = "medium"
    formulas: bool = True
    tables: bool = True
    start: int = Field(default=0, ge=0, lt=PAGE_ID_LIMIT)  # from 0
    end: int | None = None  # included; None or less than 0 is the last page

    @field_validator("backend")
    @classmethod
    def _known(cls, backend: str) -> str:
        if backend not in BACKENDS:
            raise ValueError(f"give one of {', '.join(BACKENDS)}")
        return backend

    @property
    def family(self) -> str:
        return self.backend.partition("-")[0]

    @property
    def mode(self) -> Mode:
        return "vlm" if self.family == "vlm" or self.method == "ocr" else "auto"

    @property
    def folder(self) -> str:
        return {"pipeline": self.method, "vlm": "vlm", "hybrid": f"hybrid_{self.method}"}[self.family]

    @property
    def pages(self) -> str:
        first = self.start + 1
        if self.end is None or not 0 <= self.end < PAGE_ID_LIMIT:
            return f"{first}-"
        return f"{first}-{self.end + 1}"


def distinct_stems(stems: list[str]) -> list[str]:
    """Make the stems unique, ignoring case: a second `name` becomes `name_2`."""
    taken: dict[str, str] = {}
    for stem in stems:
        names = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken[name.casefold()] = name
    return list(taken.values())
