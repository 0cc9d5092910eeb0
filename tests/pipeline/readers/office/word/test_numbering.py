import pytest

from pagelift.pipeline.readers.flowing.counts import printed_count
from tests.pipeline.readers.office.word.documents import p, settings, style, w


def level(depth, format, text, *more, start=1):
    return w("lvl", settings(start=start, numFmt=format, lvlText=text), *more, ilvl=depth)


def definition(id, *levels):
    return w("abstractNum", *levels, abstractNumId=id) + instance(id, id)


def instance(id, definition, *overrides):
    return w("num", settings(abstractNumId=definition), *overrides, numId=id)


CLAUSES = definition(1, level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)"))


def labels(result):
    return [block.label for block in result.page.blocks]


@pytest.mark.parametrize(
    ("count", "format", "printed"),
    [
        (49, "upperRoman", "XLIX"),
        (28, "lowerLetter", "bb"),
        (7, "decimalZero", "07"),
        (7, "001, 002, 003, ...", "007"),
        (2, "α, β, γ, ...", "β"),
        (112, "ordinal", "112th"),
        (42, "cardinalText", "Forty-two"),
        (12, "ordinalText", "Twelfth"),
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (20, "chineseLegalSimplified", "贰拾"),
        (3, "decimalEnclosedCircle", "③"),
        (21, "decimalEnclosedCircle", "21"),
        (0, "lowerLetter", "0"),
        (999_999_999, "upperRoman", "999999999"),
    ],
)
def test_a_count_is_printed_in_its_format(count, format, printed):
    assert printed_count(count, format) == printed


def test_a_level_restarts_under_each_item_and_a_list_goes_on_after_a_paragraph(read):
    items = [p("x", item=(1, depth)) for depth in (0, 1, 1, 0, 1)]
    result = read(*items, p("Aside"), p("x", item=(1, 0)), numbering=CLAUSES)
    assert result.lines == ["1. x", "   - (a) x", "   - (b) x", "2. x", "   - (a) x", "Aside", "3. x"]


@pytest.mark.parametrize(("asides", "level"), [(1, 2), (3, 2), (4, 1)])
def test_a_list_keeps_its_depth_over_a_short_interruption(read, asides, level):
    body = p("x", item=(1, 0)), p("x", item=(1, 1)), *[p("Aside")] * asides, p("x", item=(1, 1))
    last = read(*body, numbering=CLAUSES).page.blocks[-1]
    assert (last.label, last.level) == ("(b)", level)


def test_another_list_after_a_paragraph_is_not_inside_the_first(read):
    numbering = CLAUSES + definition(2, level(1, "bullet", "•"))
    assert read(p("x", item=(1, 0)), p("Aside"), p("y", item=(2, 1)), numbering=numbering).lines[-1] == "- y"


def test_lists_of_one_definition_share_their_count_unless_one_restarts(read):
    others = instance(2, 1) + instance(3, 1, w("lvlOverride", settings(startOverride=7), ilvl=0))
    result = read(*(p("x", item=(id, 0)) for id in (1, 2, 3, 3)), numbering=CLAUSES + others)
    assert labels(result) == ["1.", "2.", "7.", "8."]


def test_a_level_may_never_restart_and_may_show_those_above_in_digits(read):
    lower = level(1, "decimal", "%1.%2", settings(lvlRestart=0, isLgl=1))
    numbering = definition(1, level(0, "upperRoman", "Article %1"), lower)
    result = read(*(p("x", item=(1, depth)) for depth in (0, 1, 0, 1)), numbering=numbering)
    assert labels(result) == ["Article I", "1.1", "Article II", "2.2"]


def test_headings_are_numbered_through_their_styles(read):
    listed = w("pPr", w("numPr", settings(numId=1)))
    styles = style("a", "heading 1", listed) + style("b", "heading 2", listed)
    sections = level(1, "decimal", "%1.%2", settings(pStyle="b", isLgl=1))
    numbering = definition(1, level(0, "chineseCounting", "第%1章"), sections)
    body = p("总则", style="a"), p("范围", style="b"), p("附录", style="a", item=(0, 0))
    assert read(*body, styles=styles, numbering=numbering).lines == ["# 第一章 总则", "## 1.1 范围", "# 附录"]


def test_a_list_style_leads_to_its_definition(read):
    styles = style("s", "Clauses", w("pPr", w("numPr", settings(numId=1))))
    numbering = CLAUSES + definition(2, settings(numStyleLink="s"))
    assert labels(read(p("x", item=(2, 0)), styles=styles, numbering=numbering)) == ["1."]


def test_separate_lists_nest_by_their_indents(read):
    numbering = "".join(
        definition(id, level(0, "bullet", "\uf0b7", w("pPr", w("ind", left=360 * id)))) for id in (1, 2)
    )
    result = read(*(p("x", item=(id, 0)) for id in (1, 2, 1)), p("•\ttyped"), numbering=numbering)
    assert result.lines == ["- x", "  - x", "- x", "- typed"]


def test_an_unknown_format_gets_digits_and_a_finding(read):
    result = read(p("x", item=(1, 0)), numbering=definition(1, level(0, "bahtText", "%1.")))
    assert (labels(result), result.codes) == (["1."], ["layout_doubtful"])


def test_a_bullet_that_is_a_word_is_kept(read):
    assert read(p("x", item=(1, 0)), numbering=definition(1, level(0, "bullet", "Note:"))).lines == [
        "- Note: x"
    ]
