"""A font for invisible text in any script. Every character has the same glyph, and its own meaning."""

import io

import pymupdf

from ....layout.text.glyphs import ASCENT, DESCENT

ADVANCE = 0.5  # in type sizes
UNITS = 1000  # to a type size
MAX_CODE = 0xFFFF
MAX_CMAP_ENTRIES = 100  # in one section, by the standard
NAME = "PageliftInvisible"

_WIDTH = round(ADVANCE * UNITS)
_MARGIN = 30  # some programs misjudge the boxes of a font that is less than a type size high
_TOP = round(ASCENT * UNITS) + _MARGIN
_BOTTOM = -round(DESCENT * UNITS) - _MARGIN
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class InvisibleFont:
    """It gives each character a code when it first meets it, so `embed` comes last."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf = pdf
        self._codes: dict[str, int] = {}
        self.xref = self._add("<<>>")

    def encoded(self, text: str) -> str:
        """As a string operand."""
        codes = [self._codes.setdefault(character, len(self._codes) + 1) for character in text]
        return "<" + "".join(f"{code if code <= MAX_CODE else 0:04X}" for code in codes) + ">"

    def embed(self) -> None:
        program = _truetype()
        file = self._add(f"<</Length1 {len(program)}>>", program)
        descriptor = self._add(
            f"<</Type/FontDescriptor/FontName/{NAME}/Flags 5/FontBBox[0 {_BOTTOM} {_WIDTH} {_TOP}]"
            f"/ItalicAngle 0/Ascent {_TOP}/Descent {_BOTTOM}/CapHeight {_TOP}/StemV 80/FontFile2 {file} 0 R>>"
        )
        glyphs = self._add("<<>>", b"\0\1" * (len(self._codes) + 1))
        descendant = self._add(
            f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{NAME}/DW {_WIDTH}/FontDescriptor {descriptor} 0 R"
            f"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/CIDToGIDMap {glyphs} 0 R>>"
        )
        meanings = self._add("<<>>", self._to_unicode().encode())
        self._pdf.update_object(
            self.xref,
            f"<</Type/Font/Subtype/Type0/BaseFont/{NAME}/Encoding/Identity-H"
            f"/DescendantFonts[{descendant} 0 R]/ToUnicode {meanings} 0 R>>",
        )

    def _to_unicode(self) -> str:
        entries = [
            f"<{code:04X}> <{character.encode('utf-16-be', 'replace').hex()}>"
            for character, code in self._codes.items()
            if code <= MAX_CODE
        ]
        sections = [entries[at : at + MAX_CMAP_ENTRIES] for at in range(0, len(entries), MAX_CMAP_ENTRIES)]
        lines = (line for each in sections for line in (f"{len(each)} beginbfchar", *each, "endbfchar"))
        return _CMAP.format("\n".join(lines))

    def _add(self, dictionary: str, stream: bytes | None = None) -> int:
        return add_object(self._pdf, dictionary, stream)


def add_object(pdf: pymupdf.Document, dictionary: str, stream: bytes | None = None) -> int:
    xref: int = pdf.get_new_xref()
    pdf.update_object(xref, dictionary)
    if stream is not None:
        pdf.update_stream(xref, stream)
    return xref


def _truetype() -> bytes:
    """Its glyph is a full box, since some viewers select by a glyph's outline."""
    from fontTools.fontBuilder import FontBuilder  # few runs need it
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    pen.moveTo((0, _BOTTOM))
    for corner in [(0, _TOP), (_WIDTH, _TOP), (_WIDTH, _BOTTOM)]:
        pen.lineTo(corner)
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "box": pen.glyph()}
    builder = FontBuilder(UNITS, isTTF=True)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (_WIDTH, 0)))
    builder.setupHorizontalHeader(ascent=_TOP, descent=_BOTTOM)
    builder.setupNameTable({"familyName": NAME, "styleName": "Regular", "psName": NAME})
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
