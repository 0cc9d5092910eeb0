import pytest

from pagelift.layout.text.glyphs import Style
from pagelift.pipeline import Kind, Span
from pagelift.pipeline.document.file_info import Bookmark
from pagelift.pipeline.passes import refine
from tests.fixtures import PROSE, block, pages

BOLD, ITALIC = (Style.BOLD,), (Style.ITALIC,)


def line(text, size=10, styles=(), kind=Kind.PARAGRAPH, **fields):
    return block(kind=kind, spans=[Span(text=text, styles=styles)], font_size=size, **fields)


def heading(text, size=10, styles=BOLD, **fields):
    return line(text, size, styles, Kind.HEADING, **fields)


def scanned(text, kind=Kind.HEADING):
    return block(text, kind, source="model")


def prose(**fields):
    return line(PROSE, **fields)


def run_in(lead, styles=BOLD):
    return block(spans=[Span(text=lead, styles=styles), Span(text=f" {PROSE}")], font_size=10)


def with_text(*blocks):
    return [part for one in blocks for part in (one, prose(page=one.page))]


def outline(blocks, *bookmarks):
    refined = refine(blocks, pages(9), tuple(Bookmark(*bookmark) for bookmark in bookmarks))
    return ["#" * b.level + " " + b.text for b in refined if b.kind.is_heading]


@pytest.mark.parametrize("make", [heading, scanned])
@pytest.mark.parametrize(
    "expected",
    [
        "# Abstract|# 1 Scope|## 1.1 Terms|### 1.1.1 Days|# 2 Rent|# References|# A Proofs|## A.1 First",
        "# I. Ships|## A. Sail|### 1) Sloops|### 2) Brigs|## B. Steam|# II. Ports|## II-A Docks|# Appendix",
        "# 第一章 总则|## 第一节 范围|### 第一条 目的|# 第二章 租金|## 第二条 数额",
        "# 一、情况|## （一）经济|### 1.就业|## （二）民生|# 二、问题",
        "# Part I Sea|## Chapter 1 Tides|### 1.1 Moon|# Part II Land|## Chapter 2 Hills|# Appendix B Maps",
        "# Article 1 Terms|## Section 1.1 Days|## Section 1.2 Notices|# Article 2 Rent",
        "# 1 Scope|## 1.1.1 Days|# 2 Rent",
    ],
)
def test_depth_follows_the_numbering_where_the_type_tells_nothing(make, expected):
    texts = [entry.lstrip("# ") for entry in expected.split("|")]
    assert outline(with_text(*map(make, texts))) == expected.split("|")


def test_depth_follows_size_then_capitals_weight_and_slant():
    sections = [
        ("ARRIVALS", BOLD),
        ("By month", BOLD),
        ("Winter", ITALIC),
        ("REPAIRS", BOLD),
        ("Hulls", BOLD),
    ]
    blocks = with_text(heading("Review", 18), *(heading(text, 10, styles) for text, styles in sections))
    assert [entry.count("#") for entry in outline(blocks)] == [1, 2, 3, 4, 2, 3]


def test_unnumbered_headings_stand_among_numbered_ones_by_their_type():
    sizes = [("Abstract", 9), ("1 Scope", 12), ("1.1 Terms", 10), ("Notes", 10), ("JobLimits", 12)]
    assert [entry.count("#") for entry in outline(with_text(*(heading(*s) for s in sizes)))] == [
        1,
        1,
        2,
        3,
        1,
    ]


def test_a_stray_heading_does_not_upset_the_numbering():
    sizes = [("1 Scope", 12), ("1.1 Terms", 11), ("Did you know?", 16), ("1.2 Days", 11), ("2 Rent", 12)]
    blocks = with_text(*(heading(*s, page=2) for s in sizes))
    assert outline(blocks)[-2:] == ["## 1.2 Days", "# 2 Rent"]


def test_a_heading_read_from_pixels_stands_with_its_fellows():
    blocks = with_text(heading("Lease", 20), heading("1 Scope", 14), scanned("2 Scanned"), scanned("Plans"))
    assert outline(blocks) == ["# Lease", "## 1 Scope", "## 2 Scanned", "## Plans"]


def test_a_selection_that_begins_inside_a_section_keeps_its_depth():
    blocks = with_text(heading("5.3 Tugs", page=7), heading("6 Ports", page=7))
    assert outline(blocks) == ["## 5.3 Tugs", "# 6 Ports"]


def test_bookmarks_give_depth_and_find_what_the_layout_missed():
    blocks = [*with_text(heading("Ships"), line("Sail")), run_in("Sloops."), *with_text(heading("Ports"))]
    bookmarks = [(1, "Ships", 1), (2, "1.1 Sail", 1), (3, "Sloops", 1), (1, "PORTS", 1)]
    assert outline(blocks, *bookmarks) == ["# Ships", "## Sail", "### Sloops.", "# Ports"]
    assert blocks[4].text == PROSE


def test_junk_bookmarks_do_no_harm():
    blocks = with_text(heading("1 Ships"), heading("1.1 Sail"), line("Page 1"))
    junk = [(1, "scan.pdf", 1), (2, "Page 1", 1), (1, "", None), (2, "The harbour office", 1)]
    assert outline(blocks, *junk, (1, "1 Ships", 1), (1, "1.1 Sail", 1)) == ["# 1 Ships", "## 1.1 Sail"]


def test_tags_overrule_the_type_unless_they_are_all_alike():
    def tagged(*levels):
        sizes = zip(("Ships", "Sail", "Ports"), (14, 12, 14), levels, strict=True)
        return with_text(*(heading(text, size, level=level) for text, size, level in sizes))

    assert outline(tagged(1, 1, 3)) == ["# Ships", "# Sail", "## Ports"]
    assert outline(tagged(1, 1, 1)) == ["# Ships", "## Sail", "# Ports"]


def test_a_missed_heading_is_known_by_its_number_or_its_fellows():
    numbered = with_text(heading("1 Ships"), line("1.1 Sail"), line("2 Ports", 10, BOLD, Kind.LIST_ITEM))
    assert outline(numbered) == ["# 1 Ships", "## 1.1 Sail", "# 2 Ports"]
    unnumbered = with_text(heading("Ships"), line("Tugs", 10, BOLD), line("No heading"), heading("Ports"))
    assert outline(unnumbered) == ["# Ships", "# Tugs", "# Ports"]


def test_lists_contents_and_sentences_are_not_promoted():
    texts = [
        "一、船舶",
        "二、港口",
        PROSE,
        "第一条 甲方应当按时交付房屋。",
        "Chapter 2 shows how",
        "2.1 Sail 14",
        PROSE,
    ]
    assert not outline([line(text) for text in texts])


def test_a_numbered_run_in_heading_leaves_its_paragraph():
    blocks = [*with_text(heading("2.1 Sail")), run_in("2.1.1 Sloops."), run_in("Note."), run_in("7.1.1 Odd.")]
    assert outline(blocks) == ["# 2.1 Sail", "## 2.1.1 Sloops."]


def test_a_heading_in_two_blocks_is_one():
    label = heading("Chapter 2", 20, box=(72, 100, 200, 120))
    title = heading("Tides", 24, box=(72, 150, 200, 174))
    first = heading("2.1 The pull", box=(72, 300, 200, 310))
    second = heading("It has", box=(90, 312, 200, 322))
    assert outline([label, title, prose(), first, second]) == ["# Chapter 2 Tides", "## 2.1 The pull It has"]


@pytest.mark.parametrize("text", ["all of them.", "2 Ports . . . . . . 14", "Table 3: Rents", "(4)", PROSE])
def test_false_headings_become_text(text):
    assert not outline(with_text(heading(text)))


def test_the_title_is_found_and_its_authors_are_no_headings():
    front = [
        heading("Sea Letters", 15),
        heading("Counting the Ships of a Harbour", 14),
        heading("Ann Lee", 12),
    ]
    blocks = [*front, *with_text(heading("Abstract"), heading("1 Scope", 11))]
    assert outline(blocks) == ["# Counting the Ships of a Harbour", "## Abstract", "## 1 Scope"]
    assert outline([line("Lease", 18), prose()]) == ["# Lease"]


def test_a_title_set_like_the_numbered_sections_is_known_by_its_byline():
    sections = with_text(heading("1 Scope", 14), heading("2 Rent", 14))
    assert outline([heading("Leases", 14), line("Ann Lee"), *sections]) == [
        "# Leases",
        "## 1 Scope",
        "## 2 Rent",
    ]


@pytest.mark.parametrize("text", ["□ Yes ☑ No", "Name ______", "Total: $12.00", "Consent: Please sign."])
def test_a_form_field_is_no_heading(text):
    assert not outline(with_text(heading(text)))


def test_a_few_headings_among_clauses_are_clauses_too():
    blocks = [
        line(f"1. {PROSE}"),
        line(f"2. {PROSE}"),
        heading("3. Duties", styles=(), level=1),
        line(f"4. {PROSE}"),
    ]
    refined = refine(blocks, pages(1))
    assert [(b.kind, b.label) for b in refined] == [(Kind.LIST_ITEM, f"{n}.") for n in (1, 2, 3, 4)]


def test_a_clause_among_headings_gives_up_its_run_in():
    blocks = [
        *with_text(heading("1. Scope"), heading("2. Rent")),
        run_in("3. Term."),
        heading("4. Law"),
        prose(),
    ]
    assert outline(blocks) == ["# 1. Scope", "# 2. Rent", "# 3. Term.", "# 4. Law"]


def test_a_list_inside_a_section_is_another_series():
    items = [line(f"{n}. {PROSE}") for n in (1, 2)]
    blocks = [*with_text(heading("1. Scope"), heading("2. Rent")), *items, heading("3. Term"), prose()]
    assert outline(blocks) == ["# 1. Scope", "# 2. Rent", "# 3. Term"]


def test_a_subsection_may_be_run_in():
    assert outline([heading("2 Ships"), run_in("2.1 Sail."), run_in("2.2 Steam.")]) == [
        "# 2 Ships",
        "## 2.1 Sail.",
        "## 2.2 Steam.",
    ]


def test_run_ins_nest_under_one_another_and_under_an_appendix():
    blocks = [heading("2 Ships"), run_in("2.1 Sail."), run_in("2.1.1 Sloops.", ITALIC)]
    blocks += [heading("Appendix A Maps"), run_in("A.1 Coasts.")]
    assert [entry.count("#") for entry in outline(blocks)] == [1, 2, 3, 1, 2]


def test_a_subsection_out_of_place_leaves_the_sections_at_the_top():
    blocks = with_text(heading("Abstract", 14), heading("2.1 Sail", 12), heading("1 Scope", 14))
    assert outline(blocks)[-1] == "# 1 Scope"


def test_a_centred_heading_stands_above_one_at_the_margin():
    centred = (160, 180, 212, 190)
    flush = (72, 180, 130, 190)
    places = [("Method", centred), ("Ships", flush), ("Ports", flush), ("Results", centred)]
    blocks = with_text(*(heading(text, box=box, page=2) for text, box in places))
    assert outline(blocks) == ["# Method", "## Ships", "## Ports", "# Results"]


def test_a_signature_is_no_heading():
    assert not outline([prose(), line("Yours sincerely,"), heading("Bo Chen"), line("Claims Manager")])


def test_an_entry_of_a_bibliography_is_no_heading():
    assert not outline(with_text(heading("[2] B. Chen. Ports. 2021.", styles=())))


@pytest.mark.parametrize(("left", "expected"), [(72, ["# Revenue"]), (160, [])])
def test_a_larger_line_is_a_heading_if_it_is_flush_with_the_sentences_under_it(left, expected):
    assert (
        outline([prose(page=2), line("Revenue", 11, box=(left, 180, 220, 191), page=2), prose(page=2)])
        == expected
    )
