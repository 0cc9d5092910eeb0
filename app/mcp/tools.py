"""The tools. An agent is shown their signatures and their docstrings."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from mcp.server.mcpserver import Context, Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import Field, FiniteFloat, StringConstraints

from ...pipeline import Box, EngineError, InputError
from ...pipeline.inspector import Inspector
from ..console.remedies import explain
from . import pictures
from .contents import Contents
from .folders import Folders
from .library import Library, OnProgress
from .outline import outline_of, tables_in
from .reading import numbered, read_table, read_text, select
from .replies import FileEntry, FileList, Hits, Outline, Reply, TableList, TableText, Text, first_entries
from .review import REMEDIES
from .search import search

DEFAULT_SIZE = 8000
MAX_NUMBER = 10**12

FilePath = Annotated[str, Field(max_length=4096, description="As list_documents gives it.")]
Offset = Annotated[int, Field(ge=0, le=MAX_NUMBER, description="To go on: the last reply's `next_offset`.")]
Size = Annotated[int, Field(ge=200, le=40_000, description="The most characters of Markdown.")]
Section = Annotated[int | None, Field(ge=1, description="A section's number in get_outline.")]
Pages = Annotated[
    Annotated[str, Field(max_length=500)] | int | None,
    Field(description="Such as 3 or 1-5,8,10-. They count from the file's first page, whatever is printed."),
]
Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Edges = Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)]


@dataclass(frozen=True)
class Tools:
    folders: Folders
    library: Library
    inspector: Inspector
    password: str | None = None

    def list_documents(
        self,
        contains: Annotated[str, Field(description="Only paths that have this text, in any case.")] = "",
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, FileList]:
        """List the PDFs, scans, Office files, web pages and books that can be read. It parses nothing."""
        entries = (
            FileEntry(path=name, bytes=size)
            for name, size in self.folders.documents()
            if contains.casefold() in name.casefold()
        )
        documents, next_offset = first_entries(islice(entries, offset, None), offset)
        return _result(FileList(documents=documents, next_offset=next_offset))

    async def get_outline(
        self, context: Context, path: FilePath, section: Section = None, offset: Offset = 0
    ) -> Annotated[CallToolResult, Outline]:
        """A document's title, length and numbered sections, with as many levels as fit. Start here.

        Give `section` to see the deeper levels inside it.
        """
        return await self._answer(context, path, lambda contents: outline_of(contents, section, offset))

    async def read(
        self,
        context: Context,
        path: FilePath,
        section: Section = None,
        pages: Pages = None,
        offset: Annotated[Offset, Field(description="A reply's `next_offset`, or a hit's `offset`.")] = 0,
        size: Size = DEFAULT_SIZE,
    ) -> Annotated[CallToolResult, Text]:
        """Read a section or some pages as Markdown, or with neither, the document from `offset` on."""
        return await self._answer(
            context,
            path,
            lambda contents: read_text(contents, select(contents, section, pages), offset, size),
        )

    async def search(
        self,
        context: Context,
        path: FilePath,
        query: Annotated[Query, Field(description="A few words or a phrase, in the document's language.")],
        section: Section = None,
        pages: Pages = None,
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, Hits]:
        """Find the paragraphs and table rows that have the query's words, with their pages and boxes.

        It matches words and their beginnings, not meaning. If no passage has all the words, those with
        some are given, and each says which are `missing`.
        """
        return await self._answer(
            context, path, lambda contents: search(contents, select(contents, section, pages), query, offset)
        )

    async def list_tables(
        self,
        context: Context,
        path: FilePath,
        section: Section = None,
        pages: Pages = None,
        offset: Offset = 0,
    ) -> Annotated[CallToolResult, TableList]:
        """List a document's tables, each with its number, caption, header and size."""
        return await self._answer(
            context, path, lambda contents: tables_in(contents, select(contents, section, pages), offset)
        )

    async def get_table(
        self,
        context: Context,
        path: FilePath,
        table: Annotated[int, Field(ge=1, description="Its number in list_tables or in a search's hit.")],
        offset: Offset = 0,
        size: Size = DEFAULT_SIZE,
    ) -> Annotated[CallToolResult, TableText]:
        """A table as Markdown. Each part of a long one has the header. A merged cell is repeated."""
        return await self._answer(context, path, lambda contents: read_table(contents, table, offset, size))

    async def look(
        self,
        context: Context,
        path: FilePath,
        page: Annotated[int, Field(ge=1, lt=10**9)] = 1,
        bbox: Annotated[
            Edges | None, Field(description="x0, y0, x1, y1, in points from the top left.")
        ] = None,
        image: Annotated[str | None, Field(description="A figure's link, as images/page-1-1.png.")] = None,
    ) -> Image:
        """See a page, a region of it or a figure, as a picture: for a chart, or to check a doubtful text.

        Only PDFs and scans have pages to draw. In other files, give `image`.
        """
        with _tool_errors():
            file = self.folders.file_named(path)
            if image:
                parsed = await self.library.parsed(file, _reporter(context))
                picture = await asyncio.to_thread(pictures.figure_picture, parsed.image(image))
            elif bbox:
                contents = await self.library.contents(file, _reporter(context))
                chosen = numbered(contents.pages, page, "page")
                picture = await asyncio.to_thread(
                    pictures.region_picture, self.inspector, file, chosen, Box.between(*bbox), self.password
                )
            else:
                picture = await asyncio.to_thread(
                    pictures.page_picture, self.inspector, file, page, self.password
                )
        return Image(data=picture, format="jpeg")

    async def _answer(
        self, context: Context, path: str, reply_from: Callable[[Contents], Reply]
    ) -> CallToolResult:
        with _tool_errors():
            contents = await self.library.contents(self.folders.file_named(path), _reporter(context))
        return _result(await asyncio.to_thread(reply_from, contents))


def _result(reply: Reply) -> CallToolResult:
    """The SDK would indent the JSON and keep its nulls, which costs an agent tokens."""
    return CallToolResult(
        content=[TextContent(type="text", text=reply.to_json())],
        structured_content=reply.model_dump(mode="json", exclude_none=True),
    )


def _reporter(context: Context) -> OnProgress:
    return lambda done, total: context.report_progress(done, total, f"{done} of {total} pages read")


@contextmanager
def _tool_errors() -> Iterator[None]:
    """The SDK hides the message of any other kind of error."""
    try:
        yield
    except InputError as error:
        raise ToolError(f"{explain(error, REMEDIES)} [{error.code}]") from None
    except EngineError as error:
        raise ToolError(str(error)) from None
    except OSError as error:
        raise ToolError(f"the file or its result cannot be read or kept ({error.strerror})") from None
