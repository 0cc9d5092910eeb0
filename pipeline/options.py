"""The choices that a caller has in how a document is read and written."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

Mode = Literal["auto", "vlm", "text"]
Layout = Literal["auto", "rules"]  # of a page with a text layer: by a model, or by geometry alone
# "auto" is a pipe table unless a cell spans or the header has several rows.
TableFormat = Literal["auto", "pipe", "html", "compact"]
ImageMode = Literal["files", "embed", "omit"]

DEFAULT_CHUNK_SIZE = 2000  # characters
MIN_CHUNK_SIZE = 100  # characters

# The makers' other recognisers. The default one reads Chinese, Japanese and languages in the Latin script.
OcrLanguage = Literal[
    "default", "arabic", "cyrillic", "devanagari", "el", "eslav", "korean", "latin", "ta", "te", "th"
]
DEFAULT_OCR_MODEL = "PP-OCRv6_small"
NO_OCR = "none"

Choice = TypeVar("Choice", bound=str)
Method = TypeVar("Method", bound=Callable[..., Any])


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
    word_boxes: bool = False


class RenderOptions(BaseModel, frozen=True, extra="forbid"):
    """Each field is a flag of `parse` and `render`, a keyword in Python, and a field of the service."""

    page_markers: bool = Field(default=False, description="Put <!-- page N --> before each page.")
    tables: TableFormat = Field(default="auto", description="auto: a pipe table, or HTML if a cell spans.")
    images: ImageMode = Field(
        default="files",
        description="Link to the images' files, embed them, or omit them and keep their text.",
    )
    keep_furniture: bool = Field(default=False, description="Keep running heads, footers and page numbers.")
    chunk_size: int = Field(
        default=DEFAULT_CHUNK_SIZE,
        ge=MIN_CHUNK_SIZE,
        description=f"The most characters in a chunk, or tokens with a tokenizer. At least {MIN_CHUNK_SIZE}.",
    )
    chunk_tokenizer: str | None = Field(
        default=None, min_length=1, description="Count a chunk's size in the tokens of this tokenizer."
    )
    chunk_overlap: int = Field(
        default=0, ge=0, description="How much of a chunk's end the next one repeats, counted like its size."
    )

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.chunk_overlap >= self.chunk_size:
            raise ValueError("a chunk's overlap must be less than its size")
        return self

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """Raises a `ValueError` of one line, or a `TypeError` for a name that is no option's."""
        for name in given.keys() - cls.model_fields.keys():
            raise TypeError(f"{name!r} is not an option; choose among {', '.join(cls.model_fields)}")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise ValueError(fault["msg"].removeprefix("Value error, ")) from None
            name = str(fault["loc"][0])
            if fault["type"] == "literal_error":
                checked(name, fault["input"], cls.model_fields[name].annotation)
            rule = (
                fault["msg"].replace("Input should", "must").replace("greater than or equal to", "at least")
            )
            raise ValueError(f"{name} {rule}, not {fault['input']!r}") from None

    @property
    def implied_formats(self) -> list[str]:
        """Whoever gives an option of the chunks wants chunks."""
        return ["chunks"] if any(name.startswith("chunk_") for name in self.model_fields_set) else []

    @property
    def later_choices(self) -> dict[str, object]:
        """Those that release 0.1.0 lacked, where they differ from their defaults."""
        return self.model_dump(exclude_defaults=True, exclude={"page_markers", "tables", "chunk_size"})


class RenderKeywords(TypedDict, total=False):
    """The fields of `RenderOptions`, for type checkers."""

    page_markers: bool
    tables: TableFormat
    images: ImageMode
    keep_furniture: bool
    chunk_size: int
    chunk_tokenizer: str | None
    chunk_overlap: int


def with_render_keywords(method: Method) -> Method:
    """Spell out a method's `**options` in its signature, with their defaults, for `help` and for editors."""
    signature = inspect.signature(method)
    *parameters, _ = signature.parameters.values()
    for name, field in RenderOptions.model_fields.items():
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters.append(
            inspect.Parameter(name, keyword, default=field.default, annotation=field.annotation)
        )
    method.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return method


def checked(name: str, value: Choice, choices: object) -> Choice:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value
