"""A row of a form's fields, as a line of text for each: its label, and then its value."""

from ...layout.forms.fields import FieldRow, LabelledValue
from ...layout.forms.signs import BLANK
from ...layout.text import patterns
from ...layout.text.glyphs import Style
from ..document.schema import Span, plain_text
from ..document.spans import LINE_END, SPACE, merged
from .running_text import running_text


def field_spans(row: FieldRow) -> list[Span]:
    spans: list[Span] = []
    for field in row.fields:
        spans += [LINE_END, *_spans(field)]
    # A typewriter's font shows that a value was filled in, and is no sign of code.
    return merged([_as_prose(span) for span in spans[1:]])


def _as_prose(span: Span) -> Span:
    styles = tuple(style for style in span.styles if style is not Style.CODE)
    return span.model_copy(update={"styles": styles})


def _spans(field: LabelledValue) -> list[Span]:
    label = running_text(field.label)
    value = running_text(field.value, keep_line_ends=True) or [Span(text=BLANK)]
    text = plain_text(label)
    if not label:
        return value
    if patterns.BRACKETED.fullmatch(text):  # it was worded to be read after its value
        return [*value, SPACE, *label]
    return [*label, SPACE if text.endswith(patterns.PROMPT_ENDS) else Span(text=": "), *value]
