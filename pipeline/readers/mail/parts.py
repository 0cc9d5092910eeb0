"""Sorting a message's parts into its body, the body's pictures, and attachments."""

import html
import io
import re
from email import errors
from email.message import Message
from urllib.parse import unquote, urljoin

from PIL import Image

from ..formats import suffix_of
from .mime import MAX_NESTING, children_of, content_of, raw_file_name, too_deep

MAX_LOGO_PIXELS = 500 * 500  # a smaller picture is shown in the body, and a larger is a page of its own

_BODY_TYPES = ("text/plain", "text/html")
_TRIFLES = re.compile(r"/(x-)?(pkcs7-signature|pgp-signature|pgp-keys|vcard|directory|applefile)$")
_TRIFLE_SUFFIXES = (".vcf", ".p7s", ".sig")
_SEALED = re.compile(r"multipart/encrypted|application/(x-)?pkcs7-mime")
_ADDRESS = re.compile(r"""\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_NOT_SHOWN = re.compile(rb"<(style|title)\b.*?(?:</\1>|\Z)|<(?!img)[^<>]*>|&nbsp;", re.I | re.S)
_DAMAGE = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)


class Parts:
    def __init__(self, message: Message) -> None:
        self.body: list[Message] = []  # texts and small pictures, in their order
        self.attached: list[Message] = []
        self.trifles: list[Message] = []  # signatures, keys and visiting cards
        self.sealed: list[Message] = []
        self._all: list[Message] = []
        self._resources: dict[str, Message] = {}
        self._bases: list[str] = []
        self.is_web_archive = _is_web_archive(message)
        self._add(message, 0, is_chosen=True)
        self._settle_pictures()

    @property
    def is_damaged(self) -> bool:
        return any(isinstance(defect, _DAMAGE) for part in self._all for defect in part.defects)

    @property
    def charset(self) -> str | None:
        return next(filter(None, (part.get_content_charset() for part in self.body)), None)

    def resource(self, address: str) -> Message | None:
        """The part that the markup names by its `cid:` or its location."""
        if address[:4].lower() == "cid:":
            return self._resources.get(f"cid:{unquote(address[4:])}") or self._resources.get(address)
        try:
            names = [address, *(urljoin(base, address) for base in self._bases[:1])]
        except ValueError:
            return None
        return next((self._resources[name] for name in names if name in self._resources), None)

    def _add(self, part: Message, depth: int, is_chosen: bool) -> None:
        """An alternative that is not chosen gives no text, but may have attachments of its own."""
        if depth > MAX_NESTING:
            raise too_deep()
        self._all.append(part)
        media_type = part.get_content_type()
        if _SEALED.fullmatch(media_type):
            self.sealed.append(part)
        elif part.get_content_maintype() == "multipart" and part.is_multipart():
            children = children_of(part)
            best = _best(children) if media_type == "multipart/alternative" else None
            for child in children:
                self._add(child, depth + 1, is_chosen and (best is None or child is best))
        else:
            self._add_leaf(part, is_chosen)

    def _add_leaf(self, part: Message, is_chosen: bool) -> None:
        if identifier := part.get("content-id", "").strip("<> "):
            self._resources[f"cid:{identifier}"] = part
        if location := "".join(part.get("content-location", "").split()):
            self._resources[location] = part
            self._bases.append(location)
        media_type = part.get_content_type()
        if self.is_web_archive and self.body:
            if media_type == "text/html" and _has_text(part):  # a frame
                self.attached.append(part)
        elif _is_body_text(part) or (part is self._all[0] and media_type in _BODY_TYPES and not _name(part)):
            if is_chosen:
                self.body.append(part)
        elif _TRIFLES.search(media_type) or suffix_of(_name(part)) in _TRIFLE_SUFFIXES:
            self.trifles.append(part)
        elif is_small_picture(part):
            self.body.append(part)
        elif media_type not in _BODY_TYPES or _has_text(part):
            self.attached.append(part)

    def _settle_pictures(self) -> None:
        """A picture that the markup shows stands there, and nowhere else."""
        shown: set[Message | None] = set()
        for part in self.body:
            if part.get_content_type() == "text/html":
                for found in _ADDRESS.findall(content_of(part).decode("latin-1")):
                    shown.add(self.resource(html.unescape("".join(found)).strip()))
        pictures = {part for part in shown if part is not None and _pixels_of(part)}
        self.body = [part for part in self.body if part not in pictures]
        self.attached = [part for part in self.attached if part not in pictures]


def _is_web_archive(message: Message) -> bool:
    """It says where its page came from, and was sent to nobody."""
    if message.get_content_type() != "multipart/related" or "to" in message:
        return False
    has_location = any("content-location" in child for child in children_of(message)[:1])
    return has_location or "snapshot-content-location" in message


def _name(part: Message) -> str:
    """Not decoded, which still tells whether it has one, and its suffix."""
    name = raw_file_name(part)
    return name[2] if isinstance(name, tuple) else name


def _is_body_text(part: Message) -> bool:
    if part.get_content_maintype() == "multipart":  # whose boundary was not found
        return not part.is_multipart()
    is_attached = part.get_content_disposition() == "attachment" or _name(part)
    return part.get_content_type() in _BODY_TYPES and not is_attached


def _best(alternatives: list[Message]) -> Message | None:
    """The last that has HTML, or else the last that has text."""
    best = None
    for wanted in _BODY_TYPES:
        for alternative in alternatives:
            texts = (part for part in alternative.walk() if part.get_content_type() == wanted)
            if any(_is_body_text(part) and _has_text(part) for part in texts):
                best = alternative
    return best


def _has_text(part: Message) -> bool:
    content = content_of(part)
    return bool((_NOT_SHOWN.sub(b"", content) if part.get_content_type() == "text/html" else content).strip())


def is_small_picture(part: Message) -> bool:
    return 0 < _pixels_of(part) <= MAX_LOGO_PIXELS


def _pixels_of(part: Message) -> int:
    """0 unless it is a single picture that can stand in a text."""
    try:
        picture = Image.open(io.BytesIO(content_of(part)), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP"))
    except (OSError, Image.DecompressionBombError):
        return 0
    return picture.width * picture.height
