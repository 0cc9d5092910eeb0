"""Damage that costs content is named, and damage that costs none raises no alarm."""

import io
import zlib

import pymupdf
import pytest

from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.document.errors import ReadError
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from tests.fixtures import PROSE, picture_of, prose_pdf

WHOLE = prose_pdf(2).tobytes()
BOTH_PAGES = f"This is sheet 1. {PROSE}\n\nThis is sheet 2. {PROSE}\n"


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "a.pdf").write_bytes(content)
        source = identify(tmp_path / "a.pdf")
        info = worker.describe(source)
        analyses = (
            worker.analyse(source, n + 1, ReadOptions("text", "rules")) for n in range(info.page_count)
        )
        return assemble(source.path, info, [extract_page(each, None) for each in analyses], {}, "")

    return run


def codes(document):
    return [[finding.code for finding in page.findings] for page in document.pages]


def harmed(harm):
    """Two pages, of which the first is harmed."""
    pdf = prose_pdf(2)
    harm(pdf)
    return pdf.tobytes()


def store(pdf, xref, data, encoding="/FlateDecode"):
    pdf.update_stream(xref, data, compress=False)
    pdf.xref_set_key(xref, "Filter", encoding)


def content(change):
    def harm(pdf):
        xref = pdf[0].get_contents()[0]
        store(pdf, xref, change(pdf.xref_stream(xref)), "null")

    return harm


def deflated(change):
    def harm(pdf):
        xref = pdf[0].get_contents()[0]
        store(pdf, xref, change(zlib.compress(pdf.xref_stream(xref))))

    return harm


def entry(key, value):
    return lambda pdf: pdf.xref_set_key(pdf[0].xref, key, value)


def jpeg(change, pages=(0,)):
    def harm(pdf):
        picture = picture_of(pdf[1], 40).rotate(30, fillcolor="navy")
        picture.save(file := io.BytesIO(), "JPEG")
        (xref,) = {pdf[n].insert_image((72, 400, 300, 700), stream=file.getvalue()) for n in pages}
        store(pdf, xref, change(file.getvalue()), "/DCTDecode")

    return harm


def broken_form(pdf):
    pdf[0].show_pdf_page(pymupdf.Rect(72, 400, 300, 700), prose_pdf())
    store(pdf, pdf[0].get_xobjects()[-1][0], b"junk" * 9)


def broken_font(key, pages=(0,)):
    def harm(pdf):
        for number in pages:
            pdf[number].insert_font("own", fontbuffer=pymupdf.Font("tiro").buffer)
            pdf[number].insert_text((72, 500), "In a font of its own", fontname="own")
        for xref in range(1, pdf.xref_length()):
            kind, value = pdf.xref_get_key(xref, key)
            if kind == "xref":
                store(pdf, int(value.split()[0]), b"junk" * 9)

    return harm


TOTAL_LOSSES = {
    "zeroed": deflated(lambda data: bytes(len(data))),
    "zeroed and not compressed": content(lambda data: bytes(len(data))),
    "an open string": content(lambda data: b"( " + data),
    "an unknown filter": lambda pdf: pdf.xref_set_key(pdf[0].get_contents()[0], "Filter", "/Odd"),
    "no content": entry("Contents", "99 0 R"),
    "no part": entry("Contents", "[99 0 R]"),
}
PARTIAL_LOSSES = {
    "cut": deflated(lambda data: data[:-40]),
    "a zeroed tail": deflated(lambda data: data[:-40] + bytes(40)),
    "a hole": content(lambda data: data[:-200] + bytes(100) + data[-100:]),
    "a garbled operator": content(lambda data: data.replace(b"TJ", b"TX", 1)),
    "a missing image": content(lambda data: b"/Absent Do " + data),
    "a cut image": jpeg(lambda data: data[: len(data) // 2]),
    "an image that is none": jpeg(lambda data: bytes(99) + data[99:]),
    "a form": broken_form,
}
DOUBTS = {
    "a wrong checksum": deflated(lambda data: data[:-4] + b"oops"),
    "a font": broken_font("FontFile3"),
    "a font's map": broken_font("ToUnicode"),
    "no fonts": entry("Resources", "<<>>"),
}
HARMLESS = {
    "no checksum": deflated(lambda data: data[:-4]),
    "an unknown operator": content(lambda data: b"1 odd " + data),
    "unbalanced": content(lambda data: data + b" Q Q EMC"),
    "a missing state": content(lambda data: b"/Absent gs /Absent cs " + data),
    "padded": content(lambda data: data + bytes(99)),
    "a dangling annotation": entry("Annots", "[99 0 R]"),
    "an empty crop box": entry("CropBox", "[0 0 0 0]"),
    "a crop box elsewhere": entry("CropBox", "[900 900 999 999]"),
    "a page without its type": entry("Type", "null"),
}


def each_of(harms):
    return pytest.mark.parametrize("harm", harms.values(), ids=harms)


@each_of(TOTAL_LOSSES)
def test_a_page_that_lost_everything_is_unread_and_not_blank(read, harm):
    document = read(harmed(harm))
    assert codes(document) == [["page_damaged"], []]
    assert (document.pages[0].status, document.pages[0].coverage) == ("unread", 0)
    assert (document.status, document.markdown.count(PROSE)) == ("partial", 1)


@each_of(PARTIAL_LOSSES)
def test_a_page_that_lost_a_part_gives_the_rest_and_says_so(read, harm):
    document = read(harmed(harm))
    assert "page_damaged" in codes(document)[0]
    assert (document.status, document.needs_review) == ("partial", [1])
    assert 0 < document.pages[0].coverage < 1
    assert any(block.page == 1 and "book" in block.text for block in document.blocks)


@each_of(DOUBTS)
def test_damage_that_may_have_changed_letters_needs_review(read, harm):
    document = read(harmed(harm))
    assert "possible_damage" in codes(document)[0]
    assert (document.status, document.needs_review, document.markdown.count(PROSE)) == ("complete", [1], 2)


@each_of(HARMLESS)
def test_a_flaw_that_costs_nothing_raises_no_alarm(read, harm):
    document = read(harmed(harm))
    assert (document.markdown, codes(document)) == (BOTH_PAGES, [[], []])
    assert document.pages[0].height == 842


def test_a_jpeg_without_its_end_marker_is_whole(read):
    document = read(harmed(jpeg(lambda data: data[:-2])))
    assert not {"page_damaged", "possible_damage"} & set(codes(document)[0])


@pytest.mark.parametrize(
    ("harm", "code"),
    [
        (jpeg(lambda data: data[: len(data) // 2], pages=(0, 1)), "page_damaged"),
        (broken_font("ToUnicode", pages=(0, 1)), "possible_damage"),
    ],
)
def test_a_broken_object_is_reported_on_each_page_that_shares_it(read, harm, code):
    assert [code in found for found in codes(read(harmed(harm)))] == [True, True]


def with_tree(count, kids):
    pdf = prose_pdf(2)
    pdf.xref_set_key(2, "Kids", kids.format(*(f"{page.xref} 0 R" for page in pdf)))
    pdf.xref_set_key(2, "Count", "2")
    return pdf.tobytes().replace(b"/Count 2", f"/Count {count}".encode())


@pytest.mark.parametrize(
    ("count", "kids"),
    [(count, "[{} {}]") for count in (0, 1, 5, -1, 99999, "null")] + [(2, "[{} 2 0 R {}]")],
)
def test_a_miscounted_or_cyclic_page_tree_gives_every_page(read, count, kids):
    document = read(with_tree(count, kids))
    assert (document.markdown, codes(document)) == (BOTH_PAGES, [[], []])


def test_a_missing_page_keeps_its_number(read):
    document = read(with_tree(3, "[{} 99 0 R {}]"))
    assert [page.status for page in document.pages] == ["read", "unread", "read"]
    assert codes(document) == [[], ["page_damaged"], []]


def test_a_page_that_fell_out_of_the_tree_comes_last(read):
    document = read(with_tree(2, "[{1}]"))
    assert ("sheet 1" in document.blocks[-1].text, codes(document)) == (True, [[], ["possible_damage"]])


@pytest.mark.parametrize(
    "tail", [b"<p>a</p>" * 500 + b"<script>var obj = {}</script>", bytes(2**21)], ids=len
)
def test_a_whole_file_may_have_any_tail(read, tail):
    document = read(WHOLE + tail)
    assert (document.markdown, codes(document)) == (BOTH_PAGES, [[], []])


@pytest.mark.parametrize("cut", [WHOLE[:-400], WHOLE[:-400] + bytes(4000), WHOLE + b"9 0 obj" * 999], ids=len)
def test_a_file_that_was_cut_short_is_refused(read, cut):
    with pytest.raises(ReadError, match="cut short"):
        read(cut)


def test_a_file_that_was_saved_as_text_is_not_blank(read):
    document = read(prose_pdf(2).tobytes(deflate=True).decode(errors="replace").encode())
    assert (document.status, codes(document)) == ("failed", [["page_damaged"]] * 2)
