"""A form's fields, as data."""

from typing import Literal

from pydantic import BaseModel

from .boxes import RoundedBox

FieldKind = Literal["text", "choice", "tick", "radio"]


class FormField(BaseModel):
    kind: FieldKind
    name: str  # its label; empty if it has none
    key: str | None = None  # of an interactive field: the file's own name for it
    group: str | None = None  # of a tick box or a radio button: the question that it answers
    value: str | None = None  # of a text or a choice that is filled in
    is_ticked: bool | None = None  # of a tick box or a radio button
    is_withheld: bool = False  # it has a value that the page does not show
    page: int
    bbox: RoundedBox  # of the field or its value; of its label if it is printed and empty
