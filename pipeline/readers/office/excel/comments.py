"""The notes and the threaded comments on a sheet's cells."""

from ....document.schema import Span
from ..package import Part
from .areas import area_of
from .cells import Place
from .strings import as_spans, text_of
from .workbook import Workbook


def comments_of(sheet: Part, workbook: Workbook) -> dict[Place, list[Span]]:
    """A thread replaces the note that stands in for it in older versions of Excel."""
    comments = _notes(sheet) | _threads(sheet, workbook)
    return {(area.top, area.left): spans for name, spans in comments.items() if (area := area_of(name))}


def _notes(sheet: Part) -> dict[str, list[Span]]:
    notes = {}
    for part in sheet.every("comments"):
        for note in part.xml.iterfind("{*}commentList/{*}comment"):
            if (text := note.find("{*}text")) is not None and (written := text_of(text)):
                notes[note.get("ref", "")] = as_spans(written)
    return notes


def _threads(sheet: Part, workbook: Workbook) -> dict[str, list[Span]]:
    threads: dict[str, list[str]] = {}
    for part in sheet.every("threadedComment"):
        people = workbook.part.first("person")
        names = {person.get("id"): person.get("displayName") for person in (people.xml if people else ())}
        for comment in part.xml.iterfind("{*}threadedComment"):
            line = ": ".join(filter(None, [names.get(comment.get("personId")), comment.findtext("{*}text")]))
            threads.setdefault(comment.get("ref", ""), []).append(line)
    return {name: [Span(text="\n".join(lines))] for name, lines in threads.items()}
