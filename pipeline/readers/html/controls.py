"""What a form's controls show."""

from turbohtml import Element

from ....layout.text.glyphs import TICKED, UNTICKED
from .tree import attribute, words_of

CONTROLS = ("input", "select", "textarea")

_WITHOUT_TEXT = {"hidden", "password", "file", "image", "submit", "reset", "button"}


def shown_value(control: Element) -> str:
    if control.tag == "textarea":
        return control.text
    if control.tag == "select":
        chosen = control.select("option[selected]")
        if control.attr("multiple") is None:
            chosen = chosen[-1:] or control.select("option")[:1]
        return ", ".join(map(words_of, chosen))
    kind = attribute(control, "type").lower()
    if kind in ("checkbox", "radio"):
        return UNTICKED if control.attr("checked") is None else TICKED
    return "" if kind in _WITHOUT_TEXT else attribute(control, "value")
