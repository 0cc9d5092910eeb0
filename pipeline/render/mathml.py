"""LaTeX as MathML, which a browser shows with no script."""

import html

import nh3
from latex2mathml.converter import convert

MATHML_TAGS = {"math", "mi", "mn", "mo", "mtext", "mspace"}
MATHML_TAGS |= {"mrow", "mstyle", "mpadded", "mphantom", "menclose"}
MATHML_TAGS |= {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"}
MATHML_TAGS |= {"mtable", "mtr", "mtd"}
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"}
MATHML_ATTRIBUTES |= {"columnalign", "linethickness", "minsize", "maxsize", "movablelimits"}


def typeset(latex: str, display: str = "inline") -> str:
    """LaTeX as MathML. It is sanitised, since the converter copies `\\text` and `\\href` unescaped."""
    try:
        mathml = convert(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # it has a kind of error for each way that LaTeX can be wrong
        return f"<code>{html.escape(latex)}</code>"
    return nh3.clean(mathml, tags=MATHML_TAGS, attributes={"*": MATHML_ATTRIBUTES})
