"""A block as HTML for the viewer, where each block stands by itself."""

import html
from collections.abc import Mapping

from ...pipeline import Block, Kind, Span
from ...pipeline.render.html_blocks import html_block, html_picture
from ...pipeline.render.inline import html_text
from ...pipeline.render.mathml import typeset


def block_html(block: Block, images: Mapping[str, bytes]) -> str:
    if block.kind is Kind.FIGURE:
        return html_picture(block, images, block.text)
    if block.kind is Kind.LIST_ITEM:
        label = html.escape(block.label or "•")
        return (
            f'<p style="margin-left: {1.5 * ((block.level or 1) - 1)}em">{label} {_inline(block.spans)}</p>'
        )
    return html_block(block, images, _inline)


def _inline(spans: list[Span]) -> str:
    return html_text(spans, typeset).replace("<a href=", '<a target="_blank" rel="noreferrer" href=')
