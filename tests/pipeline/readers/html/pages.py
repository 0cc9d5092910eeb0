"""Reading markup in-process, as a web page."""

import io

from PIL import Image

from pagelift.pipeline import Limits
from pagelift.pipeline.readers.flowing.content import PageContent
from pagelift.pipeline.readers.html.blocks import web_page_blocks
from pagelift.pipeline.readers.html.tree import parse_html
from pagelift.pipeline.render.markdown import render_markdown


def read(markup, charset=None):
    page = PageContent("html", 1)
    return page.finish(web_page_blocks(parse_html(markup, page, charset), page, Limits()))


def markdown(markup):
    return render_markdown(read(markup).blocks).strip()


def codes(page):
    return [finding.code for finding in page.findings]


def png():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(file, "PNG")
    return file.getvalue()
