"""An EPUB's chapters, titles, pictures and notes, and the books that are refused."""

import zipfile

import pytest

from pagelift.pipeline.document.errors import ReadError
from pagelift.pipeline.document.file_info import FileInfo
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.registry import open_reader
from pagelift.pipeline.render.markdown import render_markdown

from .html.pages import codes, png

CONTAINER = '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>'
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>Tides</dc:title></metadata><manifest>
<item id="b" href="text/a.xhtml"/><item id="a" href="text/z%20z.xhtml"/>{}
</manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"""
NAVIGATION = '<item id="toc" href="toc" properties="nav"/>'
NCX = '<item id="toc" href="toc" media-type="application/x-dtbncx+xml"/>'
LINKS = '<nav><ol><li><a href="text/z%20z.xhtml">Ebb</a><li><a href="text/a.xhtml#x">2. Flood</a></ol></nav>'
POINT = '<navPoint><navLabel><text>{}</text></navLabel><content src="text/{}.xhtml"/></navPoint>'
POINTS = f"<ncx><navMap>{POINT.format('Ebb', 'z%20z')}{POINT.format('2. Flood', 'a')}</navMap></ncx>"
ENCRYPTION = '<encryption><CipherReference URI="{}"/></encryption>'


def chapter(body):
    head = '<head><title/><link rel="stylesheet" href="../s.css"/></head>'
    return f'<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{body}</body></html>'


def opened(tmp_path, changes):
    note = '<a epub:type="noteref" href="#n">*</a></p><aside id="n" epub:type="footnote">Twice.</aside>'
    files = {
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": PACKAGE.format(NAVIGATION),
        "OPS/toc": LINKS,
        "OPS/s.css": ".i { font-style: italic }",
        "OPS/map.png": png(),
        "OPS/text/z z.xhtml": chapter('<p class="i">It falls.</p><img src="../map.png"/>'),
        "OPS/text/a.xhtml": chapter(f"<p>2</p><p>FLOOD</p><p>It rises.{note}"),
    }
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as archive:
        for name, content in (files | changes).items():
            if content:
                archive.writestr(name, content)
    return open_reader(identify(tmp_path / "a.epub"))


@pytest.mark.parametrize("changes", [{}, {"OPS/book.opf": PACKAGE.format(NCX), "OPS/toc": POINTS}])
def test_chapters_follow_the_spine_under_their_titles(tmp_path, changes):
    reader = opened(tmp_path, changes)
    assert reader.describe() == FileInfo(2, "Tides", ((1, "Ebb", 1), (1, "2. Flood", 2)))
    assert [render_markdown(reader.read_page(number).blocks) for number in (1, 2)] == [
        "# Ebb\n\n*It falls.*\n\n![](images/page-1-1.png)\n",
        "# 2 FLOOD\n\nIt rises.[^p2-1]\n\n[^p2-1]: Twice.\n",
    ]


def test_a_missing_chapter_is_a_finding(tmp_path):
    reader = opened(tmp_path, {"OPS/text/a.xhtml": None})
    assert [codes(reader.read_page(number)) for number in (1, 2)] == [[], ["page_damaged"]]


def test_an_encrypted_font_is_not_drm(tmp_path):
    assert opened(tmp_path, {"META-INF/encryption.xml": ENCRYPTION.format("OPS/a.otf")}).read_page(1).blocks


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"META-INF/encryption.xml": ENCRYPTION.format("OPS/text/a.xhtml")}, "locked by DRM"),
        ({"OPS/book.opf": None}, "damaged"),
        ({"OPS/book.opf": "not XML"}, "damaged"),
    ],
)
def test_a_book_that_cannot_be_read_is_refused_by_its_cause(tmp_path, changes, cause):
    with pytest.raises(ReadError, match=cause):
        opened(tmp_path, changes)
