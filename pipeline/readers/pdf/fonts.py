"""What a font's name says of its glyphs."""

import functools
import re
from typing import NamedTuple

import pymupdf

from ....layout.text.glyphs import Alphabet, Style
from ...text.symbol_fonts import MONOSPACED, meanings_in


class Face(NamedTuple):
    styles: tuple[Style, ...]
    alphabet: Alphabet
    meanings: dict[str, str]  # of a symbol font's codes
    is_mixed: bool = False  # only its signs are mathematical


SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")  # opens the name of a font that is embedded in part

# MuPDF cuts a name short after 24 characters.
_BOLD = re.compile(
    r"bold|-bol$|black(?!board)|heavy|demi|-medi|cmbx|cmb\d|cmmib|sfbx|eurb|xbmi", re.IGNORECASE
)
# Euler's upright letters are variables, as others' italics are.
_ITALIC = re.compile(r"ital|oblique|cmmi|cmti|sfti|eur[mb]|[tp]xb?mi(?!a)|mt2?mi", re.IGNORECASE)
_ALPHABETS = {
    Alphabet.TEXT: "^adv|mathematicalpi",  # publishers' fonts that file their signs under letters and digits
    Alphabet.EXTENSION: "cmex|euex|mathextension|[tp]xex|mt2?ex(?!tra)|esint|(math|kp).*-ex(?!p)|tex-mathx",
    Alphabet.BLACKBOARD: "msbm|bbm|bbold|dsrom|blackboard|[tp]xsyb|kp-+m-syb|(katex|mathjax)_ams",
    Alphabet.FRAKTUR: "euf[mb]|fraktur|[tp]xb?mia|kp-+m-(regular|medium$)",
    Alphabet.CALLIGRAPHIC: (
        "cmb?sy|mathsymbols|[tp]xb?sy(?![ac])|mt2?sy|(math|kp).*-sy(?![a-d])|mnsymbol|rsfs|eus[mb]|"
        "math-?call?|caligraphic|(katex|mathjax)_script"
    ),
    Alphabet.MATH: (
        "cmmi|msam|math|[tp]xb?(mi|sy)|mt2?mi|eur[mb]|stmary|kp-+m-|standardsyml|katex_(main|size)|"
        "stix(size|integrals)|mt[- ]?extra"
    ),
}


@functools.lru_cache(maxsize=1024)
def face_of(name: str, flags: int) -> Face:
    found = {
        Style.BOLD: flags & pymupdf.TEXT_FONT_BOLD or _BOLD.search(name),
        Style.ITALIC: flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC.search(name),
        Style.CODE: MONOSPACED.search(name),
    }
    name = name.lower()
    alphabet = next((kind for kind, names in _ALPHABETS.items() if re.search(names, name)), Alphabet.TEXT)
    is_lettered = alphabet in (Alphabet.TEXT, Alphabet.MATH)  # TeX flags its fonts of signs as italic
    return Face(tuple(style for style in found if found[style] and is_lettered), alphabet, meanings_in(name))
