"""A reader for LlamaIndex."""

from collections.abc import Iterator
from typing import Any, Unpack

from fsspec import AbstractFileSystem

from ...pipeline import Mode, Parser
from ...pipeline.options import RenderKeywords
from .records import Paths, RecordReader, Split, listed, record_options

try:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
except ModuleNotFoundError as error:
    raise ImportError("the reader needs LlamaIndex; run pip install 'pagelift[llama-index]'") from error

__all__ = ["PageliftReader"]

SHOWN_TO_LLM = ("file_name", "page", "needs_review")


class PageliftReader(BaseReader):
    """Reads files and folders as chunks, or each file whole with `split="none"`.

    `parser` is one to share, in place of a new one in `mode`. `options` are those of `Document.render`.
    """

    def __init__(
        self,
        *,
        split: Split = "chunks",
        mode: Mode = "auto",
        parser: Parser | None = None,
        password: str | None = None,
        skip_errors: bool = False,
        **options: Unpack[RenderKeywords],
    ) -> None:
        self._reader = RecordReader(split, mode, parser, password, skip_errors, record_options(options))

    def lazy_load_data(
        self, paths: Paths, extra_info: dict[str, Any] | None = None, fs: AbstractFileSystem | None = None
    ) -> Iterator[Document]:
        """`SimpleDirectoryReader` gives `extra_info`, which is more metadata, and `fs` for a remote store."""
        if fs:
            records = self._reader.of_files((fs.cat_file(str(path)), str(path)) for path in listed(paths))
        else:
            records = self._reader.of_paths(paths)
        for record in records:
            yield Document(
                id_=record.id,
                text=record.text,
                metadata=record.metadata | (extra_info or {}),
                # The text has its headings already, and has been sized without these.
                excluded_embed_metadata_keys=list(record.metadata),
                excluded_llm_metadata_keys=[key for key in record.metadata if key not in SHOWN_TO_LLM],
            )
