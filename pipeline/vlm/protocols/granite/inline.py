"""The model's running text, in which scripts and inline mathematics stand between dollars."""

import re

from .....layout.text.glyphs import Style
from ....document.schema import Span
from ....document.spans import merged
from ....text.latex import tidy_latex
from .chinese import mended_chinese

# A lone letter before a script is a variable, and belongs to the formula. Prices have none of `\^_`.
_MATH = re.compile(
    r"(?:(?<!\w)(?P<base>[A-Za-zµ∂Α-ω])(?=\$[_^]))?\$(?P<latex>(?=[^$]*[\\^_])(?![\d.,]+\s+\w)[^$]+)\$"
)
_PLAIN_SCRIPT = re.compile(r"([_^])\{([^{}\\^_]*)\}")


def model_spans(text: str) -> list[Span]:
    text = mended_chinese(" ".join(text.split()))
    spans = []
    done = 0
    for match in _MATH.finditer(text):
        spans += [Span(text=text[done : match.start()]), _math_span(match["base"] or "", match["latex"])]
        done = match.end()
    return merged([*spans, Span(text=text[done:])])


def _math_span(base: str, latex: str) -> Span:
    if not base and (script := _PLAIN_SCRIPT.fullmatch(latex)):
        return Span(text=script[2], styles=(Style.SUPERSCRIPT if script[1] == "^" else Style.SUBSCRIPT,))
    return Span(text=tidy_latex(base + latex), styles=(Style.MATH,))
