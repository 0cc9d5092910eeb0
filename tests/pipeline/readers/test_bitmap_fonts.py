"""Type 3 fonts as old TeX drivers wrote them: one unit a pixel, and TeX's own codes."""

import pymupdf
import pytest

from pagelift.layout.text.lines import reader_lines
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import new_pdf

PIXEL = 0.12  # points
PIXELS_PER_EM = 83


def page_in_bitmap_font(shown):
    pdf = new_pdf()
    page = pdf.new_page()
    shape, font, contents = (pdf.get_new_xref() for _ in range(3))
    pdf.update_object(shape, "<<>>")
    pdf.update_stream(shape, b"40 0 0 0 20 40 d1 0 0 20 40 re f")
    letters = [chr(code) if chr(code).isalpha() else "n" for code in range(128)]
    widths = " ".join(
        f"{1.08 * pymupdf.get_text_length(letter, 'tiro', PIXELS_PER_EM):.0f}" for letter in letters
    )
    names = [f"/a{code}" for code in range(128)]
    shapes = "".join(f"{name} {shape} 0 R" for name in names)
    pdf.update_object(
        font,
        f"<</Type/Font/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 80 60]/FirstChar 0/LastChar 127"
        f"/Widths[{widths}]/Encoding<</Differences[0{''.join(names)}]>>/CharProcs<<{shapes}>>>>",
    )
    pdf.update_object(contents, "<<>>")
    pdf.update_stream(contents, f"BT /F {PIXEL} Tf 72 700 Td [{shown}] TJ ET".encode())
    pdf.xref_set_key(page.xref, "Resources", f"<</Font<</F {font} 0 R>>>>")
    page.set_contents(contents)
    return pymupdf.open("pdf", pdf.tobytes())[0]


@pytest.mark.parametrize("ligature", ["\\014", "\\034"], ids=["OT1", "T1"])
def test_words_hold_together_across_kerns_and_ligatures_are_letters(ligature):
    page = page_in_bitmap_font(f"(the) -28000 ({ligature}rst) -28000 (w) 2000 (a) 2000 (v) -2000 (es)")
    (line,) = reader_lines(read_layer(page).words)
    assert [word.text for word in line] == ["the", "first", "waves"]
    assert line[0].size == pytest.approx(PIXEL * PIXELS_PER_EM, rel=0.1)
