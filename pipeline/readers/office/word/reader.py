"""A Word document as one page: its body, its notes and comments, and its headers and footers."""

from dataclasses import replace

from .....layout.regions import Kind
from ....document.errors import ErrorCode, ReadError
from ....document.file_info import FileInfo
from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ...detection import Input
from ...flowing.content import PageContent
from ...flowing.embedded import read_embedded
from ...flowing.encodings import decoded
from ...flowing.tables import as_lines
from ...interface import FlowingPage
from ..markup import Element, local_name, qn
from ..package import Package, Part
from .context import Context
from .numbering import Numbering
from .outline import shape_outline
from .revisions import accepted
from .story import read_story
from .styles import Styles
from .survey import survey

_SERIES = {"footnote": "", "endnote": "e", "comment": "c"}


class WordReader:
    def __init__(self, source: Input) -> None:
        self._source = source

    def describe(self) -> FileInfo:
        package = Package(self._source.path, self._source.limits)
        _body_of(package.main)  # so that a damaged file is refused as a whole
        return FileInfo(1, package.title)

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent("docx", number)
        document = _Document(self._source, page)
        blocks = document.body()
        return page.finish(
            [*document.furniture(Kind.PAGE_HEADER), *blocks, *document.furniture(Kind.PAGE_FOOTER)]
        )


class _Document:
    def __init__(self, source: Input, page: PageContent) -> None:
        main = Package(source.path, source.limits).main
        self._source = source
        self._main = main
        self._page = page
        self._body = accepted(_body_of(main))
        styles = Styles(self._xml("styles"))
        self._context = Context(
            part=main,
            page=page,
            limits=source.limits,
            styles=styles,
            numbering=Numbering(self._xml("numbering"), styles, page),
            read_story=read_story,
            read_note=self._note,
            read_embedded=self._embedded,
            survey=survey(self._body, styles),
        )
        self._unread_notes: dict[tuple[str, str | None], tuple[Element, Part]] = {}
        self._markers: dict[tuple[str, str | None], list[Span]] = {}
        for kind in _SERIES:
            for part in main.every(f"{kind}s"):
                for note in self._optional(part):
                    self._unread_notes[kind, note.get(qn("w:id"))] = note, part

    def body(self) -> list[Block]:
        blocks = read_story(self._body, self._context)
        shape_outline(blocks)
        return blocks

    def furniture(self, kind: Kind) -> list[Block]:
        """Each different header or footer once, without its pictures."""
        name = "w:headerReference" if kind is Kind.PAGE_HEADER else "w:footerReference"
        ids = dict.fromkeys(reference.get(qn("r:id")) for reference in self._body.iter(qn(name)))
        found = {}
        for part in filter(None, map(self._main.related, ids)):
            context = replace(self._context, part=part, page=PageContent("docx", 1))
            block = self._page.text(as_lines(read_story(self._optional(part), context)), kind)
            found[block.text] = block
        return list(found.values())

    def _xml(self, kind: str) -> Element | None:
        part = self._main.first(kind)
        return self._optional(part) if part else None

    def _optional(self, part: Part) -> Element:
        """Empty if it is damaged, since the body can be read without it."""
        try:
            return accepted(part.xml)
        except ReadError:
            self._page.report(
                FindingCode.PAGE_DAMAGED, f"the part {part.name!r} is damaged, and was left out"
            )
            return self._body.makeelement("empty")

    def _note(self, reference: Element) -> tuple[list[Span], list[Block]]:
        kind = local_name(reference).removesuffix("Reference")
        key = kind, reference.get(qn("w:id"))
        if key in self._markers:
            return self._markers[key], []
        self._markers[key] = []  # a note may name itself
        if key not in self._unread_notes:
            self._page.report(FindingCode.TEXT_UNREAD, f"the text of a {kind} is missing from the file")
            return [], []
        note, part = self._unread_notes.pop(key)
        blocks = read_story(note, replace(self._context, part=part))
        spans = as_lines(blocks)
        if spans and kind == "comment":
            author = note.get(qn("w:author"))
            spans.insert(0, Span(text=f"Comment by {author}: " if author else "Comment: "))
        if spans:
            self._markers[key] = [self._page.note(spans, series=_SERIES[kind])]
        return self._markers[key], [block for block in blocks if block.kind is Kind.FIGURE]

    def _embedded(self, part: Part) -> list[Block] | None:
        try:
            content = part.content
        except ReadError:
            return None
        if part.content_type == "text/plain":
            return [
                self._page.text([Span(text=line)]) for line in decoded(content, [], self._page).splitlines()
            ]
        name = "inserted.html" if "html" in part.content_type else part.name  # it may begin without a tag
        return read_embedded(content, name, self._source, self._page)


def _body_of(main: Part) -> Element:
    if main.xml.find(qn("w:body")) is None:
        raise ReadError(ErrorCode.FILE_DAMAGED, "this Word file is damaged (it has no body); get a new copy")
    return main.xml
