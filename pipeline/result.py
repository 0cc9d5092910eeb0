"""The result of parsing one file."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, Self, Unpack

from pydantic import BaseModel, Field, SkipValidation, ValidationError, computed_field, model_validator

from .disk import expand_home
from .document.captions import link_captions
from .document.errors import ErrorCode, InputError
from .document.form_fields import FormField
from .document.schema import Block, Page
from .document.upgrade import upgrade
from .options import DEFAULT_CHUNK_SIZE, RenderKeywords, RenderOptions, with_render_keywords
from .output import read_images, result_files, write_result
from .render.chunks import Chunk
from .render.formats import RenderRequest, document_chunks, format_named
from .render.table_data import Table, tables_of
from .render.visible import without_images
from .runtime.original import OriginalFile
from .saved import decoded


class Document(BaseModel):
    schema_version: Literal[1] = 1
    file_name: str
    sha256: str  # of the file
    title: str | None = None
    pages: list[Page]
    blocks: list[Block]  # in reading order, page furniture included
    # By `Block.image` and `CellPicture.image`.
    images: SkipValidation[Mapping[str, bytes]] = Field(default={}, exclude=True, repr=False)

    @model_validator(mode="after")
    def _upgraded(self) -> Self:
        upgrade(self.pages, self.blocks)
        if all(block.caption_of is None for block in self.blocks):  # stored before captions were linked
            link_captions(self.blocks)
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A saved JSON file, with those of its images that lie beside it. Raises `InputError`."""
        path = Path(expand_home(path))
        try:
            document = cls.model_validate_json(decoded(path.read_bytes()))
        except OSError as error:
            raise InputError(path, f"it cannot be read ({error.strerror}); check the path") from None
        except UnicodeDecodeError:
            raise _not_a_document(path, "it is not text") from None
        except ValidationError as error:
            raise _load_error(path, error) from None
        images = [image for block in document.blocks for image in block.image_paths]
        document.images = read_images(path.parent, images)
        return document

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["complete", "partial", "failed"]:
        if all(page.status != "unread" for page in self.pages):
            return "complete"
        is_damaged = any(finding.code.is_unmeasured_loss for page in self.pages for finding in page.findings)
        has_salvage = is_damaged and any(block.text for block in self.blocks)
        return "partial" if has_salvage or any(page.status == "read" for page in self.pages) else "failed"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def needs_review(self) -> list[int]:
        """The numbers of the pages with a finding of `review` or `loss`."""
        return [page.number for page in self.pages if page.needs_review]

    @property
    def fields(self) -> list[FormField]:
        """A form's names, values and tick states, page by page."""
        return [field for page in self.pages for field in page.fields or ()]

    @property
    def tables(self) -> list[Table]:
        return tables_of(self.blocks)

    @property
    def markdown(self) -> str:
        return self.render()

    @with_render_keywords
    def render(self, format: str = "markdown", **options: Unpack[RenderKeywords]) -> str:
        """In a format that is text, such as `markdown`, `json`, or `chunks` in JSON Lines."""
        request = RenderRequest(self, RenderOptions.of(options))
        chosen = format_named(format)
        text = None if chosen.needs_original else chosen.render(request)
        if not isinstance(text, str):
            raise ValueError(f"the format {format} is not text; use to_bytes or save")
        return text

    @with_render_keywords
    def to_bytes(
        self,
        format: str,
        *,
        original: str | os.PathLike[str] | None = None,
        password: str | None = None,
        **options: Unpack[RenderKeywords],
    ) -> bytes:
        """In any format. `original` is the file that was parsed, for a format that is made from it."""
        request = self._request(options, original, password)
        return format_named(format, original is not None).content(request)

    @with_render_keywords
    def to_markdown(self, **options: Unpack[RenderKeywords]) -> str:
        return self.render(**options)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True)

    def without_images(self) -> Self:
        return self.model_copy(update={"blocks": without_images(self.blocks), "images": {}})

    @with_render_keywords
    def chunks(self, *, size: int = DEFAULT_CHUNK_SIZE, **options: Unpack[RenderKeywords]) -> list[Chunk]:
        """Pieces of Markdown that follow the headings. `size` is short for `chunk_size`."""
        return document_chunks(self, RenderOptions.of({"chunk_size": size, **options}))

    @with_render_keywords
    def save(
        self,
        folder: str | os.PathLike[str],
        *,
        formats: Iterable[str] = (),
        original: str | os.PathLike[str] | None = None,
        password: str | None = None,
        **options: Unpack[RenderKeywords],
    ) -> Path:
        """Write `<name>.md`, `<name>.json`, `images/` and any more `formats`. Gives the Markdown's path."""
        folder = Path(expand_home(folder))
        request = self._request(options, original, password)
        return write_result(folder, result_files(request, folder.resolve().name, formats))

    def _request(
        self, options: RenderKeywords, original: str | os.PathLike[str] | None, password: str | None
    ) -> RenderRequest:
        file = None if original is None else OriginalFile(Path(expand_home(original)), self.sha256, password)
        return RenderRequest(self, RenderOptions.of(options), file)


def _load_error(path: Path, error: ValidationError) -> InputError:
    first = error.errors()[0]
    if first["loc"] == ("schema_version",):
        cause = "its schema_version is not one that this Pagelift knows; upgrade Pagelift"
        return InputError(path, cause, ErrorCode.SCHEMA_TOO_NEW)
    where = ".".join(map(str, first["loc"])) or "the file"
    return _not_a_document(path, f"{where}: {first['msg']}")


def _not_a_document(path: Path, detail: str) -> InputError:
    cause = f"it is not a document that Pagelift saved ({detail}); give the .json from `parse`"
    return InputError(path, cause, ErrorCode.NOT_A_DOCUMENT)
