"""A folder with a PDF, a Word document, slides and a workbook, each with a fact of its own."""

from tests.fixtures import PROSE, new_pdf, saved, write
from tests.pipeline.readers.office import decks, workbooks
from tests.pipeline.readers.office.word.documents import p, write_document

TARIFF = {"Moorings": PROSE, "Pilotage": "The fee of a pilot is forty crowns for each ship that comes in."}


def write_mixed_folder(folder):
    folder.mkdir()
    pdf = new_pdf()
    for heading, text in TARIFF.items():
        page = pdf.new_page()
        write(page, heading, 72, 120, size=16, font="hebo")
        write(page, text, 72, 160)
    pdf.set_toc([[1, heading, number] for number, heading in enumerate(TARIFF, 1)])
    pdf.set_metadata({"title": "Harbour tariff"})
    saved(pdf, folder / "tariff.pdf")
    write_document(folder / "minutes.docx", p("The harbour master keeps the lighthouse."))
    slides = {"Harbour plan": "For the board.", "Works": "Dredging begins in May."}
    decks.write_deck(
        folder / "plan.pptx",
        *(decks.slide(decks.title(name), decks.shape(text)) for name, text in slides.items()),
    )
    workbooks.write_workbook(
        folder, workbooks.workbook_parts({"Ports": workbooks.sketched("*Port|Ships\nOslo|4")})
    )
    return folder
