"""A document loader for LangChain."""

from collections.abc import Iterator
from typing import Unpack

from ...pipeline import Mode, Parser
from ...pipeline.options import RenderKeywords
from .records import Paths, RecordReader, Split, listed, record_options

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ModuleNotFoundError as error:
    raise ImportError("the loader needs LangChain; run pip install 'pagelift[langchain]'") from error

__all__ = ["PageliftLoader"]


class PageliftLoader(BaseLoader):
    """Loads files and folders as chunks, or each file whole with `split="none"`.

    `parser` is one to share, in place of a new one in `mode`. `options` are those of `Document.render`.
    """

    def __init__(
        self,
        paths: Paths,
        *,
        split: Split = "chunks",
        mode: Mode = "auto",
        parser: Parser | None = None,
        password: str | None = None,
        skip_errors: bool = False,
        **options: Unpack[RenderKeywords],
    ) -> None:
        self._paths = listed(paths)
        self._reader = RecordReader(split, mode, parser, password, skip_errors, record_options(options))

    def lazy_load(self) -> Iterator[Document]:
        for record in self._reader.of_paths(self._paths):
            yield Document(id=record.id, page_content=record.text, metadata=record.metadata)
