"""What a page lost to damage. MuPDF reads on past nearly any, and says so only in its warnings."""

import io
import re
import zlib
from typing import NamedTuple

import pymupdf
from PIL import Image

from ...document.findings import Finding, FindingCode


class Damage(NamedTuple):
    code: FindingCode
    cause: str


def _lost(cause: str) -> Damage:
    return Damage(FindingCode.PAGE_DAMAGED, cause)


def _doubted(cause: str) -> Damage:
    return Damage(FindingCode.POSSIBLE_DAMAGE, cause)


BROKEN_CONTENT = _lost("its content is corrupt or cut short")
BROKEN_IMAGE = _lost("an image on it is corrupt or cut short")
BROKEN_FONT = _doubted("a font on it is corrupt or missing")
BROKEN_RESOURCE = _doubted("a font or another resource that it uses is corrupt")
WRONG_CHECKSUM = _doubted("some of its data fails its checksum")

# Warnings that need no second look. Those that match nothing in this module cost no content: a rebuilt
# cross-reference table, a wrong stream length, unbalanced `Q`, a missing colour space, a dangling link.
_WARNINGS = {
    r"content stream is not a stream|cannot load content stream": _lost("its content is missing"),
    r"cannot find XObject|no XObject subtype|XObject with unknown subtype": _lost(
        "an image or a form on it is missing"
    ),
    r"syntax error (in (content stream|array)|after inline image)|ignoring rest of page": BROKEN_CONTENT,
    r"font and size not set|too many nested graphics states": BROKEN_CONTENT,
    r"padding truncated image|unknown image file format|jpeg error|openjpeg error|cannot \w+ jbig2"
    r"|Failed to (read|decode) JPX|image (width|height|depth) is|image is too": BROKEN_IMAGE,
    r"loading embedded font|cannot load ToUnicode|missing font descriptor|missing descendant fonts"
    r"|font missing encoding|cannot load system CMap|Type3 glyph load failed": BROKEN_FONT,
    r"incorrect data check": WRONG_CHECKSUM,
}
# These do not say which stream is meant, nor whether more than its end marker is missing.
_STREAM_WARNING = re.compile(
    r"read error|premature end|zlib error(?!: incorrect data)|lzw decode|filter name"
)
_UNKNOWN_OPERATOR = re.compile(r"unknown keyword: '(.+)'")
_ZEROED = b"\0" * 16  # white space to a PDF parser, so it passes without a warning
_INLINE_IMAGE = re.compile(rb"\sID\s.*?\sEI\b", re.DOTALL)
_FONT_IN_USE = re.compile(rb"/([\w.+-]+)\s+[-\d.]+\s+Tf\b")
_CLOSING_OPERATORS = (b"ET", b"Q", b"EMC")
_ZLIB_HEADER_BYTES = 2
_FLUSH_MARKER = b"\0\0\xff\xff"
_JPEG_END = b"\xff\xd9"


def take_warnings() -> str:
    """Those since the last call. They are kept for the whole process, whichever file they are about."""
    return str(pymupdf.TOOLS.mupdf_warnings())


def find_damage(page: pymupdf.Page, warnings: str) -> list[Finding]:
    """`warnings` are those that MuPDF gave while it read and drew the page."""
    content = _content(page)
    found = [damage for pattern, damage in _WARNINGS.items() if re.search(pattern, warnings)]
    if _STREAM_WARNING.search(warnings):
        found += _damaged_streams(page)
    if _has_zeroed_part(content) or _skips_text(content, warnings):
        found.append(BROKEN_CONTENT)
    if _lacks_font(page, content):
        found.append(BROKEN_FONT)
    if losses := [damage.cause for damage in found if damage.code is FindingCode.PAGE_DAMAGED]:
        message = f"this page is damaged: {', and '.join(dict.fromkeys(losses))}; get a new copy of the file"
        return [Finding.of(FindingCode.PAGE_DAMAGED, message)]
    return [Finding.of(code, f"this page may be misread: {cause}") for code, cause in found[:1]]


def _content(page: pymupdf.Page) -> bytes:
    try:
        return bytes(page.read_contents())
    except pymupdf.mupdf.FzErrorBase:  # drawing the page has warned of it
        return b""


def _damaged_streams(page: pymupdf.Page) -> list[Damage]:
    """Each stream that the page draws is read again, to learn which of them MuPDF warned of."""
    pdf = page.parent
    forms = [form[0] for form in page.get_xobjects()]
    streams = dict.fromkeys([*page.get_contents(), *forms], BROKEN_CONTENT)
    streams |= {image[0]: BROKEN_IMAGE for image in page.get_images()}
    faulty = [xref for xref in streams if pdf.xref_is_stream(xref) and _warns(pdf, xref)]
    if not faulty:
        return [BROKEN_RESOURCE]
    return [streams[xref] for xref in faulty if not _lacks_only_end_marker(pdf, xref)]


def _warns(pdf: pymupdf.Document, xref: int) -> bool:
    take_warnings()
    try:
        pdf.xref_stream(xref)
    except pymupdf.mupdf.FzErrorBase:
        return True
    return bool(_STREAM_WARNING.search(take_warnings()))


def _lacks_only_end_marker(pdf: pymupdf.Document, xref: int) -> bool:
    """Some programs write their streams so."""
    filters = pdf.xref_get_key(xref, "Filter")[1].strip("[ ]")
    if filters == "/FlateDecode":
        return _is_whole_deflate(pdf.xref_stream_raw(xref))
    return filters == "/DCTDecode" and _is_whole_jpeg(pdf.xref_stream_raw(xref))


def _is_whole_deflate(data: bytes) -> bool:
    """It reaches the end of its last block, or its writer flushed it and never finished it."""
    inflater = zlib.decompressobj(wbits=-zlib.MAX_WBITS)  # without the header and the checksum
    try:
        inflater.decompress(data[_ZLIB_HEADER_BYTES:])
    except zlib.error:
        return False
    return not data or inflater.eof or data.rstrip(b"\r\n").endswith(_FLUSH_MARKER)


def _is_whole_jpeg(data: bytes) -> bool:
    """If no pixel is missing, it makes no difference what follows."""
    try:
        return _jpeg_pixels(data + _JPEG_END) == _jpeg_pixels(data + b"\xa5" * 64 + _JPEG_END)
    except (OSError, Image.DecompressionBombError):
        return False


def _jpeg_pixels(data: bytes) -> bytes:
    with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
        image.draft(None, (1, 1))
        return image.tobytes()


def _has_zeroed_part(content: bytes) -> bool:
    if _ZEROED not in content:
        return False
    before, zeros, after = _INLINE_IMAGE.sub(b" ", content).partition(_ZEROED)
    is_padding = before.rstrip().endswith(_CLOSING_OPERATORS) and not after.strip(b"\0 \r\n")
    return bool(zeros) and not is_padding


def _skips_text(content: bytes, warnings: str) -> bool:
    """MuPDF drops an unknown operator with its operands. That loses nothing unless one is a string."""
    operators = set(_UNKNOWN_OPERATOR.findall(warnings))
    names = (re.escape(operator.encode(errors="replace")) for operator in operators)
    return any(re.search(rb"[)\]>]\s*%b(?!\w)" % name, content) for name in names)


def _lacks_font(page: pymupdf.Page, content: bytes) -> bool:
    """MuPDF puts a Latin font in its place without a warning."""
    mupdf = pymupdf.mupdf
    resources = mupdf.pdf_page_resources(mupdf.pdf_page_from_fz_page(page.this))
    fonts = mupdf.pdf_dict_gets(resources, "Font")
    names = set(_FONT_IN_USE.findall(content))
    return not all(mupdf.pdf_is_dict(mupdf.pdf_dict_gets(fonts, name.decode())) for name in names)
