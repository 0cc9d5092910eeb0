"""What the codes of Symbol, Wingdings and their like stand for, and which fonts are those of code."""

import functools
import re

# By name, since the monospace flag is also set on Chinese text faces.
MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon|typewriter", re.IGNORECASE)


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
    _private(0x21, "✏✂")
    | _private(0x28, "☎✆✉✉")
    | _private(0x45, "☜☞☝☟✋☺😐☹")
    | _private(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _private(0x9E, "·•▪○")
    | _private(0xAB, "★")
    | _private(0xE3, "↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳")
    | _private(0x6C, "●❍■□□❑❒⬧⧫◆❖⬥☒")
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
def meanings_in(font: str) -> dict[str, str]:
    """Empty for a font of ordinary letters."""
    return next((table for names, table in _MEANINGS.items() if re.search(names, font.lower())), {})
