"""Tables as papers set them: open frames, group headings, labels for several rows, values with errors."""

import pymupdf
import pytest

from pagelift.layout.geometry import Box
from pagelift.layout.regions import Kind, Region
from tests.pipeline.builders.table_pages import (
    FIGURES,
    HEIGHT,
    fill,
    frame,
    read,
    rows_of,
    rule,
    seen,
    slots,
    spans_of,
)


@pytest.fixture
def page():
    return pymupdf.open().new_page()


def framed(page, rows, row=0, column=0, header=1, rules=()):
    fill(page, rows, row, column)
    for above in (0, header, *rules, len(rows)):
        rule(page, row + above, column, rows[-1].count("|") + 1)


def centre(page, text, box, font="helv"):
    x, y = box.centre
    width = pymupdf.get_text_length(text, font, 9)
    page.insert_text((x - width / 2, y + 3), text, fontsize=9, fontname=font)


def tables(blocks):
    return [rows_of(block) for block in blocks if block.kind is Kind.TABLE]


def test_a_framed_table_is_found_without_the_model(page):
    framed(page, FIGURES)
    assert tables(read(page)) == [FIGURES]


@pytest.mark.parametrize("between", ["", "The second count was taken a year later."])
def test_tables_of_one_width_that_follow_each_other_are_parted(page, between):
    second = ["Model|Top-1|Top-5", "Small|71.2|90.1", "Large|79.8|94.6"]
    framed(page, FIGURES)
    fill(page, [between], row=4)
    framed(page, second, row=5)
    assert tables(read(page, seen(8, 3))) == [FIGURES, second]


def test_a_section_in_a_frame_of_its_own_stays_in_its_table(page):
    more = ["Brest|4|120", "Vigo|9|311"]
    framed(page, FIGURES)
    framed(page, more, row=5)
    assert tables(read(page, seen(7, 3))) == [FIGURES + more]


def test_tables_in_neighbouring_columns_are_parted(page):
    left = ["Dose|Cured", "5|12", "10|19"]
    right = ["Dose|Ill", "5|7", "10|3"]
    framed(page, left)
    framed(page, right, column=2.1)
    assert tables(read(page, Region(Kind.TABLE, slots(0, 0, 3, 4.1)))) == [left, right]


def test_a_double_ruling_does_not_part_a_lattice(page):
    fill(page, FIGURES[:2])
    frame(page, range(2), range(3))
    shift = 2.8 / HEIGHT
    fill(page, FIGURES[2:], row=2 + shift)
    frame(page, (2 + shift, 3 + shift), range(3))
    assert tables(read(page)) == [FIGURES]


@pytest.mark.parametrize("value", ["0.91 (0.02)", "[0.4, 0.9]", "(1, 2, 3)", "71.3 ±0.4", "71.3 ± 0.4"])
def test_a_value_keeps_its_error_or_its_list(page, value):
    rows = ["Model|Seen|Unseen", *(f"{name}|{value}|{value}" for name in ("Small", "Base", "Large"))]
    framed(page, rows)
    assert tables(read(page, seen(4, 3))) == [rows]


def test_rows_of_words_between_rulings_stay_rows(page):
    rows = ["Name|Loss|Schedule", "alpha|hinge|cosine", "beta|square|linear", "gamma|hinge|step"]
    rows += ["delta|log|step", "eta|square|cosine", "zeta|log|linear"]
    framed(page, rows, rules=(3, 5))
    assert tables(read(page)) == [rows]


@pytest.mark.parametrize("rules", [(), (3,)])
def test_a_label_spans_the_rows_on_which_it_is_centred(page, rules):
    framed(
        page,
        ["Task|Model|Score", "|Small|1.5", "|Large|2.5", "|Small|3.5", "|Base|4.5", "|Large|5.5"],
        rules=rules,
    )
    fill(page, ["Parsing"], row=1.5)
    fill(page, ["Tagging"], row=4)
    [table] = read(page)
    assert spans_of(table) == [(1, 0, 2, 1), (3, 0, 3, 1)]
    assert rows_of(table)[:3] == ["Task|Model|Score", "Parsing|Small|1.5", "Large|2.5"]


def test_a_section_s_name_spans_the_table(page):
    framed(page, [FIGURES[0], "", *FIGURES[1:3], "", FIGURES[3]], rules=(4,))
    centre(page, "Northern ports", Box(104, slots(1, 0).y0, 305, slots(1, 0).y1), "hebo")
    fill(page, ["Southern"], row=4, font="heit")
    [table] = read(page)
    assert spans_of(table) == [(1, 0, 1, 3), (4, 0, 1, 3)]


def test_headings_over_repeated_subheadings_span_them_without_rulings(page):
    framed(
        page,
        ["", "Model|P|R|P|R|Mean", "Small|1.1|1.2|1.3|1.4|1.5", "Large|2.1|2.2|2.3|2.4|2.5"],
        column=-1,
        header=2,
    )
    for name, column in (("Seen", 0), ("Unseen", 2)):
        centre(page, name, slots(0, column, columns=1.2))
    [table] = read(page)
    assert {(0, 1, 1, 2), (0, 3, 1, 2)} <= set(spans_of(table))


def test_entries_whose_descriptions_wrap_are_a_row_each(page):
    rows = ["Name|Kind|Use", "Ours|dense|Maps a word to", "||its vector", "A larger one|sparse|Counts words"]
    framed(
        page,
        [*rows, "Last|dense|Ranks them", "Other|none|Does nothing", "Final|none|Ends it"],
        rules=(4, 5, 6),
    )
    assert tables(read(page))[0][1:3] == ["Ours|dense|Maps a word to its vector", rows[3]]


def test_a_label_of_two_lines_is_one_cell_beside_its_values(page):
    framed(page, ["Model|P|R", "Small|1.1|1.2", "", "", "Large|3.1|3.2"])
    fill(page, ["Base", "(frozen)"], row=2)
    fill(page, ["|2.1|2.2"], row=2.5)
    assert tables(read(page))[0][1:] == ["Small|1.1|1.2", "Base (frozen)|2.1|2.2", "Large|3.1|3.2"]
