"""Fields. Most store the text that they show; for the others it is worked out here."""

import re
from collections import Counter
from dataclasses import dataclass

from ..markup import Element, qn
from ..symbols import symbol
from .properties import integer, number, switch, value

_ARGUMENT = re.compile(r'"([^"]*)"?|(\S+)')
_RUBY = re.compile(r"\\o\s*\\a\w\s*\(\s*\\s\s*\\up\s*\d+\s*\([^()]*\)\s*[,;](?P<base>[^()]*)\)")


@dataclass
class Field:
    instruction: str = ""
    form: Element | None = None  # the settings of a legacy form's field
    is_in_result: bool = False
    has_result: bool = False

    @property
    def arguments(self) -> list[str]:
        return [quoted or bare for quoted, bare in _ARGUMENT.findall(self.instruction)]

    @property
    def name(self) -> str:
        return "".join(self.instruction.split(maxsplit=1)[:1]).upper()

    @property
    def link(self) -> str | None:
        """None for one that leads to a place in the document."""
        address = "".join(self.arguments[1:2]) if self.name == "HYPERLINK" else ""
        if not address or address.startswith("\\"):
            return None
        return with_anchor(address, self.option("\\l"))

    def option(self, name: str) -> str | None:
        arguments = self.arguments
        return arguments[arguments.index(name) + 1] if name in arguments[:-1] else None


def with_anchor(address: str, anchor: str | None) -> str:
    return f"{address}#{anchor}" if anchor else address


def computed_result(field: Field, sequences: Counter[str]) -> str:
    """What a field shows that stores no result. `sequences` counts those that number."""
    first = "".join(field.arguments[1:2])
    match field.name:
        case "FORMCHECKBOX":
            ticked = switch(field.form, "w:checkBox/w:checked")
            return "☒" if (switch(field.form, "w:checkBox/w:default") if ticked is None else ticked) else "☐"
        case "FORMDROPDOWN":
            return _chosen_entry(field.form)
        case "FORMTEXT":
            return value(field.form, "w:textInput/w:default") or ""
        case "MACROBUTTON" | "GOTOBUTTON":
            return "".join(field.instruction.split(maxsplit=2)[2:]).strip()
        case "SYMBOL":
            code = first if first.lower().startswith("0x") else f"{integer(first) or 0:x}"
            return symbol(code, field.option("\\f") or "")
        case "SEQ" if "\\h" not in field.arguments:
            sequences[first] += 1
            return str(sequences[first])
        case "AUTONUM" | "AUTONUMLGL" | "AUTONUMOUT":
            sequences[field.name] += 1
            return f"{sequences[field.name]}."
        case "EQ":
            return _equation_text(field.instruction)
        case _:
            return ""


def _chosen_entry(form: Element | None) -> str:
    entries = [] if form is None else form.findall(qn("w:ddList/w:listEntry"))
    chosen = number(form, "w:ddList/w:result")
    index = (number(form, "w:ddList/w:default") or 0) if chosen is None else chosen
    return entries[index].get(qn("w:val"), "") if 0 <= index < len(entries) else ""


def _equation_text(instruction: str) -> str:
    """The old equation field also sets ruby. Any other is given in its own notation."""
    ruby = _RUBY.search(instruction)
    return ruby["base"] if ruby else instruction.strip()[len("EQ") :].strip()
