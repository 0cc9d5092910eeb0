"""The LaTeX of MathML's identifiers, numbers, operators and text."""

import re
import unicodedata

from ...text.math_fonts import alphabet_command, text_command
from ...text.symbols import ALIASES, COMMANDS, ESCAPES, FUNCTIONS

_SPELT = {"&": r"\&", "_": r"\_", "$": r"\$", "~": r"\sim", "^": r"\wedge", "°": r"{}^{\circ}"}
_SPELT |= {"″": r"\prime\prime", "‴": r"\prime\prime\prime", " ": r"\ "}
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")


def token_latex(tag: str, content: str, variant: str) -> str:
    spaced = re.sub(r"\s+", " ", _INVISIBLE.sub("", content.strip(" \t\r\n")))
    text = spaced.strip()
    if not text:
        return r"\ " if spaced else ""
    if tag in ("mtext", "ms"):
        return text_command(spaced if tag == "mtext" else f'"{spaced}"')
    if text in FUNCTIONS:
        return f"\\{text}"
    latex = joined([_character(character) for character in text])
    is_word = len(text) > 1 and text.isascii() and any(map(str.isalpha, text))
    font = alphabet_command(variant) or (r"\mathrm" if is_word and variant != "italic" else None)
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
    font = alphabet_command(unicodedata.name(character))
    return f"{font}{{{letter}}}" if font else letter
