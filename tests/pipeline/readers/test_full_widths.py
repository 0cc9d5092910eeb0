"""Fonts that call every Latin glyph one type size wide."""

import pymupdf
import pytest

from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import new_pdf


def words_in_full_width_font(shown):
    pdf = new_pdf()
    page = pdf.new_page()
    contents = pdf.get_new_xref()
    pdf.update_object(contents, "<<>>")
    pdf.update_stream(contents, f"BT /F 10 Tf 72 700 Td {shown} ET".encode())
    font = f"/Type/Font/Subtype/Type1/BaseFont/Times-Roman/FirstChar 32/LastChar 126/Widths[{95 * '1000 '}]"
    pdf.xref_set_key(page.xref, "Resources", f"<</Font<</F<<{font}>>>>>>")
    page.set_contents(contents)
    return [word.text for word in read_layer(pymupdf.open("pdf", pdf.tobytes())[0]).words]


@pytest.mark.parametrize(("step_back", "words"), [(380, ["GB/T81"]), (20, ["GB/T", "81"])])
def test_a_raised_sign_stays_in_its_word_and_a_gap_is_a_space(step_back, words):
    shown = f"[(G) 270 (B) 410] TJ 1.5 Ts [(/) 310] TJ 0 Ts [(T) {step_back} (8) 460 (1)] TJ"
    assert words_in_full_width_font(shown) == words
