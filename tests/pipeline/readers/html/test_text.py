"""A page's running text, its lists, and what is left out of it."""

import base64

import pytest

from pagelift.pipeline import Kind, Limits
from pagelift.pipeline.document.errors import ErrorCode, ReadError
from pagelift.pipeline.readers.flowing.content import PageContent
from pagelift.pipeline.readers.html.blocks import html_blocks

from .pages import codes, markdown, png, read

WORD_ITEM = "<p style='mso-list:l0 level{} lfo1'><span style='mso-list:Ignore'>{}&nbsp; </span>{}</p>"
CASES = {
    "soup": ("<p>one <b>two<p>three</b> four", "one **two**\n\n**three** four"),
    "spaces": ("<p> a\n <i> b </i>&nbsp; c<span>d</span>e&shy;f</p>", "a *b* cdef"),
    "wrapped chinese": ("<p>港口\n  开放</p>", "港口开放"),
    "breaks": ("a<br>b<br> <br>c", "a  \nb\n\nc"),
    "verse": ("<style>p>span{display:block}</style><p><span>a</span><span>b</span>", "a  \nb"),
    "kept lines": ("<div style='white-space:pre-wrap'>a\nb</div>", "a  \nb"),
    "styles": ("<span style='font-weight:700'>a</span> <s>b</s> H<sub>2</sub>", "**a** ~~b~~ H<sub>2</sub>"),
    "reset": ("<b style='font-weight:normal'>a</b>", "a"),
    "sheet": (
        "<style>#x{font-style:normal}.c{font-style:italic}</style><p class=c>a<p class=c id=x>b",
        "*a*\n\nb",
    ),
    "flex": ("<div style='display:flex'><span>a</span><span>b</span></div>", "a b"),
    "markup stays text": ("<p>&lt;script&gt; *a* [b](c)", r"\<script> \*a\* [b\](c)"),
    "links": (
        "<base href='https://a.example/x/'><a href=y>a</a> <a href='javascript:b()'>b</a>",
        "[a](https://a.example/x/y) b",
    ),
    "quotation": ("<blockquote>He said <q>no</q>.</blockquote>", "He said “no”."),
    "symbol font": (
        "<p>5 <font face=Symbol>m</font>m <span style='font-family:Wingdings'>þ</span>",
        "5 μm ☑",
    ),
    "terms": ("<dl><dt>Tide<dd>A rise</dl>", "**Tide**\n\nA rise"),
    "code": ("<pre><code class=language-c>a  <b>b</b>\n\tc<br>d</code></pre>", "```c\na  b\n\tc\nd\n```"),
    "code by lines": ("<pre><div>a</div><div> b</div></pre>", "```\na\n b\n```"),
    "permalink": ("<h2>Tides<a class=headerlink href=#t>¶</a></h2>", "## Tides"),
    "start": ("<ol start=3><li>a<ul><li>b</ul><li><p>c<p>d</ol>", "3. a\n   - b\n4. c  \n   d"),
    "type and value": ("<ol type=I><li value=4>a<li>b<li type=a>c</ol>", "- IV. a\n- V. b\n- f. c"),
    "reversed": ("<ol reversed type=A><li>a<li>b</ol>", "- B. a\n- A. b"),
    "list in a list": ("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"),
    "word's list": (WORD_ITEM.format(1, "1.", "a") + WORD_ITEM.format(2, "o", "b"), "1. a\n   - b"),
    "controls": (
        "<input value=Ann><input type=checkbox checked><input type=password value=x>"
        "<select><option>a<option selected>b</select>",
        "Ann ☒ b",
    ),
    "unread": ("<title>t</title><p>a<script>b</script><style>c{}</style><!--d--><template>e</template>", "a"),
    "wide screens": (
        "<style>.a{display:none}@media(min-width:9px){.a{display:block}}"
        "@media print{p{display:none}}</style><p class=a>a<p>b",
        "a\n\nb",
    ),
    "all hidden": ("<div style='display:none'>a</div>", "a"),
    "xhtml": ("<?xml version='1.0'?><html><title/><script src='a'/><p><b/>a<![CDATA[ & b]]></p>", "a & b"),
    "alt text": ("<p>a<img src='https://a.example/b.png' alt=b><img alt=c width=1>", "a b"),
    "note": ("<p>a<a role=doc-noteref href=#n>1</a><ol><li id=n>b <a href=#r>↩</a></ol>", "a[^1]\n\n[^1]: b"),
}


@pytest.mark.parametrize(("markup", "expected"), CASES.values(), ids=CASES)
def test_markup_reads_as_a_browser_shows_it(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize(
    "hiding", ["hidden", "style='DISPLAY: none'", "class=h", "style='visibility:hidden'"]
)
def test_hidden_text_is_left_out_and_reported(hiding):
    page = read(f"<style>.h{{display:none}}</style><p>shown<p {hiding}>secret")
    assert ([block.text for block in page.blocks], codes(page)) == (["shown"], ["hidden_text"])


def test_ruby_stays_out_of_the_text():
    page = read("<p><ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>へ")
    assert [(b.kind, b.text) for b in page.blocks] == [(Kind.PARAGRAPH, "港へ"), (Kind.PAGE_MARGIN, "みなと")]
    assert codes(page) == ["ruby_left_out"]


def test_navigation_is_furniture_and_a_title_block_is_not():
    links = "<a href=/a>Home</a> <a href=/b>Shop</a>"
    markup = f"<nav>{links}</nav><header><h1>Tides</h1>By the port</header><p>Text<footer>{links}</footer>"
    assert markdown(markup) == "# Tides\n\nBy the port\n\nText"
    assert [block.text for block in read(markup).blocks if block.kind.is_furniture] == ["Home Shop"] * 2


def test_a_banner_keeps_the_title_and_loses_its_menu():
    assert (
        markdown("<header><h1>A</h1><ul><li><a href=/b>B</a><li><a href=/c>C</a></ul></header>d")
        == "# A\n\nd"
    )


def test_a_nav_that_is_never_closed_loses_nothing():
    assert markdown("<p>a<nav><a href=/>Home</a><p>" + "Long prose. " * 80).endswith("Long prose.")


def test_type_makes_headings_only_in_a_page_that_tags_none():
    markup = "<p><font size=5>Report</font><p><b>Costs</b><p>They rose in every port.<p><b>Note:</b><p>None."
    assert markdown(markup) == "# Report\n\n## Costs\n\nThey rose in every port.\n\n**Note:**\n\nNone."
    assert markdown(f"<h1>A</h1>{markup}").count("#") == 1


def test_only_embedded_pictures_are_read(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    inline = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    markup = f"<figure><img src='{inline}'><figcaption>A</figure><img src=cid:b><img src='{tmp_path}/a.png'>"
    content = PageContent("eml", 1)
    page = content.finish(html_blocks(markup, content, Limits(), embedded={"cid:b": png()}.get))
    assert [block.kind for block in page.blocks] == [Kind.FIGURE, Kind.CAPTION, Kind.FIGURE]
    assert (list(page.images.values()), codes(page)) == ([png()], ["pictures_left_out"])


@pytest.mark.parametrize(
    "markup",
    [
        "<div id=app>Loading</div><script src=a.js></script>",
        "<p>Menu<div id=root></div><script>a()</script>",
        "<frameset><frame src=a>",
    ],
)
def test_a_page_whose_text_is_elsewhere_says_so(markup):
    assert codes(read(markup)) == ["content_elsewhere"]


def test_so_does_one_that_hides_it_until_a_script_runs():
    markup = f"<p>Please wait<div hidden>{'Long prose. ' * 200}</div><script>show()</script>"
    assert codes(read(markup)) == ["hidden_text", "content_elsewhere"]


@pytest.mark.parametrize("opening", ["<div>", "<font size=2>"])
def test_tags_that_are_never_closed_lose_nothing(opening):
    lines = [f"line {number}" for number in range(1500)]
    page = read("".join(f"{opening}{line}<br>" for line in lines))
    assert "\n".join(block.text for block in page.blocks).splitlines() == lines


def test_what_follows_them_keeps_its_structure():
    markup = "<div><font>" * 600 + "<h2>A</h2><script>b()</script><table><th>c<th>d<tr><td>1<td>2</table>"
    assert markdown(markup) == "## A\n\n| c | d |\n| --- | --- |\n| 1 | 2 |"
    assert codes(read(markup)) == ["layout_doubtful"]
    with pytest.raises(ReadError, match="nested over 512 deep"):
        read("<article>" * 600)


@pytest.mark.parametrize("markup", ["<table><td>a" * 65, "<ul><li>a" * 65, "<math>" + "<msqrt>" * 65])
def test_nesting_past_the_limit_is_refused(markup):
    with pytest.raises(ReadError, match="nested over 64 deep") as refusal:
        read(markup)
    assert refusal.value.code is ErrorCode.NESTED_TOO_DEEP


def test_nesting_at_the_limit_is_read():
    assert markdown("<table><td>a" * 64 + "<math>" + "<msqrt>" * 63 + "<mi>x").count("a") == 64
