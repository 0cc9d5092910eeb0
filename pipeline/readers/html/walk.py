"""The walk through a page's tree, which sends each element's text to the flow of blocks."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urljoin

from turbohtml import Document, Element, Node, Text

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.findings import FindingCode
from ...document.links import is_safe_link
from ...document.schema import Block, Span
from ...document.spans import sliced
from ...limits import Limits
from ..flowing.content import PageContent
from ..flowing.tables import as_lines
from .context import context_in
from .controls import CONTROLS, shown_value
from .css import Cascade
from .display import Box, box_of, is_hidden, is_never_text
from .flow import Context, Flow
from .formulas import Formula, formulas_of, has_tex_in_text, is_only_typeset, split_at_tex
from .lists import is_word_label
from .notes import is_backlink, notes_of
from .pictures import Embedded, is_spacer, picture_of
from .tables import rows_of, table_blocks
from .tree import attribute, child_elements, words_of

_WORD = re.compile(r"\w")


class Walk:
    def __init__(
        self,
        document: Document,
        page: PageContent,
        limits: Limits,
        embedded: Embedded,
        furniture: dict[Element, Kind],
        shows_hidden: bool = False,
    ) -> None:
        self._body = document.select_one("body")
        self.hidden_length = 0  # of the text that was left out
        self._page = page
        self._limits = limits
        self._embedded = embedded
        self._furniture = furniture
        self._shows_hidden = shows_hidden
        self._cascade = Cascade(document, embedded)
        self._formulas = formulas_of(document)
        self._has_tex = has_tex_in_text(document)
        self._notes = notes_of(document)
        self._markers: dict[Element, Span | None] = dict.fromkeys(self._notes.values())  # by note
        self._passed_notes: set[Element] = set()  # they came before their markers, and stay where they are
        self._note_label: str | None = None  # while a note is read
        self._readings: list[str] = []  # ruby
        base = document.select_one("base[href]")
        self._base = attribute(base, "href") if base else ""
        self._leaves: dict[str, Callable[[Element, Context, Flow], None]] = {
            "br": lambda _, context, flow: flow.break_line(context),
            "rt": lambda element, _, __: self._readings.append(words_of(element)),
            "table": self._table,
            **dict.fromkeys(["img", "image"], self._picture),
            **dict.fromkeys(CONTROLS, self._control),
        }

    def read(self) -> list[Block]:
        blocks = self._blocks_in(self._body, Context()) if self._body else []
        if self._readings:
            self._page.report(FindingCode.RUBY_LEFT_OUT, "ruby, the reading beside characters, was left out")
            blocks.append(self._page.text([Span(text=" ".join(self._readings))], Kind.PAGE_MARGIN))
        return blocks

    def _blocks_in(self, root: Element, outer: Context) -> list[Block]:
        """With a stack of its own, since tags that are never closed nest hundreds deep."""
        flow = Flow(self._page)
        stack: list[tuple[Iterator[Node], Context, Box]] = [
            (iter(root), self._inside(root, outer), Box.BLOCK)
        ]
        while stack:
            children, context, box = stack[-1]
            node = next(children, None)
            if node is None:
                stack.pop()
                box.close(flow, context)
            elif isinstance(node, Text):
                self._text(node.data, context, flow)
            elif isinstance(node, Element) and not self._read_whole(node, context, flow):
                box = box_of(node, self._cascade.of(node), context, node in self._furniture)
                inner = self._inside(node, context)
                box.open(flow, context)
                if inner.counter is not context.counter:
                    flow.show_label(context)
                stack.append((iter(node), inner, box))
        return flow.blocks

    def _inside(self, element: Element, outer: Context) -> Context:
        context = context_in(element, self._cascade, outer)
        if kind := self._furniture.get(element):
            context = context._replace(kind=kind)
        if element.tag == "a":
            context = context._replace(link=self._link(attribute(element, "href").strip()))
        return context

    def _link(self, address: str) -> str | None:
        try:
            link = urljoin(self._base, address) if address[:1] not in "#" else ""
        except ValueError:
            return None
        return link if is_safe_link(link) else None

    def _read_whole(self, element: Element, context: Context, flow: Flow) -> bool:
        """False if its children are still to be walked."""
        if formula := self._formulas.get(element):
            self._formula(formula, context, flow)
            return True
        if is_never_text(element) or self._read_as_note(element, context, flow):
            return True
        if not self._is_shown(element) or (context.item and is_word_label(self._cascade.of(element))):
            return True
        if is_only_typeset(element):
            message = "a formula has neither MathML nor TeX, so its symbols may be missing or out of order"
            self._page.report(FindingCode.FORMULA_DOUBTFUL, message)
        leaf = self._leaves.get(element.tag)
        if not leaf or (element.tag == "table" and (context.kind.is_furniture or element in self._furniture)):
            return False
        leaf(element, context, flow)
        return True

    def _is_shown(self, element: Element) -> bool:
        if self._shows_hidden or not is_hidden(element, self._cascade.of(element)):
            return True
        self._report_hidden(element.text)
        return False

    def _report_hidden(self, text: str) -> None:
        if _WORD.search(text):
            self.hidden_length += len(text)
            self._page.report(FindingCode.HIDDEN_TEXT, "text that the page hides was left out")

    def _text(self, text: str, context: Context, flow: Flow) -> None:
        if not context.is_visible and not self._shows_hidden:
            self._report_hidden(text)
        elif not self._has_tex or context.kind is Kind.CODE or Style.CODE in context.styles:
            flow.write(text, context)
        else:
            for part in split_at_tex(text):
                if isinstance(part, str):
                    flow.write(part, context)
                else:
                    self._formula(part, context, flow)

    def _formula(self, formula: Formula, context: Context, flow: Flow) -> None:
        if not formula.latex:
            return
        if formula.is_displayed and context.kind is Kind.PARAGRAPH:
            flow.add_blocks([self._page.formula(formula.latex)], context)
        else:
            flow.write_span(Span(text=formula.latex, styles=(Style.MATH,)), context)

    def _read_as_note(self, element: Element, context: Context, flow: Flow) -> bool:
        if not self._notes:
            return False
        if self._note_label is not None:
            return element.tag == "a" and is_backlink(element, self._note_label)
        if element in self._markers:
            if not self._markers[element]:
                self._passed_notes.add(element)
            return element not in self._passed_notes
        note = self._notes.get(element)
        if not note or note in self._passed_notes or context.kind.is_furniture:
            return False
        marker = self._markers[note] = self._markers[note] or self._kept_note(note, words_of(element))
        flow.write_span(marker, context)
        return True

    def _kept_note(self, note: Element, label: str) -> Span:
        self._note_label = label = label.strip("[]()")
        blocks = self._blocks_in(note, Context())
        if blocks and note.tag == "li":
            blocks[0].kind = Kind.PARAGRAPH
        if blocks and blocks[0].text.startswith(". "):  # what is left of its label
            blocks[0].spans = sliced(blocks[0].spans, 2)
        self._note_label = None
        return self._page.note(as_lines(blocks), label or None)

    def _table(self, table: Element, outer: Context, flow: Flow) -> None:
        flow.end_block()
        around = self._inside(table, outer)
        context = Context(styles=around.styles, link=around.link, size=around.size)

        def read_cell(cell: Element) -> list[Block]:
            row = cell.parent
            return self._blocks_in(cell, self._inside(row, context) if isinstance(row, Element) else context)

        captions = [each for each in child_elements(table) if each.tag == "caption" and self._is_shown(each)]
        blocks = [block for caption in captions for block in self._blocks_in(caption, context)]
        blocks += table_blocks(table, rows_of(table, read_cell, self._is_shown), self._page, self._limits)
        flow.add_blocks(blocks, outer)

    def _picture(self, element: Element, context: Context, flow: Flow) -> None:
        """Where the picture is missing its alt text stands, as in a browser, but not a button's."""
        if is_spacer(element):
            return
        description = " ".join(attribute(element, "alt").split())
        content = None if context.kind.is_furniture else picture_of(element, self._embedded)
        figure = self._page.figure(content, description)
        if not figure.image and not context.kind.is_furniture:
            message = "pictures that the file only points to, or that cannot be drawn, were left out"
            self._page.report(FindingCode.PICTURES_LEFT_OUT, message)
        if figure.image or element.closest("figure:has(> figcaption)"):
            flow.add_blocks([figure], context)
        elif description and (context.kind.is_heading or not element.closest("a[href]")):
            flow.write(f" {description} ", context)

    def _control(self, element: Element, context: Context, flow: Flow) -> None:
        flow.write(f" {shown_value(element)} ", context._replace(keeps_lines=element.tag == "textarea"))
