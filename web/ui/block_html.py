"""A block as HTML for the viewer. It is built from typed spans, so a document's text can only be text."""

import base64
import html
from collections.abc import Mapping

import nh3
from latex2mathml.converter import convert

from ...pipeline import Block, Kind
from ...pipeline.document.schema import CellPicture
from ...pipeline.render.inline import html_text
from ...pipeline.render.tables import html_table

MATHML_TAGS = {"math", "mi", "mn", "mo", "mtext", "mspace"}
MATHML_TAGS |= {"mrow", "mstyle", "mpadded", "mphantom", "menclose"}
MATHML_TAGS |= {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
MATHML_TAGS |= {"mtable", "mtr", "mtd"}
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"}
MATHML_ATTRIBUTES |= {"columnalign", "linethickness", "minsize", "maxsize", "movablelimits"}
DEEPEST_HEADING = 6
CSS_PIXELS_PER_POINT = 4 / 3


def block_html(block: Block, images: Mapping[str, bytes]) -> str:
    label = html.escape(block.label or "")
    if block.cells:
        return html_table(block.cells, _typeset, lambda picture: _picture(picture, images))
    if block.is_latex:
        return f'<div class="formula">{_typeset(block.text, "block")}<span>{label}</span></div>'
    if block.kind is Kind.CODE and not block.is_algorithm:
        return f"<pre>{html.escape(block.text)}</pre>"
    if block.kind is Kind.FIGURE:
        return _picture(block, images)
    text = html_text(block.spans, _typeset).replace("<a href=", '<a target="_blank" rel="noreferrer" href=')
    if block.kind.is_heading:
        tag = f"h{min(block.level or 1, DEEPEST_HEADING)}"
        return f"<{tag}>{text}</{tag}>"
    if block.kind is Kind.LIST_ITEM:
        return f'<p style="margin-left: {1.5 * ((block.level or 1) - 1)}em">{label or "•"} {text}</p>'
    return f"{_picture(block, images)}<p>{label} {text}</p>"


def _picture(picture: Block | CellPicture, images: Mapping[str, bytes]) -> str:
    if not picture.image or picture.image not in images:
        return ""
    kind = "png" if picture.image.endswith(".png") else "jpeg"
    data = base64.b64encode(images[picture.image]).decode()
    text = picture.text if isinstance(picture, Block) else ""
    size = f"width: {picture.bbox.width * CSS_PIXELS_PER_POINT:.0f}px"
    return f'<img alt="{html.escape(text)}" style="{size}" src="data:image/{kind};base64,{data}">'


def _typeset(latex: str, display: str = "inline") -> str:
    """LaTeX as MathML. It is sanitised, since the converter copies `\\text` and `\\href` unescaped."""
    try:
        mathml = convert(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # it has a kind of error for each way that LaTeX can be wrong
        return f"<code>{html.escape(latex)}</code>"
    return nh3.clean(mathml, tags=MATHML_TAGS, attributes={"*": MATHML_ATTRIBUTES})
