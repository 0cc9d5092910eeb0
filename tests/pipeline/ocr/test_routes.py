"""What the OCR reads on a digital page, and what it leaves to the VLM."""

import subprocess
import sys

import numpy as np
import pytest
from loguru import logger

from pagelift.pipeline import Kind, OcrSettings, Parser
from pagelift.pipeline.builders.math.signs import is_mathematical
from pagelift.pipeline.readers.ocr.detector import LineDetector
from tests.fixtures import PROSE, add_scan, new_pdf, picture_of, prose_pdf, write
from tests.pipeline.ocr.pages import NOTICE, codes, notice_page
from tests.pipeline.readers.test_nonsense_fonts import serial
from tests.pipeline.readers.test_symbol_fonts import symbols_and_codes, with_symbols
from tests.pipeline.scripted import Scripted, element
from tests.pipeline.vlm.test_trust import (
    FIRST,
    SECOND,
    as_bitmap,
    as_outlines,
    private,
    shifted,
    with_font_map,
)


def texts(document):
    return [(block.text, block.reader) for block in document.blocks]


@pytest.mark.parametrize("meaning", [shifted, private, lambda letter: "\ue001" if letter == "k" else letter])
def test_a_false_font_is_read_by_the_ocr(read, meaning):
    document = read(with_font_map(meaning))
    assert (texts(document), codes(document)) == ([(FIRST, "pdf"), (SECOND, "ocr")], [])


def test_a_suspect_font_that_the_ocr_confirms_stays(read):
    vowelless = "Crwth cwm nth psst shh brr grr tsk hmm pfft zzz phpht crwths cwms grrl grrls tsks " * 2
    pdf = prose_pdf()
    write(pdf[0], vowelless, 72, 400, font="cour")
    assert codes(read(pdf, mode="text")) == ["garbled_font"]
    document = read(pdf)
    assert (codes(document), {reader for _, reader in texts(document)}) == ([], {"pdf"})


@pytest.mark.parametrize("add", [as_bitmap, as_outlines])
def test_text_that_is_only_a_picture_is_read_by_the_ocr(read, add):
    add(pdf := prose_pdf())
    document = read(pdf)
    assert (texts(document), codes(document)) == ([(FIRST, "pdf"), (SECOND, "ocr")], [])


def test_a_wrong_ocr_layer_is_overruled(read):
    pdf = new_pdf()
    write(add_scan(pdf, notice_page()), NOTICE.replace("1,200", "7,200"), 20, 30, width=280, render_mode=3)
    assert texts(read(pdf)) == [(NOTICE, "ocr")]


@pytest.mark.parametrize("options", [{"mode": "vlm"}, {"prefers_vlm": True}])
def test_the_vlm_has_the_ocr_as_its_draft_and_its_check(read, options):
    engine = Scripted(element(NOTICE.replace(NOTICE.split()[1], "misread"), 20, 110, left=20, right=480))
    document = read(picture_of(notice_page(), 144), engine, **options)
    assert (texts(document), codes(document)) == ([(NOTICE, "vlm")], ["text_corrected"])
    assert [NOTICE in request.draft for request in engine.requests] == [True]


@pytest.mark.parametrize("number", ["7,200", "1/200"])
def test_a_number_on_which_the_two_differ_is_flagged(read, number):
    engine = Scripted(element(NOTICE.replace("1,200", number), 20, 110, left=20, right=480))
    document = read(picture_of(notice_page(), 144), engine, "vlm")
    assert texts(document) == [(NOTICE, "vlm")]
    assert (document.blocks[0].is_doubtful, "text_mismatch" in codes(document)) == (True, True)


def test_text_that_the_detector_misses_is_reported(read, monkeypatch):
    picture = picture_of(notice_page(), 144)
    assert codes(read(picture)) == []
    monkeypatch.setattr(LineDetector, "find_lines", lambda *_: np.empty((0, 4, 2), np.float32))
    assert set(codes(read(picture))) == {"text_unread"}


@pytest.mark.parametrize(
    "text",
    [
        "glucose mg/dL <100",
        "Ann <an@x.org>",
        "see www.x.org/?a=1",
        "in adults (n = 45)",
        "1/kg = 2",
        'as in "x < y"',
    ],
)
def test_units_addresses_and_code_are_no_mathematics(text):
    assert not is_mathematical(text)


def test_a_sentence_of_the_vlms_own_gives_way_to_the_ocrs(read):
    engine = Scripted(element(PROSE[:100], 20, 110, left=20, right=480))
    assert texts(read(picture_of(notice_page(), 144), engine, "vlm")) == [(NOTICE, "ocr")]


@pytest.mark.parametrize(("latex", "is_doubtful"), [("y = a x + b / c", False), (r"\int f(t) dt", True)])
def test_only_a_formula_goes_to_the_vlm_and_is_held_against_the_ocr(read, latex, is_doubtful):
    page = notice_page()
    page.insert_text((120, 95), "y = ax + b/c", fontsize=12)
    engine = Scripted(element(latex, tag="formula"))
    text, formula = read(picture_of(page, 144), engine).blocks
    assert (text.reader, formula.kind, formula.is_latex, len(engine.requests)) == (
        "ocr",
        Kind.FORMULA,
        True,
        1,
    )
    assert formula.is_doubtful is is_doubtful


def test_a_plain_scan_goes_through_the_workers_and_starts_no_engine(ocr_model, tmp_path):
    picture_of(notice_page(), 144).save(tmp_path / "a.png")
    script = f"""
from pagelift.pipeline import OcrSettings, parse
print(parse("a.png", model="./no-such-model", ocr=OcrSettings(ocr_model={str(ocr_model)!r})).markdown)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == NOTICE, done.stderr


def test_weights_that_misread_the_known_line_are_given_up_once(ocr_model, tmp_path, monkeypatch):
    (tmp_path / "rec").mkdir()
    (tmp_path / "det").symlink_to(ocr_model / "det")
    (tmp_path / "rec/inference.onnx").symlink_to(ocr_model / "rec/inference.onnx")
    config = (ocr_model / "rec/inference.yml").read_text(encoding="utf-8")
    (tmp_path / "rec/inference.yml").write_text(config.replace("- '4'", "- 'x'"), encoding="utf-8")
    picture_of(notice_page(), 144).save(tmp_path / "a.png")
    heard = []
    handler = logger.add(heard.append, level="WARNING")
    with Parser(ocr=OcrSettings(ocr_model=str(tmp_path))) as parser:
        monkeypatch.setattr(parser._engine, "get", Scripted(*[element(NOTICE, 20, 110)] * 2).get)
        documents = [parser.parse(tmp_path / "a.png") for _ in range(2)]
    logger.remove(handler)
    assert [texts(document) for document in documents] == [[(NOTICE, "vlm")]] * 2
    assert ["known line" in message for message in heard] == [True]


def test_a_page_of_nonsense_is_read_by_the_ocr(read):
    document = read(with_font_map(serial, " ".join([SECOND] * 6)))
    assert ({reader for _, reader in texts(document)}, codes(document)) == ({"ocr"}, [])
    assert " ".join(text for text, _ in texts(document)).count(SECOND) == 6


@pytest.mark.parametrize(("sign", "expected"), [("%", ("%", [])), ("u", ("\ufffd", ["garbled_font"]))])
def test_a_lone_unknown_sign_is_read_by_the_ocr_unless_it_looks_latin(read, sign, expected):
    assert symbols_and_codes(read(with_symbols(sign, "\ufffd", "House"))) == expected
