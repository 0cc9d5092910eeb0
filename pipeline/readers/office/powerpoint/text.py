"""A shape's or a cell's paragraphs as blocks."""

import re
from collections.abc import Iterator

from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from ....document.schema import Block, Span, plain_text
from ....document.spans import sliced
from ....text.symbol_fonts import MONOSPACED
from ...flowing.content import PageContent
from ..drawing_text import integer, paragraph_spans
from ..markup import Element, qn
from ..package import Part
from .inheritance import TITLES, Inherited, level_of
from .lists import Nesting, Numbering, bullet_in

DEFAULT_FONT_SIZE = 18.0  # points

_TYPED_BULLET = re.compile(r"[•●▪■◦‣➢►]\s*(?=\S)(?!.*[•●▪■◦‣➢►])")


def read_text(body: Element, inherited: Inherited, part: Part, page: PageContent) -> list[Block]:
    if inherited.role not in TITLES and (listing := _listing(body)):
        return [page.code(listing)]
    return list(_paragraphs(body, inherited, part, page))


def _paragraphs(body: Element, inherited: Inherited, part: Part, page: PageContent) -> Iterator[Block]:
    numbering = Numbering()
    nesting = Nesting()
    for paragraph in body.iterfind(qn("a:p")):
        spans = paragraph_spans(paragraph, part)
        properties = inherited.properties_of(paragraph)
        bullet = bullet_in(properties)
        level = level_of(paragraph)
        label = numbering.label(bullet, level, is_empty=not spans)
        if not spans:
            continue
        if typed := _TYPED_BULLET.match(plain_text(spans)):
            spans = sliced(spans, typed.end())
        if _is_formula(spans) and not label:
            nesting.close()
            block = page.formula(spans[0].text)
        elif bullet is not None or typed:
            block = page.text(spans, Kind.LIST_ITEM, level=nesting.depth(level, properties), label=label)
        else:
            nesting.close()
            block = page.text(spans)
        block.font_size = _font_size(paragraph, properties)
        yield block


def _is_formula(spans: list[Span]) -> bool:
    return len(spans) == 1 and Style.MATH in spans[0].styles


def _font_size(paragraph: Element, properties: list[Element]) -> float:
    """That of its longest run."""
    runs = paragraph.findall(qn("a:r"))
    longest = max(runs, key=lambda run: len(run.findtext(qn("a:t"), "")), default=paragraph)
    sources = [longest.find(qn("a:rPr")), *(each.find(qn("a:defRPr")) for each in properties)]
    return next(filter(None, (integer(source, "sz") / 100 for source in sources)), DEFAULT_FONT_SIZE)


def _listing(body: Element) -> str | None:
    """Its text with the indents, if that is several lines without bullets, all in a monospaced font."""
    for run in body.iterfind(qn("a:p/a:r")):
        font = run.find(qn("a:rPr/a:latin"))
        is_monospaced = font is not None and MONOSPACED.search(font.get("typeface", ""))
        if not is_monospaced and run.findtext(qn("a:t"), "").strip():
            return None
    has_bullets = bullet_in(body.findall(qn("a:p/a:pPr"))) is not None
    if has_bullets or body.find(qn(".//a14:m")) is not None:
        return None
    pieces = body.iter(qn("a:p"), qn("a:br"), qn("a:t"))
    text = "".join((piece.text or "") if piece.tag == qn("a:t") else "\n" for piece in pieces)
    return text if "\n" in text.strip() else None
