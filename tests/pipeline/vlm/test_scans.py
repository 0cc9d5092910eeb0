"""Pages that have only pixels, against a scripted engine."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from pagelift.layout.pixels.ink import find_ink
from pagelift.layout.pixels.orientation import find_rotations
from pagelift.pipeline import Kind
from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from tests.fixtures import PROSE, new_pdf, picture_of, write
from tests.pipeline.scripted import Said, Scripted, element, texts

TOPS = 100, 250, 400, 550  # points
SLIP = PROSE.replace("harbour", "harbouv")


def paragraphs(*readings, tag="text"):
    boxes = [(round(top / 842 * 500), round((top + 62) / 842 * 500)) for top in TOPS]
    return "".join(element(text, *box, tag, 58, 440) for text, box in zip(readings, boxes, strict=False))


@pytest.fixture(scope="module")
def picture():
    page = new_pdf().new_page()
    for top in TOPS:
        write(page, PROSE, 72, top)
    return picture_of(page, 144)


@pytest.fixture
def read(tmp_path):
    def run(image, engine, **changes):
        image.save(tmp_path / "a.png", dpi=(144, 144))
        source = identify(tmp_path / "a.png")
        analysis = worker.analyse(source, 1, ReadOptions("auto"))
        if changes:
            analysis = replace(analysis, vlm_work=analysis.vlm_work._replace(**changes))
        result = extract_page(analysis, engine)
        return assemble(source.path, worker.describe(source), [result], result.images, "")

    return run


@pytest.mark.parametrize(("degrees", "corner"), [(90, (100, 71)), (180, (71, 680)), (270, (680, 69))])
def test_a_turned_scan_is_shown_upright_and_its_boxes_are_those_of_the_file(read, picture, degrees, corner):
    turned, engine = picture.rotate(degrees, expand=True), Scripted(paragraphs(*[PROSE] * 4))
    document = read(turned, engine)
    assert engine.picture(0).image.tobytes() == picture.tobytes()
    assert document.pages[0].width == pytest.approx(turned.width / 2, abs=0.1)
    assert document.blocks[0].bbox[:2] == pytest.approx(corner, abs=3)


def test_a_skewed_scan_is_shown_straight(read, picture):
    engine = Scripted()
    read(picture.rotate(4, Image.Resampling.BICUBIC, fillcolor="white"), engine)
    assert find_rotations(find_ink(engine.picture(0).image, 2))[0] == 0


def test_where_the_ink_leaves_doubt_the_better_reading_tells_which_way_is_up(read, picture):
    engine = Scripted(Said(element("ssoue"), probability=0.5), element(PROSE * 4))
    assert texts(read(picture, engine, other_rotations=(180,))) == [PROSE * 4]
    assert engine.picture(1).image.tobytes() == picture.rotate(180).tobytes()


def test_light_letters_on_dark_paper_are_shown_dark_on_light(read, picture):
    engine = Scripted()
    read(ImageOps.invert(picture), engine)
    assert engine.picture(0).image.tobytes() == picture.tobytes()


def test_a_long_receipt_is_read_in_pieces_that_lose_no_line(read):
    page = new_pdf().new_page(width=220, height=2400)
    for row in range(160):
        page.insert_text((12, 30 + 14.5 * row), f"Item number {row} of the order, at 12.50", fontsize=10)
    engine = Scripted(*(element(f"Piece {n} of the receipt.", 25, 480, right=200) for n in range(8)))
    document = read(picture_of(page, 144), engine)
    count = len(document.blocks)
    assert texts(document) == [f"Piece {n} of the receipt." for n in range(count)]
    assert sum(len(find_ink(engine.picture(n).image, 1).long_lines) for n in range(count)) == 160
    assert min(find_ink(engine.picture(n).image, 1).type_size for n in range(count)) >= 22


def test_a_block_that_is_too_short_for_its_ink_is_read_again(read, picture):
    engine = Scripted(paragraphs(PROSE, PROSE[:120], PROSE, PROSE), element(PROSE, 25, 90))
    document = read(picture, engine)
    assert (texts(document), document.pages[0].warnings) == ([PROSE] * 4, [])


def test_an_improbable_block_gives_way_to_a_surer_reading_and_stays_flagged(read, picture):
    first = Said(paragraphs(*[SLIP] * 4), probability=0.85)
    document = read(picture, Scripted(first, element(PROSE, 25, 90)))
    assert texts(document) == [PROSE, SLIP, SLIP, SLIP]
    assert [block.is_doubtful for block in document.blocks] == [True] * 4
    assert len(document.pages[0].warnings) == 4
    assert document.pages[0].warnings[1].startswith("the paragraph at [69, 249, 524, 312] is doubtful")


def test_nonsense_is_withheld_and_the_stronger_model_is_named(read, picture):
    document = read(picture, Scripted(Said(paragraphs(*["天岁赞料" * 30] * 4), probability=0.5)))
    assert (document.status, document.markdown) == ("failed", f"![]({document.blocks[0].image})\n")
    assert "the model opendatalab/MinerU2.5" in document.pages[0].warnings[0]


def test_an_empty_table_is_read_from_its_crop_where_equal_rows_are_no_loop(read, picture):
    step_one = paragraphs(PROSE, PROSE, PROSE) + element("", 326, 364, "otsl")
    engine = Scripted(step_one, element("<fcel>0<fcel>0<nl>" * 200, tag="otsl"))
    assert read(picture, engine).blocks[-1].text == "\n".join(["0\t0"] * 200)
    assert not engine.requests[1].cut_loops


@pytest.mark.parametrize(("tag", "kind"), [("otsl", Kind.TABLE), ("formula", Kind.FORMULA)])
def test_the_picture_stands_in_for_what_cannot_be_read(read, picture, tag, kind):
    document = read(picture, Scripted(paragraphs(PROSE, PROSE, PROSE) + element("", 326, 364, tag)))
    last = document.blocks[-1]
    assert (last.kind, last.image in document.images, document.status) == (kind, True, "complete")
    assert document.markdown.endswith(f"\n\n![]({last.image})\n")
    assert "its picture stands in" in document.pages[0].warnings[0]


def test_an_equations_number_is_read_by_itself(read):
    page = new_pdf().new_page()
    write(page, PROSE, 72, 100)
    page.insert_text((260, 262), "a + b = c")
    page.insert_text((500, 262), "(12)")
    step_one = paragraphs(PROSE) + element("a + b = c", 148, 159, "formula", 215, 260)
    formula = read(picture_of(page, 144), Scripted(step_one, element("(12)"))).blocks[-1]
    assert (formula.text, formula.label) == ("a + b = c", "(12)")


def test_the_passes_serve_scans_too(read, picture):
    headings = element("2 Records", 59, 66, "section_header_level_1") + element(
        "2.1 Books", 67, 96, "section_header_level_1"
    )
    rest = element(PROSE[:-14], 148, 185) + element("never erased.", 20, 280, left=300)
    document = read(picture, Scripted(headings + rest))
    assert document.blocks[1].level == document.blocks[0].level + 1
    assert document.blocks[2].text == PROSE


def test_grey_grainy_paper_is_shown_white_and_its_letters_stay(read, picture):
    grain = np.random.default_rng(0).normal(0, 8, (picture.height, picture.width))
    engine = Scripted()
    read(Image.fromarray((30 + 0.7 * np.asarray(picture.convert("L")) + grain).astype(np.uint8)), engine)
    shown = engine.picture(0).image
    assert np.asarray(shown)[:150].mean() > 254.5
    assert find_ink(shown, 2).characters == pytest.approx(find_ink(picture, 2).characters, rel=0.1)


def test_a_second_reading_that_lost_the_last_line_does_not_win(read, picture):
    first = Said(paragraphs(*[PROSE] * 4), probability=0.95)
    assert texts(read(picture, Scripted(first, element(PROSE[:-14], 25, 90))))[0] == PROSE


def test_two_unsure_readings_with_nothing_in_common_are_withheld(read, picture):
    first, second = paragraphs(*[PROSE] * 4), element(PROSE[::-1], 25, 90)
    document = read(picture, Scripted(Said(first, probability=0.95), Said(second, probability=0.9)))
    assert texts(document) == ["", PROSE, PROSE, PROSE]


@pytest.mark.parametrize(("again", "is_doubtful"), [("<fcel>7<ecel>", False), ("<ecel><fcel>7", True)])
def test_a_sparse_table_is_doubtful_unless_read_twice_alike(read, picture, again, is_doubtful):
    head = "<ched>Pond<ched>May<ched>June<nl><fcel>North"
    step_one = paragraphs(PROSE, PROSE, PROSE) + element(f"{head}<fcel>7<ecel><nl>", 326, 364, "otsl")
    table = read(picture, Scripted(step_one, element(f"{head}{again}<nl>", tag="otsl"))).blocks[-1]
    assert table.is_doubtful is is_doubtful


def test_a_table_that_loops_is_tried_with_repeats_banned(read, picture):
    step_one = paragraphs(PROSE, PROSE, PROSE) + element("", 326, 364, "otsl")
    engine = Scripted(step_one, Said("<fcel>a   ", "length"), element("<fcel>a<fcel>b<nl>", tag="otsl"))
    assert read(picture, engine).blocks[-1].text == "a\tb"
    assert [request.sampling.no_repeat_ngram_size for request in engine.requests] == [0, 0, 32]


@pytest.mark.parametrize(("probability", "is_kept"), [(0.95, False), (0.999, True)])
def test_a_block_that_echoes_itself_is_withheld_only_if_it_is_unsure(read, picture, probability, is_kept):
    echo = PROSE[:68] * 4
    blocks = read(
        picture, Scripted(Said(paragraphs(PROSE, echo, PROSE, PROSE), probability=probability))
    ).blocks
    assert (blocks[1].text == echo, blocks[1].is_doubtful) == (is_kept, not is_kept)


@pytest.mark.parametrize(("number", "is_doubtful"), [("1,200", False), ("7,200", True), ("1.200", True)])
def test_a_second_reading_clears_the_doubt_only_if_every_word_and_number_agrees(
    read, picture, number, is_doubtful
):
    first = Said(paragraphs(*[f"{PROSE} 1,200"] * 4), probability=0.95)
    second = Said(element(f"{PROSE} {number}", 25, 90), probability=0.95)
    assert read(picture, Scripted(first, second)).blocks[0].is_doubtful is is_doubtful


def test_a_text_that_is_longer_than_its_ink_can_hold_is_dropped(read, picture):
    document = read(picture, Scripted(paragraphs(PROSE, PROSE * 3, PROSE, PROSE)))
    assert texts(document) == [PROSE, "", PROSE, PROSE]
    assert "does not fit the ink" in document.pages[0].warnings[0]


def test_one_sentence_in_places_of_different_sizes_is_dropped(read):
    page = new_pdf().new_page()
    for top, text in zip(TOPS, (PROSE[:90], PROSE[:170], PROSE, PROSE), strict=True):
        write(page, text, 72, top)
    invented = "The following table provides the information in English, for the reader's own convenience."
    document = read(picture_of(page, 144), Scripted(paragraphs(invented, invented, PROSE, PROSE)))
    assert texts(document) == ["", "", PROSE, PROSE] and document.needs_review == [1]
