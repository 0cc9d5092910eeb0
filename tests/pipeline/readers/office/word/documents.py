"""Word documents, written in their own markup."""

from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.registry import open_reader
from pagelift.pipeline.render.markdown import render_markdown
from tests.pipeline.readers.office.packages import XMLNS, relationships, write_package

MAIN = "word/document.xml"


def w(name, *children, **attributes):
    listed = "".join(f' w:{key}="{value}"' for key, value in attributes.items())
    return f"<w:{name}{listed}>{''.join(children)}</w:{name}>"


def settings(**values):
    return "".join(w(name, val=value) for name, value in values.items())


def run(text, *properties, **values):
    return w("r", w("rPr", *properties, settings(**values)), w("t", text))


def p(*content, style=None, item=None, own=""):
    """A child that is no markup becomes a run. `item` is a list and a level, and `own` more properties."""
    numbered = w("numPr", settings(numId=item[0], ilvl=item[1])) if item else ""
    properties = w("pPr", settings(pStyle=style) if style else "", numbered, own)
    return w("p", properties, *(each if each.startswith("<") else run(each) for each in content))


def style(id, name, *children):
    return w("style", settings(name=name), *children, styleId=id)


def field(instruction, result=None, form=""):
    marks = [w("fldChar", form, fldCharType="begin"), w("instrText", instruction)]
    shown = "" if result is None else w("r", w("fldChar", fldCharType="separate")) + result
    return "".join(w("r", mark) for mark in marks) + shown + w("r", w("fldChar", fldCharType="end"))


def table(*rows):
    """A cell that is no markup becomes a paragraph."""
    cells = ("".join(each if each.startswith("<") else cell(p(each)) for each in row) for row in rows)
    return w("tbl", *(w("tr", row) for row in cells))


def cell(*content, **values):
    return w("tc", w("tcPr", settings(**values)), *content)


def write_document(path, *body, links=(), files=None, **parts):
    """`parts` has the content of the styles, the numbering, the footnotes and so on."""
    own = {f"word/{kind}.xml": f"<w:{kind} {XMLNS}>{content}</w:{kind}>" for kind, content in parts.items()}
    own[MAIN] = f"<w:document {XMLNS}>{w('body', *body)}</w:document>"
    own["word/_rels/document.xml.rels"] = relationships(
        *((kind, kind, f"{kind}.xml") for kind in parts), *links
    )
    return write_package(path, MAIN, own | (files or {}))


class Result:
    def __init__(self, path):
        reader = open_reader(identify(path))
        self.info = reader.describe()
        self.page = reader.read_page(1)
        self.markdown = render_markdown(self.page.blocks).strip()
        self.lines = [line for line in self.markdown.splitlines() if line]
        self.codes = [finding.code for finding in self.page.findings]
