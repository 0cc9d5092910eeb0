"""PowerPoint files, written shape by shape. Lengths are in points, on a slide of 720 by 540."""

from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.registry import open_reader
from pagelift.pipeline.render.markdown import render_markdown

from .packages import XMLNS, relationships, write_package

MAIN = "ppt/presentation.xml"
EMU = 12700


def transform(box, tag="a:xfrm", inner=None, attributes=""):
    def corner_and_size(names, x, y, width, height):
        size = f'<a:{names[1]} cx="{width * EMU}" cy="{height * EMU}"/>'
        return f'<a:{names[0]} x="{x * EMU}" y="{y * EMU}"/>{size}'

    children = corner_and_size(("chOff", "chExt"), *inner) if inner else ""
    return f"<{tag} {attributes}>{corner_and_size(('off', 'ext'), *box)}{children}</{tag}>" if box else ""


def run(text, attributes="", properties=""):
    return f"<a:r><a:rPr {attributes}>{properties}</a:rPr><a:t>{text}</a:t></a:r>"


def paragraph(content, level=0, bullet=""):
    runs = content if content.startswith("<") else run(content)
    return f'<a:p><a:pPr lvl="{level}">{bullet}</a:pPr>{runs}</a:p>'


def shape(*paragraphs, box=(50, 150, 600, 300), placeholder=None, attributes="", style=""):
    text = "".join(each if each.startswith("<a:p>") else paragraph(each) for each in paragraphs)
    role = "" if placeholder is None else f"<p:ph {placeholder}/>"
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {attributes}/><p:nvPr>{role}</p:nvPr></p:nvSpPr>"
        f"<p:spPr>{transform(box)}</p:spPr><p:txBody><a:lstStyle>{style}</a:lstStyle>{text}</p:txBody></p:sp>"
    )


def title(text):
    return shape(text, box=None, placeholder='type="title"')


def group(*members, box, inner, attributes=""):
    properties = transform(box, inner=inner, attributes=attributes)
    return f"<p:grpSp><p:grpSpPr>{properties}</p:grpSpPr>{''.join(members)}</p:grpSp>"


def graphic(content):
    data = f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
    return f"<p:graphicFrame>{transform((50, 150, 600, 300), 'p:xfrm')}{data}</p:graphicFrame>"


def slide(*shapes, tag="sld", attributes="", after=""):
    tree = f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>"
    return f"<p:{tag} {XMLNS} {attributes}>{tree}{after}</p:{tag}>"


def write_deck(path, *slides, layout="", links=(), parts=None):
    """The slides' parts are named in reverse, so that only the presentation gives their order."""
    names = [f"slide{len(slides) - index}.xml" for index in range(len(slides))]
    listed = "".join(f'<p:sldId r:id="{name}"/>' for name in names)
    size = f'<p:sldSz cx="{720 * EMU}" cy="{540 * EMU}"/>'
    levels = "".join(f'<a:lvl{level}pPr><a:buChar char="•"/></a:lvl{level}pPr>' for level in (1, 2, 3))
    own = {
        MAIN: f"<p:presentation {XMLNS}><p:sldIdLst>{listed}</p:sldIdLst>{size}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": relationships(
            *((name, "slide", name) for name in names), ("authors", "commentAuthors", "authors.xml")
        ),
        "ppt/layout.xml": slide(layout, tag="sldLayout"),
        "ppt/_rels/layout.xml.rels": relationships(("master", "slideMaster", "master.xml")),
        "ppt/master.xml": slide(
            shape("Click to edit", box=(50, 20, 600, 60), placeholder='type="title"'),
            shape("Click to edit", placeholder='type="body" idx="1"'),
            tag="sldMaster",
            after=f"<p:txStyles><p:bodyStyle>{levels}</p:bodyStyle></p:txStyles>",
        ),
    }
    for name, content in zip(names, slides, strict=True):
        own[f"ppt/{name}"] = content
        own[f"ppt/_rels/{name}.rels"] = relationships(("layout", "slideLayout", "layout.xml"), *links)
    return write_package(path, MAIN, own | (parts or {}))


class Result:
    """Of one slide."""

    def __init__(self, path, number=1):
        self.page = open_reader(identify(path)).read_page(number)
        self.lines = [line for line in render_markdown(self.page.blocks).splitlines() if line]
        self.furniture = [block.text for block in self.page.blocks if block.kind.is_furniture]
        self.codes = [finding.code for finding in self.page.findings]
