"""The VLM's reading of a whole page, held against the page's text layer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.pipeline import Span
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.vlm.verify.alignment import tokens_of
from pagelift.pipeline.vlm.verify.correction import Comparison
from tests.fixtures import PROSE, add_scan, block, new_pdf, saved, write
from tests.pipeline.scripted import Said, Scripted, codes, element, texts

FEE = "The fee for a berth is 1,200 crowns a week, and it is not returned to a ship that leaves before then."
KOREAN = "항만 사무소는 입항하는 모든 선박의 화물과 도착 시각을 기록한다."


def page_with(text, font="helv"):
    pdf = new_pdf()
    write(pdf.new_page(), PROSE, 72, 100)
    write(pdf[0], text, 72, 400, font=font)
    return pdf


def answer(second):
    return element(PROSE, 58, 96) + element(second, 236, 256)


@pytest.fixture
def extract(tmp_path):
    def run(pdf, *answers):
        source = identify(saved(pdf, tmp_path / "a.pdf"))
        return extract_page(worker.analyse(source, 1, ReadOptions("vlm", "rules")), Scripted(*answers))

    return run


def test_a_reading_that_the_layer_confirms_is_sure_and_had_the_layer_as_its_draft(tmp_path):
    engine = Scripted(answer(FEE))
    result = extract_page(
        worker.analyse(identify(saved(page_with(FEE), tmp_path / "a.pdf")), 1, ReadOptions("vlm")), engine
    )
    assert [(each.text, each.reader, each.confidence) for each in result.blocks] == [
        (PROSE, "vlm", 1),
        (FEE, "vlm", 1),
    ]
    assert result.page.findings == [] and FEE in engine.requests[0].draft


@pytest.mark.parametrize(
    "misread",
    [
        FEE.replace("1,200", "7,200"),
        FEE.replace("1,200", "1.200"),
        FEE.replace("1,200", "-1,200"),
        FEE.replace(" not", ""),
        FEE.replace("week", "week or a month"),
        FEE.replace("The fee", "Fee"),
        FEE.replace(" before then", ""),
        "Something else entirely, and quite fluently put, of just about the length that the ink can hold.",
    ],
)
def test_a_sound_layer_corrects_any_word_or_number(extract, misread):
    result = extract(page_with(FEE), answer(misread))
    assert (texts(result), codes(result)) == ([PROSE, FEE], ["text_corrected"])


def test_an_ocr_layer_corrects_nothing_and_a_differing_number_is_flagged(extract):
    pdf = new_pdf()
    scan = add_scan(pdf, page_with(FEE)[0])
    for text, top in ((PROSE, 100), (FEE, 400)):
        write(scan, text, 72, top, render_mode=3)
    result = extract(pdf, answer(misread := FEE.replace("1,200", "7,200")))
    assert (texts(result), codes(result)) == ([PROSE, misread], ["text_mismatch"])
    assert [each.is_doubtful for each in result.blocks] == [False, True]
    assert '"7,200" against "1,200"' in result.page.warnings[0]
    assert [(each.text, each.other_reading) for each in result.blocks[1].doubts] == [("7,200", "1,200")]


@pytest.mark.parametrize("said", [Said(answer("天岁赞料" * 20), probability=0.4), element(PROSE, 58, 96), ""])
def test_what_is_withheld_or_passed_over_falls_back_to_the_layer(extract, said):
    result = extract(page_with(FEE), said)
    assert (texts(result), result.page.status, result.page.needs_review) == ([PROSE, FEE], "read", False)
    assert result.blocks[1].reader == "pdf"


def test_the_layer_stands_in_a_script_that_the_model_is_not_known_to_read(extract):
    result = extract(page_with(KOREAN, "korea"), answer(KOREAN.replace("선박", "신빅")))
    assert " ".join(texts(result)[1:]) == KOREAN
    assert {each.reader for each in result.blocks[1:]} == {"pdf"}


def test_text_that_only_the_model_saw_is_flagged(extract):
    pdf = page_with(FEE)
    pdf[0].insert_image((72, 600, 522, 630), pixmap=pdf[0].get_pixmap(dpi=200, clip=(72, 400, 522, 430)))
    result = extract(pdf, answer(FEE) + element(FEE, 356, 374))
    assert ([each.is_doubtful for each in result.blocks], codes(result)) == (
        [False, False, True],
        ["text_mismatch"],
    )


WORDS = st.lists(
    st.sampled_from(["net", "rent,", "1,200", "7.5%", "$", "(tax)", "港", "口。"]), min_size=1, max_size=9
)


@given(st.lists(WORDS, min_size=1, max_size=3), WORDS)
def test_a_corrected_text_has_exactly_the_witnesss_tokens(read, witness):
    def keys(*parts):
        return "".join(token.key for token in tokens_of([Span(text=" ".join(parts))]))

    corrected = Comparison([block(" ".join(words)) for words in read], [block(" ".join(witness))]).corrected()
    assert corrected is None or keys(*(each.text for each in corrected)) == keys(*witness)
