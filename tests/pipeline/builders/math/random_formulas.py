"""Seeded random formulas, each in Typst and in LaTeX, and a way to compare two formulas as they print."""

import random
import unicodedata
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element


class Source(NamedTuple):
    typst: str
    latex: str


def _pairs(entries: str) -> list[Source]:
    """An entry is `typst:latex`, or one name that serves both."""
    parts = (entry.partition(":") for entry in entries.split())
    return [Source(typst, latex or "\\" + typst) for typst, _, latex in parts]


LETTERS = [Source(letter, letter) for letter in "abcfghijkmnpqrstuvwxyzABCDFGHLMNPRSTVWXY"]
GREEK = _pairs(
    r"alpha beta gamma delta epsilon:\varepsilon theta lambda mu nu xi pi rho sigma tau phi:\varphi psi "
    r"omega phi.alt:\phi Gamma Delta Lambda Sigma Phi Omega ell"
)
SPECIALS = _pairs(
    r"bb(R):\mathbb{R} bb(Z):\mathbb{Z} cal(L):\mathcal{L} cal(A):\mathcal{A} frak(g):\mathfrak{g} "
    r"bold(upright(v)):\mathbf{v} bold(alpha):\boldsymbol{\alpha} infinity:\infty nabla partial"
)
OPERATIONS = _pairs(
    r"+:+ +:+ +:+ -:- -:- times dot.op:\cdot plus.minus:\pm union:\cup times.o:\otimes compose:\circ"
)
RELATIONS = _pairs(
    r"=:= =:= =:= <:< <=:\leq >=:\geq !=:\neq approx equiv in in.not:\notin subset.eq:\subseteq ->:\to "
    r"|->:\mapsto ==>:\Longrightarrow tilde.op:\sim tilde.equiv:\cong prop:\propto"
)
FUNCTIONS = _pairs("sin cos log exp ln det")
OPERATORS = _pairs(r"sum sum product:\prod integral:\int integral:\int union.big:\bigcup")
ACCENTS = _pairs(r"hat tilde macron:\bar dot dot.double:\ddot arrow:\vec")
FENCES = [
    (Source("(", "("), Source(")", ")")),
    (Source("[", "["), Source("]", "]")),
    (Source("{", r"\{"), Source("}", r"\}")),
    (Source("|", "|"), Source("|", "|")),
    (Source("⟨", r"\langle"), Source("⟩", r"\rangle")),
    (Source("⌊", r"\lfloor"), Source("⌋", r"\rfloor")),
]


def _filled(typst: str, latex: str, *parts: Source) -> Source:
    return Source(typst % tuple(part.typst for part in parts), latex % tuple(part.latex for part in parts))


def _joined(typst: str, latex: str, parts: list[Source]) -> Source:
    return Source(typst.join(part.typst for part in parts), latex.join(part.latex for part in parts))


class Generator:
    def __init__(self, seed: int, is_display: bool = True) -> None:
        self._random = random.Random(seed)
        self._is_display = is_display

    def formula(self) -> Source:
        left = self._scripted(1)
        # Nothing follows cases, since Typst does not show where their middle row ends.
        right = self._cases() if self._is_display and self._random.random() < 0.06 else self._sum(2)
        return _joined(" ", " ", [left, self._random.choice(RELATIONS), right])

    def _cases(self) -> Source:
        rows = [self._row(2, " & quad ") for _ in range(self._random.randint(2, 3))]
        return _filled("cases(%s)", r"\begin{cases} %s \end{cases}", _joined(", ", r" \\ ", rows))

    def _sum(self, depth: int) -> Source:
        parts = [self._term(depth)]
        for _ in range(self._random.randint(0, min(2, depth + 1))):
            parts += [self._random.choice(OPERATIONS), self._term(depth)]
        return _joined(" ", " ", parts)

    def _term(self, depth: int) -> Source:
        kinds = [self._product, self._product, self._number]
        if depth:
            kinds += [
                self._scripted,
                self._scripted,
                self._fraction,
                self._root,
                self._fenced,
                self._function,
            ]
            kinds += [self._operator, self._accented]
        if depth == 2 and self._is_display:
            kinds += [self._fraction, self._rare]
        return self._random.choice(kinds)(depth - 1)

    def _letter(self) -> Source:
        return self._random.choice(self._random.choice([LETTERS, LETTERS, LETTERS, GREEK, GREEK, SPECIALS]))

    def _number(self, _depth: int) -> Source:
        number = self._random.choice(["0", "1", "2", "2", "3", "10", "47", "0.5"])
        return Source(number, number)

    def _product(self, _depth: int) -> Source:
        return _joined(" ", " ", [self._letter() for _ in range(self._random.choice([1, 1, 2]))])

    def _script(self, depth: int) -> Source:
        chance = self._random.random()
        if depth > 0 and chance < 0.2:
            return self._scripted(0)
        if depth > 0 and chance < 0.28:
            return _filled("frac(%s, %s)", r"\frac{%s}{%s}", self._term(0), self._term(0))
        return self._sum(0) if chance < 0.5 else self._term(0)

    def _scripted(self, depth: int) -> Source:
        base = self._letter()
        match self._random.choice(["_", "_", "^", "^", "_^", "'"]):
            case "'":
                return _filled("%s'", "%s'", base)
            case "_^":
                return _filled("%s_(%s)^(%s)", "%s_{%s}^{%s}", base, self._script(depth), self._script(depth))
            case mark:
                return _filled(f"%s{mark}(%s)", f"%s{mark}{{%s}}", base, self._script(depth))

    def _fraction(self, depth: int) -> Source:
        return _filled("frac(%s, %s)", r"\frac{%s}{%s}", self._sum(depth), self._sum(depth))

    def _root(self, depth: int) -> Source:
        if self._random.random() < 0.2:
            return _filled("root(3, %s)", r"\sqrt[3]{%s}", self._sum(depth))
        return _filled("sqrt(%s)", r"\sqrt{%s}", self._sum(depth))

    def _fenced(self, depth: int) -> Source:
        left, right = self._random.choice(FENCES)
        fenced = _filled("lr(%s %s %s)", r"\left%s %s \right%s", left, self._sum(depth), right)
        return _filled("%s^2", "%s^{2}", fenced) if self._random.random() < 0.3 else fenced

    def _function(self, depth: int) -> Source:
        if self._random.random() < 0.3:
            return _filled("lim_(%s -> 0) %s", r"\lim_{%s \to 0} %s", self._letter(), self._term(depth))
        return _joined(" ", " ", [self._random.choice(FUNCTIONS), self._scripted(0)])

    def _operator(self, depth: int) -> Source:
        parts = self._random.choice(OPERATORS), self._letter(), self._term(0), self._term(depth)
        return _filled("%s_(%s=1)^(%s) %s", "%s_{%s=1}^{%s} %s", *parts)

    def _accented(self, _depth: int) -> Source:
        if self._random.random() < 0.25:
            return _filled("overline(%s %s)", r"\overline{%s %s}", self._letter(), self._letter())
        return _filled("%s(%s)", "%s{%s}", self._random.choice(ACCENTS), self._random.choice(LETTERS))

    def _rare(self, depth: int) -> Source:
        match self._random.choice(["matrix", "matrix", "binomial", "brace"]):
            case "matrix":
                columns = self._random.randint(2, 3)
                rows = [self._row(columns, ", ") for _ in range(self._random.randint(2, 4))]
                return _filled("mat(%s)", r"\begin{pmatrix} %s \end{pmatrix}", _joined("; ", r" \\ ", rows))
            case "binomial":
                return _filled("binom(%s, %s)", r"\binom{%s}{%s}", self._sum(0), self._term(0))
        parts = self._term(depth), self._term(0), self._term(0)
        return _filled("underbrace(%s + %s, %s)", r"\underbrace{%s + %s}_{%s}", *parts)

    def _row(self, columns: int, separator: str) -> Source:
        cells = [
            self._random.choice([self._number, self._product, self._scripted])(0) for _ in range(columns)
        ]
        return _joined(separator, " & ", cells)


# A limit is a script that is set elsewhere, and which of the two a page shows is the typesetter's choice.
_STRUCTURES = {
    **dict.fromkeys(["msub", "munder"], "sub"),
    **dict.fromkeys(["msup", "mover"], "sup"),
    **dict.fromkeys(["msubsup", "munderover"], "both"),
    **{tag: tag for tag in ["mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd"]},
}
_SAME = str.maketrans("−·∣―‾~", "-⋅|¯¯∼")


def structure(latex: str) -> str:
    """The symbols, their alphabets and their nesting, whatever the spelling and the spacing."""
    for wide, narrow in [("widehat", "hat"), ("widetilde", "tilde"), ("overrightarrow", "vec")]:
        latex = latex.replace(wide, narrow)
    latex = latex.replace(r"\left", " ").replace(r"\right", " ").replace(r"\limits", "")
    return "".join(_walk(convert_to_element(latex)))


def _walk(element: Element) -> Iterator[str]:
    text = unescape(element.text or "").translate(_SAME)
    yield from (letter for letter in text if unicodedata.category(letter) not in ("Zs", "Cf"))
    name = _STRUCTURES.get(element.tag)
    parts = ["".join(_walk(child)) for child in element]
    if name in ("sub", "sup", "both"):
        yield f"{parts[0]} {name}⟪{'¦'.join(parts[1:])}⟫"
    elif name:
        yield f" {name}⟪{('¦' if name in ('mfrac', 'mroot') else '').join(parts)}⟫"
    else:
        yield from parts
