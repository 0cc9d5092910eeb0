"""What stands within a paragraph, and what kind of block it becomes."""

import pytest

from pagelift.pipeline import InputError, Kind
from pagelift.pipeline.document.errors import ErrorCode, ReadError
from tests.pipeline.readers.office.test_equations import m
from tests.pipeline.readers.office.word.documents import (
    MAIN,
    Result,
    field,
    p,
    run,
    settings,
    style,
    table,
    w,
    write_document,
)

PROSE = p("The harbour is open on all days of the year, and a pilot must be ordered a day ahead.")
SQUARE = m("oMath", m("sSup", m("e", "x"), m("sup", "2")))


def test_headings_come_from_names_outline_levels_and_ancestors(read):
    styles = [
        style("t", "Title"),
        style("a", "Überschrift 1"),
        style("b", "House style", settings(basedOn="a")),
        style("c", "Minor", w("pPr", settings(outlineLvl=1))),
        style("d", "Plain again", settings(basedOn="c"), w("pPr", settings(outlineLvl=9))),
        style("e", "Circular", settings(basedOn="e")),
    ]
    result = read(*(p(id, style=id) for id in "tabcde"), styles="".join(styles))
    assert result.lines == ["# t", "## a", "## b", "### c", "d", "e"]


def test_running_text_in_a_heading_style_is_no_heading(read):
    result = read(p("The tenant shall pay the rent. " * 6, style="Heading2"))
    assert [block.kind for block in result.page.blocks] == [Kind.PARAGRAPH]


def test_without_heading_styles_large_and_bold_lines_are_headings(read):
    body = [p(run("Harbour", sz=36)), PROSE, p(run("Fees", b=1)), PROSE, p(run("Pay now.", b=1)), PROSE]
    assert read(*body).lines[::2] == ["# Harbour", "## Fees", "**Pay now.**"]
    assert read(*body, p("Index", style="Heading1")).lines[:4:2] == ["Harbour", "**Fees**"]


def test_a_run_takes_its_looks_from_its_styles_and_its_own_settings(read):
    styles = style("b", "Loud", w("rPr", w("b"))) + style("i", "Slanted", w("rPr", w("i")))
    runs = "one", run(" two ", b=0), run("three", rStyle="i", b=0), run("2", b=0, vertAlign="subscript")
    assert read(p(*runs, style="b"), styles=styles).markdown == "**one** two *three*<sub>2</sub>"


def test_code_keeps_its_lines_unless_the_whole_document_is_typewritten(read):
    lines = [p(run(text, w("rFonts", ascii="Courier New"))) for text in ("if a:", "", "    b()")]
    assert read(PROSE, *lines).markdown.endswith("```\nif a:\n\n    b()\n```")
    assert read(*lines).lines == ["if a:", "b()"]


def test_tracked_changes_are_accepted(read):
    result = read(
        p("Due in ", w("del", w("r", w("delText", "60"))), w("ins", run("30")), own=w("rPr", w("del"))),
        p(" days", w("moveFrom", run(" net")), "."),
        p(w("moveTo", run("Net")), own=w("pPrChange", w("pPr", settings(pStyle="Heading1")))),
        table(["a", "b"], [w("trPr", w("del")), "c", "d"], ["e", "f"]),
    )
    assert result.lines == ["Due in 30 days.", "Net", "| a | b |", "| --- | --- |", "| e | f |"]


def test_hidden_text_and_ruby_are_left_out_with_findings(read):
    ruby = w("r", w("ruby", w("rt", run("とう")), w("rubyBase", run("東"))))
    result = read(p(ruby, run("secret", vanish=1), "京"))
    assert (result.markdown, result.codes) == ("東京", ["ruby_left_out", "hidden_text"])


def test_notes_and_comments_follow_the_text(read):
    marks = (w("r", w(f"{kind}Reference", id=5)) for kind in ("comment", "footnote", "endnote"))
    result = read(
        p("Rent", *marks),
        footnotes=w("footnote", p("Monthly."), id=5),
        endnotes=w("endnote", p("See the lease."), w("r", w("endnoteReference", id=6)), id=5),
        comments=w("comment", p("Too high?"), id=5, author="Reviewer"),
    )
    notes = ["[^c1]: Comment by Reviewer: Too high?", "[^1]: Monthly.", "[^e1]: See the lease."]
    assert (result.lines, result.codes) == (["Rent[^c1][^1][^e1]", *notes], ["text_unread"])


@pytest.mark.parametrize(
    ("content", "markdown"),
    [
        (field(" DATE \\* MERGEFORMAT ", run("1 May")), "1 May"),
        (field('HYPERLINK "https://a.example/" \\l "top"', run("go")), "[go](https://a.example/#top)"),
        (field('HYPERLINK \\l "top"', run("go")), "go"),
        (field("IF ", run("yes")).replace("</w:r>", "</w:r>" + field("REF a", run("1")), 1), "yes"),
        (field('XE "rent"') + run("rent"), "rent"),
        (field("SEQ Table") + run("-") + w("fldSimple", instr="SEQ Table"), "1-2"),
        (field("FORMCHECKBOX", form=w("ffData", w("checkBox", settings(default=0, checked=1)))), "☒"),
        (field("FORMDROPDOWN", form=w("ffData", w("ddList", settings(listEntry="Red")))), "Red"),
        (w("r", w("fldChar", fldCharType="begin")) + run("never closed"), "never closed"),
        (w("sdt", w("sdtPr", settings(alias="Name")), w("sdtContent", run("filled"))), "filled"),
        (w("r", w("sym", font="Wingdings", char="F0FC")) + run("m", w("rFonts", ascii="Symbol")), "✓μ"),
        (w("r", w("t", "a"), w("tab"), w("tab"), w("t", "b"), w("br"), w("t", "c")), "a b  \nc"),
        ('<w:hyperlink r:id="l">' + run("go") + "</w:hyperlink>", "[go](https://b.example/)"),
        (run("# *not* &lt;b&gt;"), r"\# \*not\* \<b>"),
    ],
)
def test_a_paragraph_gives_what_word_shows(read, content, markdown):
    result = read(p(content), links=[("l", "hyperlink", "https://b.example/")])
    assert (result.markdown, result.codes) == (markdown, [])


def test_a_tick_box_gives_its_state_whatever_its_sign(read):
    state = '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'
    sign = w("r", w("sym", font="Webdings", char="F061"))
    assert read(p(w("sdt", w("sdtPr", state), w("sdtContent", sign)), " Paid")).markdown == "☒ Paid"


def test_a_symbol_without_a_meaning_is_reported(read):
    assert read(p(w("r", w("sym", font="Webdings", char="F061")))).codes == ["garbled_font"]


def test_equations_are_inline_displayed_or_numbered(read):
    result = read(
        p("Let ", SQUARE, " be", f"<m:oMathPara>{SQUARE}</m:oMathPara>", "here"), p(SQUARE, "\t(2)")
    )
    assert result.lines == ["Let $x^{2}$ be", "$$", "x^{2}", "$$", "here", "$$", r"x^{2} \tag{2}", "$$"]


def test_a_drop_cap_opens_the_next_paragraph(read):
    assert read(p("O", own=w("framePr", dropCap="drop")), p("nce")).markdown == "Once"


def test_headers_are_furniture_and_come_once(read):
    section = w("sectPr", '<w:headerReference r:id="header"/>')
    result = read(p("Text", own=section), section, header=p("Draft"))
    assert [(block.kind, block.text) for block in result.page.blocks] == [
        (Kind.PAGE_HEADER, "Draft"),
        (Kind.PARAGRAPH, "Text"),
    ]


def test_a_damaged_or_cut_file_is_refused(tmp_path):
    path = write_document(tmp_path / "a.docx", files={MAIN: "<w:document"})
    with pytest.raises(ReadError, match="not well-formed") as malformed:
        Result(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cut short") as cut:
        Result(path)
    assert malformed.value.code is cut.value.code is ErrorCode.FILE_DAMAGED


def test_a_damaged_side_part_costs_only_itself(read):
    result = read(p("Text"), footnotes="<")
    assert (result.markdown, result.codes) == ("Text", ["page_damaged"])


def test_a_level_that_mostly_holds_clauses_has_no_headings(read):
    clause = "The tenant shall pay the rent on the first day of each month, without any deduction."
    result = read(
        p("Rent", style="Heading1"), *(p(text, style="Heading2") for text in (clause, "Void", clause))
    )
    assert result.lines == ["# Rent", clause, "Void", clause]


def test_chinese_section_numbers_mark_headings_without_styles(read):
    text = "本办法适用于港口的全部船舶。"
    result = read(p("第一章 总则"), p(text), p("一、范围"), p(text), p("二、船舶应当按时缴费。"))
    assert result.lines == ["# 第一章 总则", text, "## 一、范围", text, "二、船舶应当按时缴费。"]
