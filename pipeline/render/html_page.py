"""A document as one web page, which runs no script and loads nothing."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ...layout.regions import Kind
from ..document.schema import INDENT, Block, Page, Span, plain_text
from ..document.spans import split_lines
from .html_blocks import html_block, html_picture
from .inline import html_text
from .mathml import typeset
from .visible import list_depths, other_words, parts_by_page

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
body { font: 16px/1.55 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
p, li, th, td, h1, h2, h3, h4, h5, h6 { unicode-bidi: plaintext; }
h1, h2, h3, h4, h5, h6 { line-height: 1.25; }
img { max-width: 100%; }
figure { margin: 1em 0; }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1em 0; }
th, td { border: 1px solid #bbb; padding: 0.2em 0.6em; vertical-align: top; }
th, pre { background: #f3f3f3; }
pre { overflow-x: auto; padding: 0.6em; }
li.labelled { list-style: none; }
li.labelled > span:first-child { display: inline-block; min-width: 2em; margin-inline-start: -2.25em; }
.formula { display: flex; align-items: center; gap: 1em; overflow-x: auto; padding: 0.5em 0; }
.formula > :first-child { flex: 1; }
mtd[columnalign="left"] { text-align: left; }
mtd[columnalign="right"] { text-align: -webkit-right; }
.caption, .footnote { font-size: 0.9em; color: #444; }
:target { background: #fff3bf; }
"""
_LIST_NUMBER = re.compile(r"([1-9]\d{0,3})\.", re.ASCII)


def render_html(
    title: str, blocks: list[Block], images: Mapping[str, bytes], marked: Sequence[Page] = ()
) -> str:
    lines = [
        "<!DOCTYPE html>",
        "<html>",
        "<head>",
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(title)}</title>",
        f"<style>{STYLE}</style>",
        "</head>",
        "<body>",
        *parts_by_page(blocks, marked, lambda run: _parts(run, images)),
        "</body>",
        "</html>",
    ]
    return "".join(f"{line}\n" for line in lines)


def _inline(spans: list[Span]) -> str:
    return html_text(spans, typeset, links_notes=True)


def _parts(blocks: list[Block], images: Mapping[str, bytes]) -> Iterator[str]:
    for is_list, run in groupby(blocks, key=lambda block: block.kind is Kind.LIST_ITEM):
        if is_list:
            yield "".join(_list_tags(list(run)))
        else:
            yield from (_block(block, images) for block in run)


def _block(block: Block, images: Mapping[str, bytes]) -> str:
    if block.kind is Kind.FIGURE:
        return _figure(block, images)
    if block.is_algorithm:
        return f"<p>{'<br>'.join(map(_step, split_lines(block.spans)))}</p>"
    content = html_block(block, images, _inline)
    if block.kind in (Kind.CAPTION, Kind.FOOTNOTE):
        anchor = f' id="note-{block.note}"' if block.note else ""
        return f'<div class="{block.kind}"{anchor}>{content}</div>'
    return content


def _figure(block: Block, images: Mapping[str, bytes]) -> str:
    description = other_words(block)
    picture = html_picture(block, images, description)
    lines = block.lettering if picture else [description, *block.lettering]
    text = _inline([Span(text="\n".join(lines))])
    content = picture + (f"<p>{text}</p>" if text else "")
    return f"<figure>{content}</figure>" if content else ""


def _step(spans: list[Span]) -> str:
    """A line of an algorithm, with its indentation."""
    text = plain_text(spans)
    return "&emsp;" * (len(text) - len(text.lstrip(INDENT))) + _inline(spans)


def _list_tags(items: list[Block]) -> Iterator[str]:
    """An item stays open, for the list that may be nested in it."""
    open_lists: list[str] = []
    for item, depth in zip(items, list_depths(items), strict=True):
        tag = "ol" if any(map(str.isalnum, item.label or "")) else "ul"
        while len(open_lists) > depth + 1 or open_lists[depth:] not in ([], [tag]):
            yield f"</li></{open_lists.pop()}>"
        if len(open_lists) > depth:
            yield "</li>"
        else:
            open_lists.append(tag)
            yield f"<{tag}>"
        yield f"\n{_item_start(item.label)}{_inline(item.spans)}"
    yield from (f"</li></{tag}>" for tag in reversed(open_lists))


def _item_start(label: str | None) -> str:
    """A label that a browser cannot count to stays as it was printed."""
    if not label:
        return "<li>"
    if number := _LIST_NUMBER.fullmatch(label):
        return f'<li value="{number[1]}">'
    return f'<li class="labelled"><span>{html.escape(label)}</span> '
