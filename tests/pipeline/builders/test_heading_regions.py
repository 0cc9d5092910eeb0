import pytest

from pagelift.layout.regions import Region
from pagelift.pipeline import Box, Kind
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.builders.heading_regions import with_headings
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import new_pdf

LONG = "The harbour office keeps a record of every ship that enters, and"


def page_of(*lines):
    """A line that opens with an asterisk is bold."""
    page = new_pdf().new_page()
    for index, text in enumerate(lines):
        page.insert_text((72, 100 + 14 * index), text.lstrip("*"), fontname="hebo" if "*" in text else "helv")
    return page


def read(page, kind):
    words = read_layer(page).visible
    return blocks_from(
        words,
        with_headings([Region(kind, Box(60, 80, 560, 400))], words, read_layer(page).tags.headings),
        1,
    )


def tag(page, *names):
    """Mark each line of the page as a structure element."""
    pdf, root, elements = page.parent, page.parent.get_new_xref(), []
    for mark, (stream, name) in enumerate(zip(page.get_contents(), names, strict=True)):
        pdf.update_stream(
            stream, f"/{name} <</MCID {mark}>> BDC ".encode() + pdf.xref_stream(stream) + b" EMC\n"
        )
        elements.append(pdf.get_new_xref())
        pdf.update_object(
            elements[-1], f"<</Type/StructElem/S/{name}/P {root} 0 R/Pg {page.xref} 0 R/K {mark}>>"
        )
    kids = " ".join(f"{element} 0 R" for element in elements)
    pdf.update_object(root, f"<</Type/StructTreeRoot/K[{kids}]/ParentTree<</Nums[0[{kids}]]>>>>")
    pdf.xref_set_key(pdf.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")
    pdf.xref_set_key(page.xref, "StructParents", "0")


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        (Kind.HEADING, [["*2 Methods"], ["*2.1 Counting the", "*Ships"]]),
        (Kind.HEADING, [["*Methods"], ["Counting"]]),
        (Kind.PARAGRAPH, [[LONG, "keeps it."], ["*Repairs"], [LONG, "keeps it."]]),
        (Kind.PARAGRAPH, [["The tenant shall:"], ["(a) pay;"], [f"(b) {LONG}", "insure."]]),
        (Kind.LIST_ITEM, [["- one"], ["- two"]]),
        (Kind.PARAGRAPH, [[LONG, f"(2) {LONG}", f"- {LONG}", "*keeps it", "well."]]),
    ],
)
def test_a_region_is_cut_into_the_things_that_it_holds(kind, parts):
    blocks = read(page_of(*(line for part in parts for line in part)), kind)
    assert [block.text.replace("\n", " ") for block in blocks] == [
        " ".join(part).replace("*", "") for part in parts
    ]


def test_structure_tags_find_a_heading_and_its_level():
    page = page_of(LONG, "Repairs", LONG)
    tag(page, "P", "H3", "P")
    assert [(block.kind, block.level, block.text) for block in read(page, Kind.PARAGRAPH)] == [
        (Kind.PARAGRAPH, None, LONG),
        (Kind.HEADING, 3, "Repairs"),
        (Kind.PARAGRAPH, None, LONG),
    ]
