"""The namespaces of Office's XML, and one form for its Strict and its alternative spellings."""

import re
from functools import cache

from lxml import etree

Element = etree._Element

_ECMA = "http://schemas.openxmlformats.org"
_MICROSOFT = "http://schemas.microsoft.com/office"
NAMESPACES = {
    "a": f"{_ECMA}/drawingml/2006/main",
    "a14": f"{_MICROSOFT}/drawing/2010/main",
    "c": f"{_ECMA}/drawingml/2006/chart",
    "cx": f"{_MICROSOFT}/drawing/2014/chartex",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dgm": f"{_ECMA}/drawingml/2006/diagram",
    "m": f"{_ECMA}/officeDocument/2006/math",
    "mc": f"{_ECMA}/markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
    "p": f"{_ECMA}/presentationml/2006/main",
    "pic": f"{_ECMA}/drawingml/2006/picture",
    "r": f"{_ECMA}/officeDocument/2006/relationships",
    "v": "urn:schemas-microsoft-com:vml",
    "w": f"{_ECMA}/wordprocessingml/2006/main",
    "w14": f"{_MICROSOFT}/word/2010/wordml",
    "wp": f"{_ECMA}/drawingml/2006/wordprocessingDrawing",
    "wpc": f"{_MICROSOFT}/word/2010/wordprocessingCanvas",
    "wpg": f"{_MICROSOFT}/word/2010/wordprocessingGroup",
    "wps": f"{_MICROSOFT}/word/2010/wordprocessingShape",
}
# An `mc:Choice` that requires no more than these is read, and otherwise its `mc:Fallback`.
_UNDERSTOOD = {NAMESPACES[prefix] for prefix in ("a14", "cx", "m", "w14", "wpc", "wpg", "wps")}
_CHART_EXTENSION = re.compile(rf"{_MICROSOFT}/drawing/[\d/]+/chartex")  # one for each new kind of chart
_STRICT = re.compile(r"^\{http://purl\.oclc\.org/ooxml/(\w+)/")


@cache
def qn(path: str) -> str:
    """A name or a path as lxml spells it: `qn("w:p")`, `qn("w:pPr/w:pStyle")`, `qn(".//a:t")`."""
    return re.sub(r"(\w+):", lambda prefix: f"{{{NAMESPACES[prefix[1]]}}}", path)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def normalised(root: Element) -> Element:
    etree.strip_elements(root, etree.Entity, with_tail=False)  # one would hide the text after it
    if _STRICT.match(root.tag):
        _make_transitional(root)
    for alternatives in list(root.iterdescendants(qn("mc:AlternateContent"))):
        _choose(alternatives)
    return root


def _make_transitional(root: Element) -> None:
    for element in root.iter("*"):
        element.tag = _transitional(element.tag)
        for name, value in element.items():
            del element.attrib[name]
            element.set(_transitional(str(name)), value)


def _transitional(name: str) -> str:
    return _STRICT.sub(rf"{{{_ECMA}/\1/2006/", name)


def _choose(alternatives: Element) -> None:
    branches = [branch for branch in alternatives if _is_understood(branch)] or list(alternatives)
    for child in list(branches[0]) if branches else ():
        alternatives.addprevious(child)
    if (parent := alternatives.getparent()) is not None:
        parent.remove(alternatives)


def _is_understood(branch: Element) -> bool:
    required = (branch.nsmap.get(prefix, "") for prefix in branch.get("Requires", "").split())
    return all(name in _UNDERSTOOD or _CHART_EXTENSION.match(name) for name in required)
