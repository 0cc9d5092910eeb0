"""LaTeX that mixes prose with mathematics, as a model writes it when it is shown a line as one formula."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

MIN_INNER_WORD = 4  # letters, for a word to be sought inside a longer run of them

_TEXT = r"\\(?:text(?:rm|it|bf)?|mbox)\s*\{"
_TEXT_WITH_MATH = re.compile(rf"({_TEXT})((?:[^{{}}$]*(?<!\\)\$[^$]+\$)+[^{{}}$]*)\}}")
_ONE_ROW = re.compile(
    r"\\begin\{(array|aligned)\}(?:\{[lcr]+\})?[\s&]*(?P<brace>\{)?(?P<row>(?:(?!\\\\|&).)*)"
    r"(?(brace)\})\s*\\end\{\1\}"
)
# A name that has a script or an argument belongs to its formula.
_TOKEN = re.compile(
    rf"{_TEXT}(?![A-Za-z]+\}}[_^(])(?P<prose>[^{{}}]*)\}}|\{{-\}}|\\[a-zA-Z]+|\\.|[A-Za-z]+|."
)
_OPENING = ("{", r"\left", r"\begin")
_CLOSING = ("}", r"\right", r"\end")
_SPACE = re.compile(r"\\[,;:! ]|\\q?quad|\s")
_STOPS = (*".,;:", "{-}")  # the last is a hyphen


class Piece(NamedTuple):
    text: str
    is_prose: bool


def without_nested_math(latex: str) -> str:
    """`\\text{if $x$ is}` as `\\text{if }x\\text{ is}`, since a dollar would end the formula in Markdown."""

    def unnested(match: re.Match[str]) -> str:
        parts = enumerate(match[2].split("$"))
        return "".join(f" {part} " if index % 2 else f"{match[1]}{part}}}" for index, part in parts if part)

    return _TEXT_WITH_MATH.sub(unnested, latex)


def without_frame(latex: str) -> str:
    """Without an array of one cell around it."""
    frame = _ONE_ROW.fullmatch(latex)
    return frame["row"].strip() if frame else latex


def split_prose(latex: str, words: Collection[str]) -> Iterator[Piece]:
    """Prose is what stands in `\\text`, and these words, which may be spelled out like products."""
    pieces: list[Piece] = []
    for piece in _pieces(without_frame(latex), words):
        follows_prose = not pieces or pieces[-1].is_prose
        if pieces and follows_prose and piece.text in _STOPS:
            pieces[-1] = Piece(pieces[-1].text + piece.text.strip("{}"), True)
        elif not (follows_prose and _SPACE.fullmatch(piece.text)):
            pieces.append(piece)
    for is_prose, run in groupby(pieces, key=lambda piece: piece.is_prose):
        texts = [piece.text for piece in run]
        while texts and _SPACE.fullmatch(texts[-1]):
            texts.pop()
        if text := " ".join(_SPACE.sub(" ", " ".join(texts)).split()) if is_prose else "".join(texts):
            yield Piece(text, is_prose)


def _pieces(latex: str, words: Collection[str]) -> Iterator[Piece]:
    depth = 0
    for token in _TOKEN.finditer(latex):
        depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
        if depth:
            yield Piece(token[0], False)
        elif token["prose"] is not None:
            yield Piece(token["prose"], True)
        elif token[0].isalpha():
            inner = sorted((word for word in words if len(word) >= MIN_INNER_WORD), key=len, reverse=True)
            parts = re.split(f"({'|'.join(inner)})", token[0]) if inner else [token[0]]
            yield from (Piece(part, part in words) for part in parts if part)
        else:
            yield Piece(token[0], False)
