"""Office's equations (OMML) as LaTeX."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from ...text.latex import tidy_latex
from ...text.math_fonts import alphabet_command, text_command
from ...text.symbols import ACCENTS, ALIASES, COMMANDS, ESCAPES, FUNCTIONS
from .markup import Element, local_name, qn

_OFF = ("0", "off", "false")
_SIGNS = {
    **COMMANDS,
    **ESCAPES,
    **{sign: f"{accent}{{}}" for sign, accent in ACCENTS.items()},
    **dict.fromkeys("\u200b\u2061\u2062\u2063\u2064〖〗", ""),  # invisible operators and brackets
    **dict.fromkeys(" \u00a0\u2002\u2004\u2005\u3000", r"\;"),
    **dict.fromkeys("\u2006\u2009\u200a\u202f\u205f", r"\,"),
    **dict.fromkeys("\t\u2001\u2003", r"\quad"),
    **{sign: f"\\{sign}" for sign in "&_$"},
    "^": r"\hat{}",
    "~": r"\sim",
    "′": "'",
    "’": "'",
    "″": "''",
    "‴": "'''",
    "°": r"{}^{\circ}",
}
_WEIGHTS = {"p": r"\mathrm", "b": r"\mathbf", "bi": r"\boldsymbol"}
_WIDE_ACCENTS = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline"}
_SPACING_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "˙": "\u0307", "→": "\u20d7", "⃑": "\u20d7"}
_BRACES = dict.fromkeys("⏟︸", r"\underbrace") | dict.fromkeys("⏞︷", r"\overbrace")
_STRETCHY = {*"()[]|/.", r"\{", r"\}", r"\|", *(COMMANDS[sign] for sign in "⟨⟩⌊⌋⌈⌉")}
_MATRICES = {("(", ")"): "pmatrix", ("[", "]"): "bmatrix", ("|", "|"): "vmatrix", (r"\{", ""): "cases"}
_TALL = re.compile(r"\\(frac|binom|atop|sum|prod|i+nt|oint|big|begin|left(?![a-z])|underset|overset)")
_ROWS = re.compile(r"\\begin\{(?:matrix|aligned|gathered)\}((?:(?!\\begin).)*)\\end\{\w+\}")
_OUTER_SPACE = re.compile(r"^(\\; *)+|(\\; *){1,9}$")
_NAME = re.compile(r"[A-Za-z]{2,}")


def latex_of(equation: Element) -> str:
    """Of an `m:oMath`, or of an `m:oMathPara`, whose equations become its lines."""
    if equation.tag == qn("m:oMathPara"):
        latex = _stacked([_row(line) for line in equation.iterfind(qn("m:oMath"))])
    else:
        latex = _row(equation)
    return tidy_latex(_OUTER_SPACE.sub("", latex))


def _row(parent: Element | None) -> str:
    """What is unknown gives its content, so that no symbol is lost."""
    children = () if parent is None else parent
    return " ".join(_STRUCTURES.get(local_name(child), _row)(child) for child in children).strip(" ")


def _part(parent: Element, name: str) -> str:
    return _row(parent.find(qn(f"m:{name}")))


def _setting(parent: Element, name: str, default: str = "") -> str:
    found = parent.find(qn(f"m:{local_name(parent)}Pr/m:{name}"))
    return default if found is None else found.get(qn("m:val"), "")


def _is_on(parent: Element, name: str) -> bool:
    return _setting(parent, name, "0") not in _OFF


def _run(run: Element) -> str:
    text = "".join(child.text or "" for child in run if local_name(child) == "t")
    if _is_on(run, "nor") or run.tag == qn("w:r"):
        return text_command(text)
    font = alphabet_command(_setting(run, "scr")) or _WEIGHTS.get(_setting(run, "sty"))
    is_in_array = next(run.iterancestors(qn("m:eqArr")), None) is not None
    pieces = []
    for kind, group in groupby(text, key=_kind):
        piece = "".join(group)
        if kind == "prose":
            pieces.append(text_command(piece))
        elif kind == "latin" and piece in FUNCTIONS and font in (None, r"\mathrm"):
            pieces.append(f"\\{piece}")
        elif kind == "latin":
            pieces.append(f"{font}{{{piece}}}" if font else piece)
        else:
            signs = {"&": "&", "#": r"\qquad"} if is_in_array else {}  # align, and set off a number
            pieces += (signs.get(sign) or _weighted(_symbol(sign), sign, font) for sign in piece)
    return " ".join(pieces)


def _weighted(latex: str, sign: str, font: str | None) -> str:
    """A bold Greek letter is a vector, as a Latin one is."""
    is_bold = font in (r"\mathbf", r"\boldsymbol") and sign.isalpha()
    return rf"\boldsymbol{{{latex}}}" if is_bold else latex


def _kind(letter: str) -> str:
    if letter.isascii():
        return "latin" if letter.isalpha() else "sign"
    is_known = letter in _SIGNS or letter in ALIASES or "<font>" in unicodedata.decomposition(letter)
    return (
        "sign" if is_known or letter in ACCENTS or unicodedata.category(letter) in ("Sm", "So") else "prose"
    )


def _symbol(sign: str) -> str:
    sign = ALIASES.get(sign, sign)
    if sign in _SIGNS or "<font>" not in unicodedata.decomposition(sign):
        return _SIGNS.get(sign, sign)
    plain = _symbol(chr(int(unicodedata.decomposition(sign).split()[1], 16)))
    font = alphabet_command(unicodedata.name(sign).replace("DOUBLE-STRUCK ITALIC", ""))
    return f"{font}{{{plain}}}" if font else plain


def _scripts(parent: Element) -> str:
    below = "" if _is_on(parent, "subHide") else _part(parent, "sub")
    above = "" if _is_on(parent, "supHide") else _part(parent, "sup").replace("'", r"\prime ")
    above = above.replace(_SIGNS["°"], r"\circ ")
    return (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _scripted(parent: Element) -> str:
    base = _part(parent, "e")
    is_closed = base.endswith((")", "]", "|")) or not re.search(r"[_^']|^$|\\[;,]$", base)
    return (base if is_closed else f"{{{base}}}") + _scripts(parent)


def _fraction(fraction: Element) -> str:
    above = _part(fraction, "num")
    below = _part(fraction, "den")
    match _setting(fraction, "type"):
        case "noBar":
            return rf"{{{above} \atop {below}}}"
        case "lin":
            return f"{above}/{below}"
        case _:
            return rf"\frac{{{above}}}{{{below}}}"


def _radical(radical: Element) -> str:
    degree = "" if _is_on(radical, "degHide") else _part(radical, "deg")
    index = f"[{{{degree}}}]" if "]" in degree else f"[{degree}]"
    return rf"\sqrt{index if degree else ''}{{{_part(radical, 'e')}}}"


def _large_operator(operator: Element) -> str:
    return f"{_symbol(_setting(operator, 'chr')[:1] or '∫')}{_scripts(operator)} {_part(operator, 'e')}"


def _delimited(parent: Element) -> str:
    opening = _fence(_setting(parent, "begChr", "("))
    closing = _fence(_setting(parent, "endChr", ")"))
    separator = f" {_fence(_setting(parent, 'sepChr', '|'))} "
    content = separator.join(map(_row, parent.iterfind(qn("m:e"))))
    parts = [part for part in parent.iterfind(qn("m:e/*")) if not local_name(part).endswith("Pr")]
    if (opening, closing) == ("(", ")") and [_setting(part, "type") for part in parts] == ["noBar"]:
        return rf"\binom{{{_part(parts[0], 'num')}}}{{{_part(parts[0], 'den')}}}"
    rows = _ROWS.fullmatch(content)
    if rows and (name := _MATRICES.get((opening, closing))):
        return rf"\begin{{{name}}} {rows[1]} \end{{{name}}}"
    if _TALL.search(content) and {opening or ".", closing or "."} <= _STRETCHY:
        return rf"\left{opening or '.'} {content} \right{closing or '.'}"
    return f"{opening} {content} {closing}"


def _fence(sign: str) -> str:
    return _symbol(sign[0]) if sign else ""


def _function(function: Element) -> str:
    name = _part(function, "fName")
    word = name.removeprefix(r"\mathrm{").removesuffix("}")
    operator = rf"\operatorname{{{word}}}" if _NAME.fullmatch(word) else name
    return f"{operator} {_part(function, 'e')}"


def _lower_limit(parent: Element) -> str:
    base = _part(parent, "e")
    limit = _part(parent, "lim")
    if limit in _BRACES:
        return rf"{_BRACES[limit]}{{{base}}}"
    if base[1:] in FUNCTIONS or base.startswith(r"\underbrace"):
        return f"{base}_{{{limit}}}"
    return rf"\underset{{{limit}}}{{{base}}}"


def _upper_limit(parent: Element) -> str:
    base = _part(parent, "e")
    limit = _part(parent, "lim")
    sign = "".join(text.text or "" for text in parent.iterfind(qn("m:lim/m:r/m:t")))
    accent = _BRACES.get(sign) or _accent(sign)  # some programs write these as limits
    if accent and len(parent.findall(qn("m:lim//m:t"))) == 1:
        return f"{accent}{{{base}}}"
    return f"{base}^{{{limit}}}" if base.startswith(r"\overbrace") else rf"\overset{{{limit}}}{{{base}}}"


def _accent(sign: str) -> str | None:
    return ACCENTS.get(_SPACING_ACCENTS.get(sign, sign))


def _accented(parent: Element) -> str:
    base = _part(parent, "e")
    sign = _setting(parent, "chr") or "\u0302"
    if not (accent := _accent(sign)):
        return rf"\underline{{{base}}}" if sign == "\u0332" else rf"\overset{{{_fence(sign)}}}{{{base}}}"
    is_wide = len("".join(map(str, parent.itertext())).strip()) > 1
    return f"{_WIDE_ACCENTS.get(accent, accent) if is_wide else accent}{{{base}}}"


def _barred(parent: Element) -> str:
    side = "over" if _setting(parent, "pos") == "top" else "under"
    return rf"\{side}line{{{_part(parent, 'e')}}}"


def _grouped(parent: Element) -> str:
    """A brace or an arrow that stretches over or under its content."""
    base = _part(parent, "e")
    sign = _setting(parent, "chr", "⏟")
    is_on_top = _setting(parent, "pos") == "top"
    if sign in _BRACES:
        return f"{_BRACES[sign]}{{{base}}}"
    if is_on_top == (_setting(parent, "vertJc", "top") == "top"):  # the sign stands on the baseline
        return rf"\{'under' if is_on_top else 'over'}set{{{base}}}{{{_fence(sign)}}}"
    return rf"\{'over' if is_on_top else 'under'}set{{{_fence(sign)}}}{{{base}}}"


def _matrix(matrix: Element) -> str:
    rows = [" & ".join(map(_row, row.iterfind(qn("m:e")))) for row in matrix.iterfind(qn("m:mr"))]
    return _environment("matrix", rows)


def _stacked(rows: list[str]) -> str:
    if len(rows) <= 1:
        return "".join(rows)
    return _environment("aligned" if any("&" in row for row in rows) else "gathered", rows)


def _environment(name: str, rows: list[str]) -> str:
    """A bracket that opens a row would be read as the line break's argument."""
    lines = r" \\ ".join("{}" + row if row.startswith("[") else row for row in rows)
    return rf"\begin{{{name}}} {lines} \end{{{name}}}"


def _phantom(parent: Element) -> str:
    content = _part(parent, "e")
    return rf"\phantom{{{content}}}" if _setting(parent, "show") in _OFF else content


_STRUCTURES: dict[str, Callable[[Element], str]] = {
    "r": _run,
    "f": _fraction,
    "rad": _radical,
    "sSub": _scripted,
    "sSup": _scripted,
    "sSubSup": _scripted,
    "sPre": lambda parent: f"{{}}{_scripts(parent)} {_part(parent, 'e')}",
    "nary": _large_operator,
    "d": _delimited,
    "func": _function,
    "limLow": _lower_limit,
    "limUpp": _upper_limit,
    "acc": _accented,
    "bar": _barred,
    "groupChr": _grouped,
    "borderBox": lambda parent: rf"\boxed{{{_part(parent, 'e')}}}",
    "phant": _phantom,
    "m": _matrix,
    "eqArr": lambda parent: _stacked([_row(row) for row in parent.iterfind(qn("m:e"))]),
}
