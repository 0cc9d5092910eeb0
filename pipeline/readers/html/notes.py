"""Footnotes: the markers that say they are such, and the element of the same page that each points to."""

from urllib.parse import unquote

from turbohtml import Document, Element

from .tree import attribute

_MARKERS = (
    r"a:is([epub\:type~=noteref], [role=doc-noteref], .footnote-ref, .footnoteRef, .footnote-reference, "
    ".sdfootnoteanc, .sdendnoteanc, [href^='#_ftn'], [href^='#_edn'])"
    ":not([href^='#_ftnref'], [href^='#_ednref'])"
)
_WRAPPED_NOTE = "div[id^=ftn], div[id^=edn], div[id^=sdfootnote], div[id^=sdendnote]"  # Word, LibreOffice
_TYPED_NOTE = r"[epub\:type*=note], [role*=note]"
_NOTE = "aside, li, p, div, dd, table"


def notes_of(document: Document) -> dict[Element, Element]:
    """By marker."""
    markers = document.select(_MARKERS)
    if not markers:
        return {}
    targets = {
        attribute(each, name): each for name in ("name", "id") for each in document.select(f"[{name}]")
    }
    notes = {}
    for marker in markers:
        address = attribute(marker, "href")
        target = targets.get(unquote(address.partition("#")[2])) if "#" in address else None
        note = target and (target.closest(_WRAPPED_NOTE) or target.closest(_NOTE))
        may_be_elsewhere = not address.startswith("#")  # in another chapter, whose ids are its own
        if note and note not in marker.ancestors and (not may_be_elsewhere or note.matches(_TYPED_NOTE)):
            notes[marker] = note
    return notes


def is_backlink(link: Element, label: str) -> bool:
    """Of a link in a note: whether it only leads back to the marker."""
    return "#" in attribute(link, "href") and link.text.strip(" \n[]().↩↑^\ufe0e\ufe0f") in ("", label)
