"""The LaTeX of MathML's identifiers, numbers, operators and text."""

import re
import unicodedata

from ...text.symbols import ALIASES, COMMANDS, ESCAPES, FUNCTIONS

# By a word of a `mathvariant`, or of a mathematical letter's name in Unicode.
_FONTS = {
    "double-struck": r"\mathbb",
    "script": r"\mathcal",
    "fraktur": r"\mathfrak",
    "black-letter": r"\mathfrak",
    "sans-serif": r"\mathsf",
    "monospace": r"\mathtt",
    "bold-italic": r"\boldsymbol",
    "bold": r"\mathbf",
    "normal": r"\mathrm",
}
_SPELT = {"&": r"\&", "_": r"\_", "$": r"\$", "~": r"\sim", "^": r"\wedge", "°": r"{}^{\circ}"}
_SPELT |= {"″": r"\prime\prime", "‴": r"\prime\prime\prime", " ": r"\ "}
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")
_TEXT_SPECIAL = re.compile(r"[\\{}$&#%_^~]")
_TEXT_COMMANDS = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")


def token_latex(tag: str, content: str, variant: str) -> str:
    spaced = re.sub(r"\s+", " ", _INVISIBLE.sub("", content.strip(" \t\r\n")))
    text = spaced.strip()
    if not text:
        return r"\ " if spaced else ""
    if tag in ("mtext", "ms"):
        return _text(spaced if tag == "mtext" else f'"{spaced}"')
    if text in FUNCTIONS:
        return f"\\{text}"
    latex = joined([_character(character) for character in text])
    is_word = len(text) > 1 and text.isascii() and any(map(str.isalpha, text))
    font = _font(variant) or (r"\mathrm" if is_word and variant != "italic" else None)
    if font == r"\mathbf" and not text.isascii():
        font = r"\boldsymbol"
    if (
        not font
        or latex.startswith(font)
        or (font == r"\mathrm" and not (is_word or (text.isascii() and text.isalpha())))
    ):
        return latex
    return rf"\operatorname{{{latex}}}" if tag == "mo" and is_word else f"{font}{{{latex}}}"


def joined(parts: list[str]) -> str:
    """With a space wherever a command would run into a letter."""
    kept = [part for part in parts if part]
    return "".join(
        f" {part}" if part[0].isalpha() and _ENDS_IN_COMMAND.search(before[-30:]) else part
        for before, part in zip(["", *kept], kept, strict=False)
    )


def _character(character: str) -> str:
    character = ALIASES.get(character, character)
    if known := COMMANDS.get(character) or ESCAPES.get(character) or _SPELT.get(character):
        return known
    kind, _, code = unicodedata.decomposition(character).partition(" ")
    if kind != "<font>":
        return character
    letter = _character(chr(int(code, 16)))
    font = _font(unicodedata.name(character).lower().replace(" ", "-"))
    return f"{font}{{{letter}}}" if font else letter


def _font(description: str) -> str | None:
    return next((command for word, command in _FONTS.items() if word in description), None)


def _text(text: str) -> str:
    escaped = _TEXT_SPECIAL.sub(lambda sign: _TEXT_COMMANDS.get(sign[0], f"\\{sign[0]}"), text)
    return rf"\text{{{escaped}}}"
