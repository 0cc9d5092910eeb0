"""Upright letters in a formula: the names of functions, and words."""

import re
import unicodedata
from itertools import groupby

from ....layout.text.glyphs import Alphabet, Style
from ...text.symbols import FUNCTIONS
from .atoms import Atom, gap, joined
from .latex import is_styled, upright_font

# In type sizes.
MAX_LETTER_GAP = 0.1
MIN_WORD_GAP = 0.21  # an operator's name has a thinner space after it
MAX_WORD_GAP = 0.7

_WORD = re.compile("[A-Za-z][a-z]{5,}")  # too long for the name of an operator
_COMPOUND_NAMES = {
    "lim inf": r"\liminf",
    "lim sup": r"\limsup",
    "arg max": r"\arg\max",
    "arg min": r"\arg\min",
}


def with_names(line: list[Atom], scripts: list[Atom]) -> list[Atom]:
    """The atoms of one line, from left to right, with their upright letters joined."""
    phrases: list[list[Atom]] = []
    for word in _words(line):
        if phrases and _continues(phrases[-1][-1], word, scripts):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    befores = [None, *(phrase[-1] for phrase in phrases)]
    afters = [*(phrase[0] for phrase in phrases[1:]), None]
    return [_written(*each, scripts) for each in zip(befores, phrases, afters, strict=False)]


def _is_spelt(atom: Atom) -> bool:
    glyph = atom.glyphs[0]
    if not atom.sign.isalpha() or is_styled(atom.sign) or "GREEK" in unicodedata.name(atom.sign[0], ""):
        return False
    return glyph.alphabet in (Alphabet.TEXT, Alphabet.MATH) and Style.ITALIC not in glyph.styles


def _words(line: list[Atom]) -> list[Atom]:
    words: list[Atom] = []
    for _, run in groupby(line, key=lambda atom: _is_spelt(atom) and (Style.BOLD in atom.glyphs[0].styles,)):
        first, *others = run
        words.append(first)
        for atom in others:
            last = words[-1]
            if _is_spelt(atom) and gap(last, atom) < MAX_LETTER_GAP:
                words[-1] = joined(f"{last.latex} {atom.latex}", [last, atom], last.sign + atom.sign)
            else:
                words.append(atom)
    return words


def _space(left: Atom, right: Atom, scripts: list[Atom]) -> float:
    """The gap between two atoms, unless a script fills it."""
    return 0 if any(left.box.x1 < script.x < right.box.x0 for script in scripts) else gap(left, right)


def _continues(last: Atom, word: Atom, scripts: list[Atom]) -> bool:
    if not (_is_spelt(last) and _is_spelt(word)) or last.glyphs[0].styles != word.glyphs[0].styles:
        return False
    if f"{last.sign} {word.sign}" in _COMPOUND_NAMES:
        return True
    is_name = bool({last.sign, word.sign} & {*FUNCTIONS, "mod"})
    is_wordy = len(last.sign) > 1 or len(word.sign) > 1
    return is_wordy and not is_name and MIN_WORD_GAP < _space(last, word, scripts) < MAX_WORD_GAP


def _written(before: Atom | None, words: list[Atom], after: Atom | None, scripts: list[Atom]) -> Atom:
    text = " ".join(word.sign for word in words)
    first = words[0]
    is_latin = unicodedata.normalize("NFD", text)[:1].isascii()
    if not _is_spelt(first) or (is_latin and len(text) < (2 if text.isascii() else 3)):
        return first
    lead = _space(before, first, scripts) if before and not (before.is_spaced or before.is_centred) else 0
    trail = _space(words[-1], after, scripts) if after and not (after.is_spaced or after.sign == ".") else 0
    is_bold = Style.BOLD in first.glyphs[0].styles
    if text in FUNCTIONS:
        latex = "\\" + text
    elif text == "mod":
        latex = r"\bmod"
    elif text in _COMPOUND_NAMES:
        latex = _COMPOUND_NAMES[text]
    elif len(words) > 1 or not text.isascii() or max(lead, trail) > MIN_WORD_GAP or _WORD.fullmatch(text):
        padded = (
            " " * (MIN_WORD_GAP < lead < MAX_WORD_GAP) + text + " " * (MIN_WORD_GAP < trail < MAX_WORD_GAP)
        )
        latex = rf"\textbf{{{padded}}}" if is_bold else rf"\text{{{padded}}}"
    else:
        font = upright_font(first.glyphs[0])
        is_operator = font == r"\mathrm" and trail > MAX_LETTER_GAP
        latex = rf"\operatorname{{{text}}}" if is_operator else f"{font}{{{text}}}"
    return joined(latex, words, text)
