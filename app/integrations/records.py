"""Files as records of text with flat metadata, which is all that a vector store takes."""

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from loguru import logger

from ...pipeline import Chunk, Document, InputError, Mode, Parser
from ...pipeline.disk import expand_home
from ...pipeline.options import RenderKeywords, RenderOptions, checked
from ...pipeline.readers.formats import SUFFIXES, suffix_of
from ...pipeline.render.formats import document_chunks
from ...pipeline.render.sizes import measure_of
from ..bulk.listing import list_files
from ..bulk.places import STANDARD

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Split = Literal["chunks", "none"]
Metadata = dict[str, str | int | float | bool]

HEADING_SEPARATOR = " > "


class Record(NamedTuple):
    id: str
    text: str
    metadata: Metadata


def record_options(given: RenderKeywords) -> RenderOptions:
    """No image files are written, so by default a record links to none."""
    return RenderOptions.of({"images": "omit", **given})


@dataclass(frozen=True)
class RecordReader:
    """Parses each file only when its first record is asked for."""

    split: Split
    mode: Mode
    parser: Parser | None
    password: str | None
    skip_errors: bool
    options: RenderOptions

    def __post_init__(self) -> None:
        checked("split", self.split, Split)
        checked("mode", self.mode, Mode)
        measure_of(self.options.chunk_tokenizer)  # a bad one fails now, and not after the first file

    def of_paths(self, paths: Paths) -> Iterator[Record]:
        return self.of_files((path, str(path)) for path in _files(paths))

    def of_files(self, files: Iterable[tuple[Path | bytes, str]]) -> Iterator[Record]:
        """Each is a path or the content, with the name by which it is cited."""
        copies: Counter[str] = Counter()
        with contextlib.nullcontext(self.parser) if self.parser else Parser(mode=self.mode) as parser:
            for file, source in files:
                try:
                    document = parser.parse(file, name=source, password=self.password)
                except InputError as error:
                    if not self.skip_errors:
                        raise
                    logger.warning("{}", error)
                    continue
                if document.status != "complete":  # a page that was not read may be in no record
                    logger.warning("{}: some pages were not read; see {}", source, document.needs_review)
                copies[document.sha256] += 1
                copy = copies[document.sha256]
                for record in self._records(document, source):
                    yield record._replace(id=f"{record.id}-{copy}") if copy > 1 else record

    def _records(self, document: Document, source: str) -> Iterator[Record]:
        shared: Metadata = {
            "source": source,
            "file_name": document.file_name,
            "sha256": document.sha256,
            "title": document.title or "",
            "status": document.status,
        }
        if self.split == "none":
            own: Metadata = {"page_count": len(document.pages), "needs_review": bool(document.needs_review)}
            yield Record(document.sha256, document.render(**self.options.model_dump()), shared | own)
            return
        for index, chunk in enumerate(document_chunks(document, self.options)):
            yield Record(chunk.id, chunk.embedding_text, shared | {"chunk_index": index} | _metadata(chunk))


def _metadata(chunk: Chunk) -> Metadata:
    return {
        "headings": HEADING_SEPARATOR.join(chunk.headings),
        "kinds": ",".join(chunk.kinds),
        "page": chunk.pages[0],
        "last_page": chunk.pages[-1],
        "locations": json.dumps([place.model_dump() for place in chunk.locations], separators=(",", ":")),
        "needs_review": chunk.needs_review,
    }


def listed(paths: Paths) -> list[str | os.PathLike[str]]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _files(paths: Paths) -> Iterator[Path]:
    """A folder stands for the documents under it, as it does for `pagelift parse`."""
    for given in listed(paths):
        path = Path(expand_home(given))
        if not path.is_dir():
            yield path
            continue
        for found in list_files(str(path), STANDARD):
            if found.error or (not found.left_out and suffix_of(found.place) in SUFFIXES):
                yield Path(found.place)
