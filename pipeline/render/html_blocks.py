"""A block as HTML. It is built from typed spans, so a document's text can only be text."""

import html
from collections.abc import Mapping

from ...layout.regions import Kind
from ..document.schema import Block, CellPicture, Span
from .mathml import typeset
from .tables import SpansToHtml, html_table
from .visible import data_url

DEEPEST_HEADING = 6
CSS_PIXELS_PER_POINT = 4 / 3


def html_block(block: Block, images: Mapping[str, bytes], inline: SpansToHtml) -> str:
    """Any block but a figure or a list item, which a page and the viewer each set in their own way."""
    if block.cells:
        return html_table(block.cells, inline, lambda picture: html_picture(picture, images))
    if block.is_latex:
        label = html.escape(block.label or "")
        return f'<div class="formula">{typeset(block.text, "block")}<span>{label}</span></div>'
    if block.kind is Kind.CODE and not block.is_algorithm:
        return f"<pre><code>{html.escape(block.text)}</code></pre>"
    if block.kind.is_heading:
        tag = f"h{min(block.level or 1, DEEPEST_HEADING)}"
        return f"<{tag}>{inline(block.spans)}</{tag}>"
    label_span = Span(text=f" {block.label or ''} ")
    spans = [*block.spans, label_span] if block.kind is Kind.FORMULA else [label_span, *block.spans]
    text = inline(spans)
    return html_picture(block, images) + (f"<p>{text}</p>" if text else "")


def html_picture(picture: Block | CellPicture, images: Mapping[str, bytes], description: str = "") -> str:
    """Embedded, at the size that it has on its page. Empty if the image is missing."""
    address = picture.image and data_url(picture.image, images)
    if not address:
        return ""
    width = picture.bbox.width * CSS_PIXELS_PER_POINT
    size = f' style="width: {width:.0f}px"' if width else ""
    return f'<img alt="{html.escape(description)}"{size} src="{address}">'
