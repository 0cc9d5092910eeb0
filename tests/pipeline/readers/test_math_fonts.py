"""Each glyph of a mathematical font leaves the reader with its character, its alphabet and its extent."""

import re

import pymupdf
import pytest
import typst
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

from pagelift.layout.text.glyphs import UNKNOWN, Alphabet, Style
from pagelift.pipeline.builders.math.parser import parse_formula
from pagelift.pipeline.readers.pdf.glyphs import read_lines
from pagelift.pipeline.readers.pdf.text_layer import read_layer

HEIGHT = 200
LETTER = (50, 0, 450, 700)  # of ink, in thousandths of the type size: left, foot, right and top
HANGING = (100, -2360, 400, 40)
PIECE = (100, -600, 400, 0)


def block(ink):
    left, foot, right, top = ink
    pen = T2CharStringPen(500, None)
    pen.moveTo((left, foot))
    for corner in [(left, top), (right, top), (right, foot)]:
        pen.lineTo(corner)
    pen.closePath()
    return pen.getCharString()


def new_object(pdf, source, stream=None):
    xref = pdf.get_new_xref()
    pdf.update_object(xref, source)
    if stream is not None:
        pdf.update_stream(xref, stream)
    return f"{xref} 0 R"


def tex_page(font, glyphs, drawn=""):
    """From (code, name, ink, x, y) in a Type 1 font without a ToUnicode map, as TeX embeds its own."""
    inks = {".notdef": LETTER} | {name: ink for _, name, ink, _, _ in glyphs}
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(list(inks))
    builder.setupCFF(font, {}, {name: block(ink) for name, ink in inks.items()}, {})
    builder.font.recalcBBoxes = False
    pdf = pymupdf.open()
    page = pdf.new_page(width=300, height=HEIGHT)
    program = new_object(pdf, "<</Subtype/Type1C>>", builder.font["CFF "].compile(builder.font))
    names = " ".join(f"{code}/{name}" for code, name, *_ in glyphs)
    source = (
        f"<</Type/Font/Subtype/Type1/BaseFont/ABCDEF+{font}/Encoding<</Differences[{names}]>>"
        f"/FontDescriptor<</FontName/ABCDEF+{font}/Flags 4/FontFile3 {program}>>>>"
    )
    shown = [f"BT /F 10 Tf {x} {HEIGHT - y} Td <{code:02x}> Tj ET" for code, _, _, x, y in glyphs]
    pdf.xref_set_key(page.xref, "Resources", f"<</Font<</F {new_object(pdf, source)}>>>>")
    pdf.xref_set_key(page.xref, "Contents", new_object(pdf, "<<>>", "\n".join([*shown, drawn]).encode()))
    return pymupdf.open(stream=pdf.tobytes())[0]


def typst_pdf(formula):
    return pymupdf.open(stream=typst.compile(f"$ {formula} $".encode(), ignore_system_fonts=True))


def glyphs_of(page):
    return [glyph for line in read_lines(page) for glyph in line.glyphs if not glyph.is_space]


def grown(page):
    return "".join(glyph.text for glyph in glyphs_of(page) if glyph.alphabet is Alphabet.EXTENSION)


@pytest.mark.parametrize(
    ("font", "code", "name", "text"),
    [
        ("CMEX10", 18, "parenleftbigg", "("),
        ("LMMathExtension10-Regular", 88, "summationdisplay", "∑"),
        ("txexs", 213, "summationdisplay.1", "∑"),
        ("MathDesign-CH-Regular-Extension-10", 9, "bracerightbig1", "}"),
        ("Fourier-Math-Extension", 207, "integraldisplaydouble", "∬"),
        ("stmary10", 116, "hugellbracket", "⟦"),
        ("CMEX10", 90, "a90", "∫"),
    ],
)
def test_a_tall_sign_has_its_character_and_the_height_of_its_ink(font, code, name, text):
    (glyph,) = glyphs_of(tex_page(font, [(code, name, HANGING, 50, 100)]))
    assert (glyph.text, glyph.alphabet) == (text, Alphabet.EXTENSION)
    assert glyph.box == pytest.approx((50, 99.6, 55, 123.6), abs=0.05)
    assert glyph.baseline == pytest.approx(114.1, abs=0.05)


def test_a_renumbered_glyph_of_an_extension_font_is_not_read_by_its_code():
    (glyph,) = glyphs_of(tex_page("CMEX10", [(80, "g7", LETTER, 50, 100)]))
    assert glyph.text == UNKNOWN


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("parenlefttp parenleftex parenleftbt", "("),
        ("bracerighttp braceex bracerightmid braceex bracerightbt", "}"),
        ("bracketleftex bracketleftbt", "⌊"),
        ("vextendsingle vextendsingle vextendsingle", "|"),
        ("radicaltp radicalvertex radicalbt", "√"),
    ],
)
def test_stacked_pieces_become_one_sign(names, text):
    pieces = [(48 + at, name, PIECE, 50, 100 + 6 * at) for at, name in enumerate(names.split())]
    (glyph,) = glyphs_of(tex_page("CMEX10", pieces))
    assert glyph.text == text
    assert glyph.box.height == pytest.approx(6 * len(pieces), abs=0.05)


def test_four_tips_become_one_lying_brace():
    tips = enumerate(["upleft", "downright", "downleft", "upright"])
    pieces = [(122 + at, f"bracehtip{tip}", (0, 0, 500, 200), 50 + 20 * at, 100) for at, tip in tips]
    (glyph,) = glyphs_of(tex_page("CMEX10", pieces))
    assert (glyph.text, round(glyph.box.width)) == ("⏟", 65)


@pytest.mark.parametrize(
    ("font", "code", "name", "text", "alphabet"),
    [
        ("Kp--M-Italic", 30, "phi", "ϕ", Alphabet.MATH),
        ("CMMI10", 15, "epsilon1", "ϵ", Alphabet.MATH),
        ("NewTXMI", 71, "u1D465", "𝑥", Alphabet.MATH),
        ("CMMI10", 49, "oneoldstyle", "1", Alphabet.MATH),
        ("txsyc", 44, "nequal", "≠", Alphabet.MATH),
        ("MSAM10", 19, "dblarrowright", "⇉", Alphabet.MATH),
        ("EUEX10", 49, "infinity", "∞", Alphabet.MATH),
        ("MathDesign-CH-Regular-MathDesignSymbolA-10", 82, "Rbbb", "R", Alphabet.BLACKBOARD),
        ("Fourier-Math-Cal", 76, "L", "L", Alphabet.CALLIGRAPHIC),
        ("txmia", 103, "g", "g", Alphabet.FRAKTUR),
    ],
)
def test_a_glyph_is_known_by_its_name_and_its_font(font, code, name, text, alphabet):
    (glyph,) = glyphs_of(tex_page(font, [(code, name, LETTER, 50, 100)]))
    assert (glyph.text, glyph.alphabet) == (text, alphabet)


def test_eulers_letters_are_variables_and_its_digits_are_not():
    letter, digit = glyphs_of(tex_page("EURM10", [(120, "x", LETTER, 50, 100), (49, "one", LETTER, 55, 100)]))
    assert Style.ITALIC in letter.styles
    assert Style.ITALIC not in digit.styles


def test_an_accent_that_begins_a_line_is_kept():
    arrow = (126, "vector", (100, 550, 450, 700), 50, 100)
    (glyph,) = glyphs_of(tex_page("CMMI10", [arrow, (118, "v", LETTER, 50, 100)]))
    assert glyph.text == "v\u20d7"


def test_a_bar_that_is_painted_as_a_mask_makes_a_fraction():
    mask = f"q 5 0 0 0.4 50 {HEIGHT - 98} cm BI /IM true /W 1 /H 1 /BPC 1 ID \0 EI Q"
    text = read_layer(tex_page("CMMI10", [(97, "a", LETTER, 50, 94), (98, "b", LETTER, 50, 107)], mask))
    assert parse_formula([glyph for word in text.words for glyph in word.glyphs]).latex == r"\frac{a}{b}"
    assert not text.bitmaps


TALL = "mat(delim: #none, 1; 2; 3; 4)"


def test_opentype_assemblies_and_large_sizes_are_one_glyph_each():
    page = typst_pdf(f"(x) sum lr(({TALL})) sqrt({TALL}) lr([a/b]) overbrace(a+b+c+d+e+f+g)")[0]
    assert grown(page) == "∑()√[]⏞"
    assert UNKNOWN not in [glyph.text for glyph in glyphs_of(page)]


@pytest.mark.parametrize("inside", ["a/b", TALL], ids=["large", "assembled"])
def test_a_tall_sign_without_a_character_is_told_by_its_outline(inside):
    fences = " ".join(
        f"lr({left} {inside} {right})" for left, right in ["()", "[]", "{}", "⌊⌋", "⌈⌉", "⟨⟩", "||", "‖‖"]
    )
    pdf = typst_pdf(f"{fences} sqrt({inside}) sum product integral union.big inter.big")
    for xref, *_ in pdf[0].get_fonts():
        pdf.xref_set_key(xref, "ToUnicode", "null")
    pdf.update_stream(pdf[0].get_contents()[0], re.sub(rb"/ActualText", b"/Unused", pdf[0].read_contents()))
    assert grown(pymupdf.open(stream=pdf.tobytes())[0]) == "()[]{}⌊⌋⌈⌉⟨⟩||‖‖√∑∏∫⋃⋂"


def test_a_letter_that_its_map_gives_twice_comes_once():
    pdf = typst_pdf("x + x y")
    to_unicode = int(pdf.xref_get_key(pdf[0].get_fonts()[0][0], "ToUnicode")[1].split()[0])
    pdf.update_stream(to_unicode, re.sub(rb"<(D835\w{4})>", rb"<\1\1>", pdf.xref_stream(to_unicode)))
    page = pymupdf.open(stream=pdf.tobytes())[0]
    assert page.get_text().count("𝑥") == 4
    assert "".join(glyph.text for glyph in glyphs_of(page)) == "𝑥+𝑥𝑦"


@pytest.mark.parametrize(
    ("drawn", "latex"),
    [
        (
            "q 41 97 15 12 re W n 42 102 m 45 98 l 49.5 108.4 l 4000 108.4 l 4000 109 l 49 109 l 45 99 l f Q",
            r"\sqrt{x}",
        ),
        ("50 106 m 52 107.5 l 54 106 l 52 107 l f", None),
        ("48 90 0.5 25 re f", "x"),
    ],
    ids=["radical", "unknown accent", "table's ruling"],
)
def test_a_sign_that_katex_draws_is_read_or_fails_the_check(drawn, latex):
    text = read_layer(tex_page("KaTeX_Math-Italic", [(120, "x", LETTER, 50, 100)], drawn))
    formula = parse_formula([glyph for word in text.words for glyph in word.glyphs])
    assert (formula.latex if formula.passed else None) == latex
