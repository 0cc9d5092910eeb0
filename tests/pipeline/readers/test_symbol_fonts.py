"""Most glyphs come from Noto, which is none of the fonts that they are compared with."""

import pymupdf
import pytest

from tests.fixtures import prose_pdf

NOTO = pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_GREEK)
ITALIC = pymupdf.Font("tiit")


def with_symbols(shown, codes, name="AdvPS3F4C13", face=NOTO):
    """A sentence with these glyphs between its words, in a font that files them under these codes."""
    pdf = prose_pdf()
    page = pdf[0]
    font = page.insert_font("own", fontbuffer=face.buffer)
    for index, glyph in enumerate(shown):
        page.insert_text((72 + 35 * index, 400), "and", fontname="tiro")
        page.insert_text((92 + 35 * index, 400), glyph, fontname="own")
    pairs = [f"<{face.has_glyph(ord(a)):04X}> <{ord(b):04X}>" for a, b in zip(shown, codes, strict=True)]
    table = (
        f"1 begincodespacerange <0000> <FFFF> endcodespacerange {len(pairs)} beginbfchar {' '.join(pairs)}"
    )
    pdf.update_stream(int(pdf.xref_get_key(font, "ToUnicode")[1].split()[0]), f"{table} endbfchar".encode())
    descendant = int(pdf.xref_get_key(font, "DescendantFonts")[1].strip("[").split()[0])
    for xref in (font, descendant):
        pdf.xref_set_key(xref, "BaseFont", f"/ABCDEF+{name}")
    return pdf


def symbols_and_codes(document):
    symbols = document.blocks[-1].text.replace("and", "").replace(" ", "")
    return symbols, [finding.code for finding in document.pages[0].findings]


@pytest.mark.parametrize(
    ("shown", "codes", "name"),
    [
        ("Δ", "D", "AdvPS3F4C13"),
        ("μ", "m", "TT1A2o00"),
        ("αβγδλσΩ", "abgdlsW", "AdvGreekM"),
        ("βπ", "\ue001\ue002", "MathematicalPi-One"),
        ("=+×±<", "¼þ\ue0026,", "AdvP4C4E74"),
    ],
    ids=["delta", "nameless", "alphabet", "no-codes", "signs"],
)
def test_a_symbol_font_is_read_by_its_shapes(convert, shown, codes, name):
    assert symbols_and_codes(convert(with_symbols(shown, codes, name))) == (shown, [])


@pytest.mark.parametrize("face", [NOTO, ITALIC], ids=["upright", "italic"])
def test_latin_letters_in_such_a_font_stay(convert, face):
    letters = "adekmnvwyD1"
    assert symbols_and_codes(convert(with_symbols(letters, letters, face=face))) == (letters, [])


def test_a_shape_that_is_not_its_letter_and_none_that_is_known_is_a_finding(convert):
    assert symbols_and_codes(convert(with_symbols("Ж", "j"))) == ("\ufffd", ["garbled_font"])
