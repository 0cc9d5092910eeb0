"""A part as it reads once every tracked change is accepted, and without the wrappers that print nothing."""

from lxml import etree

from ..markup import Element, qn

_FORMER_PROPERTIES = "pPrChange rPrChange sectPrChange tblPrChange trPrChange tcPrChange numberingChange"
_DROPPED = f"del moveFrom sdtPr sdtEndPr customXmlPr smartTagPr {_FORMER_PROPERTIES}"
_UNWRAPPED = "ins moveTo sdt sdtContent customXml smartTag dir bdo"


def accepted(root: Element) -> Element:
    """`root` is changed in place."""
    for path in (".//w:trPr/w:del", ".//w:tcPr/w:cellDel", ".//m:ctrlPr/w:del"):
        for mark in root.findall(qn(path)):
            _delete_owner(mark)
    open_ended = [paragraph for paragraph in root.iter(qn("w:p")) if _has_deleted_mark(paragraph)]
    for control in root.iterfind(qn(".//w:sdtPr/w14:checkbox/../..")):
        _show_tick(control)
    etree.strip_elements(root, *(qn(f"w:{name}") for name in _DROPPED.split()))
    etree.strip_tags(root, *(qn(f"w:{name}") for name in _UNWRAPPED.split()))
    for paragraph in reversed(open_ended):
        _join_with_next(paragraph)
    _drop_unclosed_fields(root)
    return root


def _delete_owner(mark: Element) -> None:
    """Of a row, a cell or an equation's structure. What is still alive in the last stays."""
    owner = next(each for each in mark.iterancestors() if not str(each.tag).endswith("Pr"))
    is_math = owner.tag not in (qn("w:tr"), qn("w:tc"))
    if is_math and any(next(text.iterancestors(qn("w:del")), None) is None for text in owner.iter(qn("m:t"))):
        return
    if (parent := owner.getparent()) is not None:
        parent.remove(owner)


def _has_deleted_mark(paragraph: Element) -> bool:
    marks = paragraph.iterfind(qn("w:pPr/w:rPr/*"))
    return any(mark.tag in (qn("w:del"), qn("w:moveFrom")) for mark in marks)


def _show_tick(control: Element) -> None:
    """A tick box may be drawn with any sign of any font, so its state is written in that sign's place."""
    checked = control.find(qn("w:sdtPr/w14:checkbox/w14:checked"))
    is_ticked = checked is not None and checked.get(qn("w14:val")) not in ("0", "false")
    signs = list(control.iter(qn("w:t"), qn("w:sym")))
    if len(signs) == 1 and (signs[0].text or "") not in ("☐", "☒", "☑") and len(signs[0].text or "") <= 1:
        signs[0].tag = qn("w:t")
        signs[0].text = "☒" if is_ticked else "☐"


def _join_with_next(paragraph: Element) -> None:
    """The mark holds a paragraph's properties, so the later one's remain."""
    following = next(paragraph.itersiblings(qn("w:p"), qn("w:tbl")), None)
    parent = paragraph.getparent()
    content = [child for child in paragraph if child.tag != qn("w:pPr")]
    if following is not None and following.tag == qn("w:p"):
        for child in reversed(content):
            following.insert(0, child)
    elif paragraph.find(qn(".//w:r")) is not None or paragraph.find(qn(".//m:r")) is not None:
        return
    if parent is not None:
        parent.remove(paragraph)


def _drop_unclosed_fields(root: Element) -> None:
    """Such a field would take the rest of the document for its instruction."""
    unclosed: list[Element] = []
    for mark in root.iter(qn("w:fldChar")):
        if mark.get(qn("w:fldCharType")) == "begin":
            unclosed.append(mark)
        elif mark.get(qn("w:fldCharType")) == "end" and unclosed:
            unclosed.pop()
    for mark in unclosed:
        mark.attrib.clear()
