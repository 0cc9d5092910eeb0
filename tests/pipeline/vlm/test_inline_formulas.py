"""Formulas inside sentences: which go to the VLM, and what is believed of its answers."""

import pymupdf
import pytest

from pagelift.pipeline import Span, Style
from pagelift.pipeline.builders.math.signs import holds_formula
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.text.latex_syntax import is_well_formed
from pagelift.pipeline.text.mixed_latex import split_prose, without_nested_math
from pagelift.pipeline.vlm.verify.formulas import held_against_attempt, is_borne_out_by_ocr
from pagelift.vlm_engine import EngineError
from tests.fixtures import prose_pdf, saved
from tests.pipeline.scripted import Scripted, codes, element


def analysed(tmp_path, mode, sign="√"):
    """A sentence with `x + y = 2` in a mathematical font, with `sign` for the plus.

    A radical without its bar fails the check.
    """
    pdf = prose_pdf()
    page = pdf[0]
    face = pymupdf.Font("tiit")
    font = page.insert_font("own", fontbuffer=face.buffer)
    page.insert_text((72, 400), "The two sides are such that", fontname="tiro")
    page.insert_text((197, 400), f"x{sign}y=2", fontname="own")
    page.insert_text((234, 400), "holds for every wall.", fontname="tiro")
    descendant = int(pdf.xref_get_key(font, "DescendantFonts")[1].strip("[").split()[0])
    for xref in (font, descendant):
        pdf.xref_set_key(xref, "BaseFont", "/HouseMath-Italic")
    return worker.analyse(identify(saved(pdf, tmp_path / "a.pdf")), 1, ReadOptions(mode, "rules"))


def formulas(result):
    spans = (span for block in result.blocks for span in block.spans)
    return [span.text.replace(" ", "") for span in spans if Style.MATH in span.styles]


def test_a_formula_that_passes_is_not_shown_to_the_vlm(tmp_path):
    result = extract_page(analysed(tmp_path, "auto", "+"), None)
    assert (formulas(result), codes(result)) == (["x+y=2"], [])


def test_one_that_fails_is_read_with_our_attempt_as_the_draft(tmp_path):
    engine = Scripted(element(r"x \sqrt { y } = 2", tag="formula"))
    result = extract_page(analysed(tmp_path, "auto"), engine)
    assert (formulas(result), codes(result)) == ([r"x\sqrt{y}=2"], [])
    (request,) = engine.requests
    assert request.draft.endswith(" = 2</formula>")


class Missing:
    def get(self):
        raise EngineError("no model")


@pytest.mark.parametrize(
    ("mode", "answer"),
    [("text", None), ("auto", None), ("auto", r"x \sqrt y = 3"), ("auto", r"x \root y = 2")],
)
def test_what_still_fails_keeps_our_attempt_and_is_a_finding(tmp_path, mode, answer):
    engine = Scripted(element(answer, tag="formula")) if answer else Missing()
    analysis = analysed(tmp_path, mode)
    attempt = formulas(analysis)
    result = extract_page(analysis, engine)
    (finding,) = result.page.findings
    assert (formulas(result), finding.code) == (attempt, "formula_doubtful")
    assert 195 < finding.bbox.x0 < finding.bbox.x1 < 234


@pytest.mark.parametrize(
    ("read", "attempt", "holds"),
    [
        (r"\frac{a}{b}\le c", r"ab\leq c", True),
        (r"\begin{array}{r}{a^{2}}\end{array}", "a2", True),
        ("a + b", "a-b", False),
        ("a", "ab", False),
        (r"a\alpha", "a\ufffd", True),
        (r"a\alpha\beta", "a\ufffd", False),
    ],
)
def test_a_reading_must_have_just_the_symbols_of_the_glyphs(read, attempt, holds):
    assert bool(held_against_attempt(read, attempt)) is holds


@pytest.mark.parametrize(
    ("latex", "seen", "holds"),
    [
        ("x_{i} = 25", "xi = 25", True),
        ("x_{i} = 26", "xi = 25", False),
        ("s = t^{5}-8t", "s = t3 - 8t", False),
        ("a + b", "u = vw", False),
        ("a = bcd + efg", "a = bcd + efg is", False),
    ],
)
def test_a_scans_formula_must_be_what_the_ocr_saw(latex, seen, holds):
    assert is_borne_out_by_ocr([Span(text=latex, styles=(Style.MATH,))], seen) is holds


@pytest.mark.parametrize(
    "latex",
    [
        r"\left(\frac{a}{b}\right]^{2}_{i}",
        r"\begin{cases}1 & \text{if }x > 0 \\ \sqrt[3]{x'}\end{cases}",
        r"\begin{array}{rl}\hat{a} & \Big\{\end{array}",
    ],
)
def test_sound_latex_parses(latex):
    assert is_well_formed(latex)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a}",
        "x^",
        "x^2^3",
        "a & b",
        r"{\left(a}\right)",
        r"\left a\right)",
        r"\nosuch",
        r"\text{a_b}",
        "{" * 999,
    ],
    ids=range(9),
)
def test_unsound_latex_does_not(latex):
    assert not is_well_formed(latex)


def test_prose_is_told_from_mathematics_however_the_model_spells_it():
    latex = without_nested_math(r"\text {Let $G_{R}$ be}\text{Ann}_{R}\,where\frac{\text{a}}{2}")
    assert list(split_prose(latex, {"where"})) == [
        ("Let", True),
        ("G_{R}", False),
        ("be", True),
        (r"\text{Ann}_{R}", False),
        ("where", True),
        (r"\frac{\text{a}}{2}", False),
    ]


@pytest.mark.parametrize(
    "text",
    ["at T = 300 K", "with P < 0.05, as", "M = male, F = female", "a salary of ≤$24,999", "in all (n ="],
)
def test_a_plain_statement_needs_no_model(text):
    assert not holds_formula(text)


def test_the_sentences_stops_and_spaces_are_no_part_of_a_formula():
    pieces = split_prose(r"\text{future}.\quad -c_{1}\,\text{ \ \ half \ \ of}\ agree{-}", {"agree"})
    assert list(pieces) == [("future.", True), ("-c_{1}", False), ("half of agree-", True)]
