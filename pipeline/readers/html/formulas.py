"""The formulas of a page. Typesetters write each several times over, and it is read once."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Document, Element

from ...text.latex_syntax import is_well_formed
from .mathml import mathml_latex
from .tree import attribute, local_name

_MATHML = r"math, m\:math, mml\:math"
_TYPESET = ".katex-display, .katex, mjx-container, .mwe-math-element"
_SCRIPT = "script[type^='math/tex']"
_PICTURED = (
    "img:is(.math, .tex, .latex, .mwe-math-fallback-image-inline, .math > *, .math > p > *)"
    "[alt]:not([alt=''])"
)
_MATHJAX_OUTPUT = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_CHTML, .MJXc-display"
_DISPLAYED = (
    "[display=block], [display=true], [mode=display], .katex-display, [type*='mode=display'], div.math *"
)
_TEX = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<display>(?:(?!(?<!\\)\\\[).)+?)\\\]|\$\$(?P<dollars>[^$]+)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather)\*?)\}.{1,9999}?\\end\{(?P=name)\})",
    re.DOTALL,
)
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")


class Formula(NamedTuple):
    latex: str  # empty for a copy
    is_displayed: bool = False


def formulas_of(document: Document) -> dict[Element, Formula]:
    """By the element that each replaces."""
    formulas = {}
    scripts = document.select(_SCRIPT)
    for script in scripts:
        formulas[script] = Formula(_tex(script.text), script.matches(_DISPLAYED))
    for picture in document.select(_PICTURED):
        formulas[picture] = _delimited(attribute(picture, "alt"), picture.matches(_DISPLAYED))
    for span in document.select("span.math:not(:has(*))"):
        if span.text.startswith("$"):  # elsewhere a single dollar is money
            formulas[span] = _delimited(span.text, is_displayed=False)
    for math in document.select(_MATHML):
        formulas[math] = Formula(_latex_of(math), math.matches(_DISPLAYED))
    for wrapper in document.select(_TYPESET):
        if inner := wrapper.select_one(_MATHML):
            is_displayed = formulas[inner].is_displayed or wrapper.matches(_DISPLAYED)
            formulas[wrapper] = Formula(formulas[inner].latex, is_displayed)
    if scripts:
        formulas |= dict.fromkeys(document.select(_MATHJAX_OUTPUT), Formula(""))
    return formulas


def is_only_typeset(element: Element) -> bool:
    """Of an element that is no known formula: whether a typesetter drew one there, and kept no source."""
    return element.tag == "mjx-container" or attribute(element, "class") == "katex"


def has_tex_in_text(document: Document) -> bool:
    """Whether a typesetter would look for TeX between delimiters."""
    return bool(document.select_one("script[src*=mathjax i], script[src*=katex i], span.math, div.math"))


def split_at_tex(text: str) -> Iterator[str | Formula]:
    start = 0
    for match in _TEX.finditer(text):
        yield text[start : match.start()]
        yield _formula(match)
        start = match.end()
    yield text[start:]


def _formula(match: re.Match[str]) -> Formula:
    latex = match["inline"] or match["display"] or match["dollars"] or match["environment"]
    return Formula(_tex(latex), not match["inline"])


def _delimited(text: str, is_displayed: bool) -> Formula:
    match = _TEX.fullmatch(text.strip())
    return _formula(match) if match else Formula(_tex(text.strip("$ ")), is_displayed)


def _latex_of(math: Element) -> str:
    """The author's TeX is best, unless it uses macros of the author's own."""
    annotations = (each for each in math.iter_elements() if local_name(each) == "annotation")
    sources = (
        each.text for each in annotations if "tex" in re.split(r"\W", attribute(each, "encoding").lower())
    )
    tex = _tex(next(sources, ""))
    return tex if tex and is_well_formed(tex) else mathml_latex(math) or tex


def _tex(source: str) -> str:
    latex = " ".join(_TEX_COMMENT.sub("", source).split())
    wrapped = _STYLE_WRAPPER.fullmatch(latex)
    latex = wrapped[1].strip() if wrapped and is_well_formed(wrapped[1]) else latex
    return re.sub(r"(?<!\\)((?:\\\\)*)\$", r"\1\\$", latex)  # a bare dollar would end the formula
