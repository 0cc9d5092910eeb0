"""What a paragraph holds: runs of text, links, fields, equations, note markers and drawings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from .....layout.text.glyphs import UNKNOWN, Style
from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ....text.symbol_fonts import MONOSPACED
from ..equations import latex_of
from ..markup import Element, local_name, qn
from ..symbols import in_unicode, symbol
from .context import Context
from .drawings import Drawing, read_drawing
from .fields import Field, computed_result, with_anchor
from .properties import is_on
from .styles import Format, Role

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": Style.SUPERSCRIPT, "subscript": Style.SUBSCRIPT}
_AS_SHOWN = str.maketrans({"\u00ad": None, "\ufeff": None, "\n": " ", "\r": None})


@dataclass
class Content:
    """Of one paragraph."""

    pieces: list[Span | Block] = field(default_factory=list)  # a block is a displayed equation
    before: list[Block] = field(default_factory=list)  # the pictures that open its first line
    after: list[Drawing] = field(default_factory=list)
    sizes: Counter[int | None] = field(default_factory=Counter)  # its letters, by their half points

    @property
    def has_text(self) -> bool:
        return any(isinstance(piece, Block) or piece.text.strip() for piece in self.pieces)


class RunReader:
    """One for each story, since a field may run over many of its paragraphs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._fields: list[Field] = []  # those that are open, the innermost last
        self._content = Content()

    def read(self, paragraph: Element, format: Format) -> Content:
        self._content = Content()
        self._children(paragraph, format, None)
        return self._content

    def _children(self, parent: Iterable[Element], paragraph: Format, link: str | None) -> None:
        for child in parent:
            match local_name(child):
                case "pPr":
                    pass
                case "r":
                    self._run(child, self._context.styles.of_run(child.find(qn("w:rPr")), paragraph), link)
                case "hyperlink":
                    address = self._context.part.address(child.get(qn("r:id")))
                    self._children(
                        child, paragraph, address and with_anchor(address, child.get(qn("w:anchor")))
                    )
                case "fldSimple":
                    self._fields.append(Field(child.get(qn("w:instr"), ""), is_in_result=True))
                    self._children(child, paragraph, link)
                    self._end_field(paragraph, link)
                case "oMath":
                    self._content.pieces.append(Span(text=latex_of(child), styles=(Style.MATH,)))
                case "oMathPara":
                    equations = filter(None, map(latex_of, child.iterfind(qn("m:oMath"))))
                    self._content.pieces += map(self._context.page.formula, equations)
                case "subDoc":
                    message = "a subdocument is kept in another file, and was not read"
                    self._context.page.report(FindingCode.OBJECT_UNREAD, message)
                case _:
                    self._children(child, paragraph, link)

    def _run(self, run: Element, format: Format, link: str | None) -> None:
        for child in run:
            match local_name(child):
                case "fldChar":
                    self._field_mark(child, format, link)
                case "instrText" if self._fields:
                    self._fields[-1].instruction += child.text or ""
                case "footnoteReference" | "endnoteReference" if not self._is_left_out(format):
                    self._note(child)
                    if is_on(child.get(qn("w:customMarkFollows"))):
                        return  # the rest of the run is its mark, which the marker replaces
                case "commentReference":
                    self._note(child)
                case "drawing" | "pict" | "object" if not self._is_left_out(format):
                    self._drawing(read_drawing(child, self._context))
                case "ruby":
                    self._ruby(child, format, link)
                case "r" | "oMath":
                    self._children([child], format, link)
                case _:
                    self._write(_text_of(child, format), format, link)

    def _write(self, text: str, format: Format, link: str | None) -> None:
        if waiting := [each for each in self._fields if not each.is_in_result]:
            waiting[-1].instruction += text  # an inner field's result is a part of it
            return
        if not text or (format.hidden and text.isspace()) or self._is_left_out(format):
            return
        for each in self._fields:
            each.has_result = True
            link = each.link or link
        if UNKNOWN in text:
            self._context.page.report(FindingCode.GARBLED_FONT, "a symbol has no known meaning")
        self._content.sizes[format.half_points] += len(text.strip())
        self._content.pieces.append(Span(text=text, styles=self._styles(text, format), link=link))

    def _is_left_out(self, format: Format) -> bool:
        """It is hidden, which is reported, or else a part of a field's instruction."""
        if not all(each.is_in_result for each in self._fields):
            return True
        if format.hidden:
            self._context.page.report(FindingCode.HIDDEN_TEXT, "hidden text was left out")
        return bool(format.hidden)

    def _styles(self, text: str, format: Format) -> tuple[Style, ...]:
        is_monospaced = not self._context.survey.is_typewritten and MONOSPACED.search(format.font or "")
        found = {
            Style.BOLD: format.bold,
            Style.ITALIC: format.italic,
            Style.STRIKE: format.strike,
            # Chinese is set in another font than the one that was looked at.
            Style.CODE: format.role is Role.CODE or (is_monospaced and text.isascii()),
        }
        script = _SCRIPTS.get(format.script or "")
        return (*(style for style in found if found[style]), *([script] if script else []))

    def _field_mark(self, mark: Element, format: Format, link: str | None) -> None:
        match mark.get(qn("w:fldCharType")):
            case "begin":
                self._fields.append(Field(form=mark.find(qn("w:ffData"))))
            case "separate" if self._fields:
                self._fields[-1].is_in_result = True
            case "end":
                self._end_field(format, link)

    def _end_field(self, format: Format, link: str | None) -> None:
        ended = self._fields.pop() if self._fields else Field()
        if ended.has_result:
            return
        text = computed_result(ended, self._context.sequences)
        self._write(text, format, link)
        if ended.name == "EQ" and "\\" in text:
            message = "an old equation field is given in Word's own notation"
            self._context.page.report(FindingCode.FORMULA_DOUBTFUL, message)
        elif ended.name == "LISTNUM":
            self._context.page.report(FindingCode.TEXT_UNREAD, "the number of a LISTNUM field is missing")

    def _note(self, reference: Element) -> None:
        marker, pictures = self._context.read_note(reference)
        self._content.pieces += marker
        self._content.after.append(Drawing(pictures))

    def _drawing(self, drawing: Drawing) -> None:
        """It never parts a sentence."""
        if drawing.place or self._content.has_text:
            self._content.after.append(drawing)
        else:
            self._content.before += drawing.blocks

    def _ruby(self, ruby: Element, format: Format, link: str | None) -> None:
        for base in ruby.iterfind(qn("w:rubyBase")):
            self._children(base, format, link)
        self._context.page.report(FindingCode.RUBY_LEFT_OUT, "ruby, the reading over a word, was left out")


def _text_of(element: Element, format: Format) -> str:
    match name := local_name(element):
        case "t":
            return in_unicode((element.text or "").translate(_AS_SHOWN), format.font)
        case "sym":
            return symbol(element.get(qn("w:char"), ""), element.get(qn("w:font"), ""))
        case _:
            return _CHARACTERS.get(name, "")
