"""The choices that a caller has in how a document is read and written."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar, get_args

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

Mode = Literal["auto", "vlm", "text"]
Layout = Literal["auto", "rules"]  # of a page with a text layer: by a model, or by geometry alone
# "auto" is a pipe table unless a cell spans or the header has several rows.
TableFormat = Literal["auto", "pipe", "html"]

DEFAULT_CHUNK_SIZE = 2000  # characters
MIN_CHUNK_SIZE = 100  # characters

# The makers' other recognisers. The default one reads Chinese, Japanese and languages in the Latin script.
OcrLanguage = Literal[
    "default", "arabic", "cyrillic", "devanagari", "el", "eslav", "korean", "latin", "ta", "te", "th"
]
DEFAULT_OCR_MODEL = "PP-OCRv6_small"
NO_OCR = "none"

Choice = TypeVar("Choice", bound=str)


class OcrSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PAGELIFT_", env_ignore_empty=True, frozen=True)

    ocr_model: str = Field(
        default=DEFAULT_OCR_MODEL,
        description=f"A name such as {DEFAULT_OCR_MODEL}, a folder with det/ and rec/, or {NO_OCR}.",
    )
    ocr_language: OcrLanguage = Field(
        default="default", description="The recogniser, for a script that the default one lacks."
    )

    @property
    def is_folder(self) -> bool:
        path = Path(self.ocr_model).expanduser()
        return self.ocr_model != NO_OCR and (
            path.is_absolute() or self.ocr_model.startswith(".") or path.is_dir()
        )

    @property
    def choices(self) -> tuple[str, ...]:
        """For a fingerprint. The defaults add nothing, so that what release 0.1.0 finished stays finished."""
        own = (self.ocr_model, self.ocr_language)
        return () if own == (DEFAULT_OCR_MODEL, "default") else own


@dataclass(frozen=True)
class ReadOptions:
    mode: Mode = "auto"
    layout: Layout = "auto"
    prefers_vlm: bool = False  # the VLM is fast enough here to read every scan


@dataclass(frozen=True)
class RenderOptions:
    page_markers: bool = False
    tables: TableFormat = "auto"
    chunk_size: int = DEFAULT_CHUNK_SIZE

    def __post_init__(self) -> None:
        checked("tables", self.tables, TableFormat)


def checked(name: str, value: Choice, choices: object) -> Choice:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value
