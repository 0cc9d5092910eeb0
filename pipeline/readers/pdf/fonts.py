"""What a font's name says of its glyphs."""

import functools
import re
from typing import NamedTuple

import pymupdf

from ....layout.text.glyphs import Alphabet, Style


class Face(NamedTuple):
    styles: tuple[Style, ...]
    alphabet: Alphabet
    meanings: dict[str, str]  # of a symbol font's codes
    is_mixed: bool = False  # only its signs are mathematical


# MuPDF cuts a name short after 24 characters.
_BOLD = re.compile(
    r"bold|-bol$|black(?!board)|heavy|demi|-medi|cmbx|cmb\d|cmmib|sfbx|eurb|xbmi", re.IGNORECASE
)
# Euler's upright letters are variables, as others' italics are.
_ITALIC = re.compile(r"ital|oblique|cmmi|cmti|sfti|eur[mb]|[tp]xb?mi(?!a)|mt2?mi", re.IGNORECASE)
# By name, since the monospace flag is also set on Chinese text faces.
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon|typewriter", re.IGNORECASE)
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


def _private(first: int, meanings: str) -> dict[str, str]:
    return {chr(0xF000 + code): meaning for code, meaning in enumerate(meanings, first)}


# Word processors file these fonts' glyphs under U+F000 plus their place in the font.
_SYMBOL = (
    _private(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_")
    | _private(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _private(0xA2, "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…")
    | _private(0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪")
    | _private(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")
    | _private(0x8E6, "⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")  # where Adobe's glyph list has the pieces
)
_WINGDINGS = (
    _private(0x6C, "●❍■□□❑❒⬧⧫◆❖⬥☒")
    | _private(0xA7, "▪☐")
    | _private(0xD8, "➢")
    | _private(0xDF, "←→↑↓")
    | _private(0xFB, "✗✓☒☑")
)
_WINGDINGS_2 = _private(0x4F, "✗✓☒☑☒☒") | _private(0xA3, "☐")
_ZAPF_DINGBATS = _private(0x33, "✓✔✕✖✗✘") | _private(0x6C, "●❍■❏❐❑❒")
# The signs of MathType and of Word's old equation editor that Symbol lacks.
_MT_EXTRA = {
    chr(0xF000 + ord(code)): sign for code, sign in zip("KLMOIUahlmoru", "…⋯⋮⋱⋂⋃↦ℏℓ∓∘\u20d7⎯", strict=True)
}
# LibreOffice shows Wingdings in a font of its own, which stands in for Symbol too.
_OPEN_SYMBOL = _private(0x6F, "□") | _private(0xFB, "✗✓☒☑")


def _with_plain_codes(meanings: dict[str, str]) -> dict[str, str]:
    """A font of pictures has no letters, so a letter in it stands for its place in the font."""
    return meanings | {chr(ord(code) - 0xF000): meaning for code, meaning in meanings.items()}


_MEANINGS = {
    "wingdings ?-?2": _with_plain_codes(_WINGDINGS_2),
    "wingdings(?! ?-?3)": _with_plain_codes(_WINGDINGS),
    "zapfdingbats": _with_plain_codes(_ZAPF_DINGBATS),
    "mt[- ]?extra": _with_plain_codes(_MT_EXTRA),
    "katex_main": {"\ue020": "\u0338", "\ue131": "ı", "\ue237": "ȷ"},
    "opensymbol": _OPEN_SYMBOL,
    "^symbol": _SYMBOL,
}


@functools.lru_cache(maxsize=1024)
def face_of(name: str, flags: int) -> Face:
    found = {
        Style.BOLD: flags & pymupdf.TEXT_FONT_BOLD or _BOLD.search(name),
        Style.ITALIC: flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC.search(name),
        Style.CODE: _MONOSPACED.search(name),
    }
    name = name.lower()
    alphabet = next((kind for kind, names in _ALPHABETS.items() if re.search(names, name)), Alphabet.TEXT)
    meanings = next((table for names, table in _MEANINGS.items() if re.search(names, name)), {})
    is_lettered = alphabet in (Alphabet.TEXT, Alphabet.MATH)  # TeX flags its fonts of signs as italic
    return Face(tuple(style for style in found if found[style] and is_lettered), alphabet, meanings)
