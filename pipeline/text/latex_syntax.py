"""Whether LaTeX parses, within the commands that both KaTeX and MathJax have."""

import re

from .symbols import ACCENTS, COMMANDS, FUNCTIONS

MAX_DEPTH = 50

_DELIMITERS = {
    *"()[]|/.<>",
    *[
        r"\{",
        r"\}",
        r"\|",
        r"\langle",
        r"\rangle",
        r"\lfloor",
        r"\rfloor",
        r"\lceil",
        r"\rceil",
        r"\lbrace",
        r"\rbrace",
        r"\lbrack",
        r"\rbrack",
        r"\vert",
        r"\Vert",
        r"\lvert",
        r"\rvert",
        r"\lVert",
        r"\rVert",
        r"\backslash",
        r"\uparrow",
        r"\downarrow",
        r"\Uparrow",
        r"\Downarrow",
        r"\updownarrow",
    ],
}
_WITHOUT_ARGUMENT = (
    "le ge ne lt gt leqq geqq gets rightarrow longleftarrow longleftrightarrow Longleftarrow longmapsto "
    "Longleftrightarrow iff implies impliedby rightleftharpoons leftrightarrows rightrightarrows "
    "rightsquigarrow leadsto twoheadrightarrow hookleftarrow nearrow searrow nwarrow swarrow rightharpoonup "
    "upharpoonright curvearrowright nrightarrow nRightarrow dots dotsc dotsb vdots ddots colon mid parallel "
    "nparallel ast land lor lnot bot nexists varnothing Re Im wp imath jmath hslash beth eth varkappa "
    "digamma omicron varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi "
    "varOmega ddagger bigoplus bigotimes bigodot bigsqcup biguplus bigvee bigwedge coprod iiint uplus amalg "
    "diamond Diamond square Box blacksquare boxplus boxtimes boxminus bigcirc oslash circledast lozenge "
    "bigstar checkmark triangleleft triangleright bigtriangleup bigtriangledown trianglelefteq unlhd lhd "
    "rhd vartriangle wr bowtie pitchfork smile frown doteq approxeq preccurlyeq succcurlyeq lll ggg lessgtr "
    "gtrless nleq ngeq nless ngtr nsim ncong nsubseteq supsetneq subseteqq sqsubset sqsupset sqsubseteq "
    "sqsupseteq Subset dashv vDash Vdash smallsetminus complement intercal therefore because measuredangle "
    "sharp flat natural clubsuit spadesuit heartsuit diamondsuit S coth hom bmod quad qquad enspace "
    "thinspace displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag rm bf it "
    "sf tt cal over atop choose hline tiny scriptsize small normalsize large Large not"
)
_WITH_ONE_ARGUMENT = (
    "sqrt mathrm mathbf mathit mathsf mathtt mathcal mathscr mathbb mathfrak mathnormal boldsymbol pmb "
    "operatorname mathop mathrel mathbin mathord mathopen mathclose mathpunct acute grave breve mathring "
    "dddot widehat widetilde overline underline overrightarrow overleftarrow overleftrightarrow overbrace "
    "underbrace xrightarrow xleftarrow boxed phantom hphantom vphantom smash substack pmod pod mod hspace "
    "tag cancel color"
)
_WITH_TWO_ARGUMENTS = "frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel"
_ARITIES = {
    **dict.fromkeys([*COMMANDS.values(), *_DELIMITERS, *(f"\\{name}" for name in FUNCTIONS)], 0),
    **dict.fromkeys(ACCENTS.values(), 1),
    **{
        f"\\{name}": arity
        for arity, names in enumerate([_WITHOUT_ARGUMENT, _WITH_ONE_ARGUMENT, _WITH_TWO_ARGUMENTS])
        for name in names.split()
    },
    **dict.fromkeys((f"\\{sign}" for sign in " ,;:!>$%#&_\\"), 0),
}
_ENVIRONMENT = re.compile(
    r"\\begin\{([pbBvV]?matrix|smallmatrix|[dr]?cases|aligned|gathered|split|array|subarray)\}"
)
_SIZE = re.compile(r"\\(middle|[bB]igg?[lrm]?)")
_TEXT = re.compile(r"\\text(rm|it|bf|sf|tt|normal)?")
_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S", re.DOTALL)
_END = ""


class _Malformed(Exception):
    pass


def is_well_formed(latex: str) -> bool:
    tokens = [_END, *reversed(_TOKEN.findall(latex))]
    try:
        _group(tokens, _END, 0)
    except _Malformed:
        return False
    return True


def _require(condition: object) -> None:
    if not condition:
        raise _Malformed


def _group(tokens: list[str], closing: str, depth: int) -> None:
    """Takes tokens off the list's end, up to and with `closing`."""
    _require(depth < MAX_DEPTH)
    scripts = ""  # those that the last atom has
    while (token := tokens.pop()) != closing:
        if token in ("_", "^"):
            _require(token not in scripts)
            scripts += token
            _argument(tokens, depth)
        elif token == "'":
            _require("^" not in scripts)
        else:
            scripts = ""
            if token != "&" or not closing.startswith(r"\end"):
                _atom(token, tokens, depth)


def _argument(tokens: list[str], depth: int) -> None:
    _atom(tokens.pop(), tokens, depth + 1)


def _atom(token: str, tokens: list[str], depth: int) -> None:
    _require(depth < MAX_DEPTH and token not in (_END, *"}_^&$#%"))
    if token == "{":
        _group(tokens, "}", depth + 1)
    elif token == r"\left":
        _require(tokens.pop() in _DELIMITERS)
        _group(tokens, r"\right", depth + 1)
        _require(tokens.pop() in _DELIMITERS)
    elif not token.startswith("\\"):
        return
    elif _SIZE.fullmatch(token):
        _require(tokens.pop() in _DELIMITERS)
    elif environment := _ENVIRONMENT.fullmatch(token):
        _require(not environment[1].endswith("array") or tokens[-1] == "{")
        _group(tokens, rf"\end{{{environment[1]}}}", depth + 1)
    elif _TEXT.fullmatch(token):
        _text(tokens)
    else:
        _require(token in _ARITIES)
        for _ in range(_ARITIES[token]):
            _argument(tokens, depth)


def _text(tokens: list[str]) -> None:
    _require(tokens.pop() == "{")
    depth = 1
    while depth:
        token = tokens.pop()
        is_command = token[:1] == "\\" and token[1:].isalpha()
        _require(token not in (_END, *"_^&$#%") and (not is_command or _TEXT.fullmatch(token)))
        depth += (token == "{") - (token == "}")
