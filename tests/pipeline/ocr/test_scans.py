"""Scans and photographs, read by the real OCR."""

import io

import cv2
import numpy as np
import pytest
import typst
from PIL import Image, ImageFilter, ImageOps

from pagelift.pipeline import Kind
from pagelift.pipeline.readers.ocr.recogniser import Character, Reading
from pagelift.pipeline.readers.ocr.spelling import with_dashes
from tests.fixtures import CHINESE, picture_of
from tests.pipeline.ocr.pages import NOTICE, codes, html_page, notice_page, small_page

ITEMS = [("MILK 2L", "2.10"), ("BREAD WHOLEMEAL", "1.85"), ("COFFEE BEANS", "11.00"), ("TOTAL", "14.95")]


def photographed(image):
    """At a slant, on a desk, lit from one side."""
    width, height = image.size
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = np.float32([(0.16, 0.08), (1.02, 0.16), (1.12, 1.16), (0.06, 1.02)]) * np.float32([width, height])
    size = round(1.2 * width), round(1.25 * height)
    matrix = cv2.getPerspectiveTransform(corners, seen)
    pixels = cv2.warpPerspective(np.asarray(image), matrix, size, borderValue=(95, 70, 50))
    return Image.fromarray((pixels * np.linspace(0.55, 1, size[0])[:, None]).astype(np.uint8))


def test_a_plain_scan_is_read_without_the_vlm(read):
    document = read(picture_of(notice_page(), 144), layout="auto")
    (block,) = document.blocks
    assert (block.text, block.source, block.reader, block.is_doubtful) == (NOTICE, "model", "ocr", False)
    assert (document.status, codes(document), document.pages[0].coverage) == ("complete", [], 1)
    assert block.font_size == pytest.approx(22, rel=0.15)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_turned_page_is_read_and_its_boxes_are_those_of_the_file(read, degrees):
    image = picture_of(notice_page(), 144).rotate(degrees, expand=True)
    document = read(image)
    assert [block.text for block in document.blocks] == [NOTICE]
    ink = ImageOps.invert(image.convert("L")).getbbox()
    assert document.blocks[0].bbox == pytest.approx(ink, abs=8)
    assert (document.pages[0].width, document.pages[0].height) == image.size


def test_light_text_on_dark_paper(read):
    assert read(ImageOps.invert(picture_of(notice_page(), 144))).markdown == f"{NOTICE}\n"


def test_chinese(read):
    assert read(picture_of(notice_page(CHINESE, "china-s"), 144)).markdown == f"{CHINESE}\n"


def test_chinese_in_columns_is_read_from_the_right(read):
    page = small_page(220, 120)
    text = "港务处记录每一艘进港的船只写明货物和到达的时间每天晚上文员把记录抄进账簿"
    for index, character in enumerate(text):
        page.insert_text(
            (80 - 20 * (index // 12), 40 + 13 * (index % 12)), character, fontname="china-s", fontsize=12
        )
    assert "".join(read(picture_of(page, 144)).markdown.split()) == text


@pytest.mark.parametrize("capture", [lambda image: image, photographed], ids=["flat", "photographed"])
def test_a_price_stays_on_its_items_line(read, capture):
    page = small_page(130, 226)
    for row, (item, price) in enumerate(ITEMS):
        page.insert_text((12, 35 + 18 * row), f"{item:<20}{price:>8}", fontname="cour", fontsize=12)
    document = read(capture(picture_of(page, 144)), layout="auto")
    assert [block.text for block in document.blocks if block.text] == [" ".join(item) for item in ITEMS]


def test_a_ruled_table_keeps_its_empty_cells_and_its_lone_digits(read):
    rows = [("Berth", "May", "June"), ("North", "", "7"), ("South", "1", ""), ("East", "240", "1,100")]
    page = small_page(140)
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            page.draw_rect((25 + 90 * c, 25 + 22 * r, 115 + 90 * c, 47 + 22 * r), width=0.7)
            page.insert_text((32 + 90 * c, 40 + 22 * r), text)
    (table,) = read(picture_of(page, 200)).blocks
    assert (table.kind, table.text) == (Kind.TABLE, "\n".join(map("\t".join, rows)))


def test_tick_boxes_stand_before_their_labels(read):
    page = small_page()
    for top, label in ((30, "The cargo is insured"), (60, "The cargo is perishable")):
        page.draw_rect((30, top, 40, top + 10), width=0.8)
        page.insert_text((52, top + 9), label)
    page.draw_line((30, 30), (40, 40))
    page.draw_line((30, 40), (40, 30))
    text = " ".join(block.text for block in read(picture_of(page, 200)).blocks)
    assert text == "☒ The cargo is insured ☐ The cargo is perishable"


@pytest.mark.parametrize(
    "text",
    [
        "Портовое управление ведёт учёт каждого судна, которое входит в гавань, и его груза.",
        "항만 사무소는 입항하는 모든 선박의 화물과 도착 시각을 기록한다. 매일 저녁 서기가 옮겨 적는다.",
        "Το λιμεναρχείο τηρεί αρχείο για κάθε πλοίο που εισέρχεται, με το φορτίο και την ώρα άφιξης.",
        "Văn phòng cảng được yêu cầu ghi lại mọi con tàu trước khi cập bến và được người khác xem.",
    ],
    ids=["russian", "korean", "greek", "vietnamese"],
)
def test_a_script_that_the_recogniser_lacks_is_a_finding_and_never_garbage(read, text):
    document = read(picture_of(html_page(text), 144))
    assert (document.status, codes(document)) == ("failed", ["script_unread"])
    assert document.markdown == f"![]({document.blocks[0].image})\n"


def test_a_blurred_page_is_in_doubt(read):
    image = picture_of(notice_page(CHINESE, "china-s"), 72).filter(ImageFilter.GaussianBlur(1.1))
    document = read(image)
    assert document.markdown != f"{CHINESE}\n" and document.needs_review == [1]


def test_grainy_paper_is_blank(read):
    grain = np.random.default_rng(0).normal(235, 6, (240, 320)).clip(0, 255).astype(np.uint8)
    document = read(Image.fromarray(grain))
    assert (document.pages[0].status, document.blocks) == ("blank", [])


def test_a_picture_without_text_is_a_figure(read):
    page = small_page()
    page.draw_circle((160, 60), 40, fill=(0.1, 0.4, 0.7))
    document = read(picture_of(page))
    assert ([block.kind for block in document.blocks], document.status) == ([Kind.FIGURE], "complete")


def test_a_long_line_of_small_blurred_type(read):
    text = "The fee for a berth is paid first, and is not returned to a ship that leaves the harbour early."
    page = small_page(90, 460)
    for y in (30, 43, 56):
        page.insert_text((20, y), text, fontsize=9)
    image = picture_of(page, 100).filter(ImageFilter.GaussianBlur(0.8))
    assert read(image).markdown.count("harbour") == 3


def test_a_dash_is_no_chinese_character_on_a_page_without_any():
    def respelt(*texts):
        readings = [Reading([Character(letter, 0.5, 1) for letter in text], 9) for text in texts]
        return [reading.text for reading in with_dashes(readings)]

    assert respelt("Fee", "一") == ["Fee", "—"]
    assert respelt("费用", "一") == ["费用", "一"]
    assert respelt("Fee", "一", "业") == ["Fee", "—", "业"]
    assert respelt("一月", "二") == ["一月", "二"]


def test_bullets_that_stand_apart_from_their_lines_still_open_items(read):
    items = [
        "the northern quay is closed to all vessels until the dredging of the basin has been finished",
        "pilots board at the outer buoy",
        "fees are paid at the office beside the old customs house, on weekdays between nine and four",
        "waste goes to the yard",
    ]
    listed = "\n".join(f"- {item}" for item in items)
    slide = f"""#set page(width: 25cm, height: 14cm)
#set text(font: "New Computer Modern", size: 24pt)
#set list(body-indent: 0.9em)
= Harbour works
{listed}"""
    scan = Image.open(io.BytesIO(typst.compile(slide.encode(), format="png", ppi=150)))
    assert read(scan, layout="auto").markdown.strip().endswith(listed)
