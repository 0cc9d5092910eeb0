"""Presentation MathML as LaTeX."""

import re
from collections.abc import Callable
from itertools import takewhile

from turbohtml import Element

from ...text.symbols import ACCENTS, FUNCTIONS
from .mathml_tokens import joined, token_latex
from .tree import MAX_NESTING, attribute, child_elements, local_name, too_deep

_TOKENS = ("mi", "mn", "mo", "mtext", "ms", "ci", "cn", "csymbol")
_UNSHOWN = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")
_OVER = ACCENTS | {
    **dict.fromkeys("^ˆ", r"\hat"),
    **dict.fromkeys("~˜∼", r"\tilde"),
    **dict.fromkeys("¯‾―ˉ_−-\u0305", r"\overline"),
    **dict.fromkeys("˙.", r"\dot"),
    **dict.fromkeys("⏞︷", r"\overbrace"),
    **{"¨": r"\ddot", "ˇ": r"\check", "˘": r"\breve", "´": r"\acute", "`": r"\grave", "→": r"\vec"},
}
_UNDER = dict.fromkeys("_¯‾―−-\u0332", r"\underline") | dict.fromkeys("⏟︸", r"\underbrace")
_WIDE = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\vec": r"\overrightarrow"}
_TAKES_LIMITS = re.compile(
    rf"\\(sum|(co)?prod|o?i+nt|big[a-z]+|{'|'.join(FUNCTIONS)})|\\(over|under)brace\{{.*\}}"
)
_ATOM = re.compile(r"[^\\]|\d+|\\[a-zA-Z]+(\{[^{}]*\})?|\\.")
_OPENING = {"(", "[", r"\{", "|", r"\|", r"\langle", r"\lfloor", r"\lceil"}
_CLOSING = {")", "]", r"\}", "|", r"\|", r"\rangle", r"\rfloor", r"\rceil"}
_TALL = re.compile(r"\\(frac|genfrac|begin|sum|int|prod)")
_NO_LINE = re.compile(r"0+(\.0*)?[a-z]*")
_ENCLOSURES = {"box": r"\boxed", "strike": r"\cancel", "top": r"\overline", "bottom": r"\underline"}
_ENCLOSURES |= {"radical": r"\sqrt"}


def mathml_latex(math: Element) -> str:
    """Raises `ReadError` if it is nested too deeply."""
    return _latex(math, 0, "").strip().removesuffix("\\").strip()


def _latex(element: Element, depth: int, variant: str) -> str:
    if depth > MAX_NESTING:
        raise too_deep("the parts of a formula")
    tag = local_name(element)
    variant = attribute(element, "mathvariant") or variant
    children = list(child_elements(element))
    if tag in _UNSHOWN:
        return ""
    if tag == "mspace":
        return "" if attribute(element, "width").startswith(("-", "neg")) else r"\;"
    if tag in _TOKENS or not children:
        return token_latex(tag, element.text, variant)
    parts = [_latex(child, depth + 1, variant) for child in children]
    arity, layout = _LAYOUTS.get(tag, (0, _row))
    return layout(element, parts) if len(parts) >= arity else joined(parts)


def _row(element: Element, parts: list[str]) -> str:
    """Brackets around something tall grow with it."""
    parts = [part for part in parts if part]
    if len(parts) < 2 or parts[0] not in _OPENING:
        return joined(parts)
    inner = parts[1:-1]
    is_one_pair = parts[-1] in _CLOSING and _CLOSING.isdisjoint(inner)
    if is_one_pair and any(map(_TALL.search, inner)):
        return joined([r"\left", parts[0], *inner, r"\right", parts[-1]])
    if len(parts) == 2 and parts[1].startswith(r"\begin"):
        return joined([r"\left", *parts, r"\right."])
    return joined(parts)


def _fenced(element: Element, parts: list[str]) -> str:
    given = element.attr("separators")
    separators = "," if given is None else "".join(given.split())
    inner = parts[:1]
    for index, part in enumerate(parts[1:]):
        inner += [token_latex("mo", separators[index : index + 1] or separators[-1:], ""), part]
    opening = token_latex("mo", element.attr("open", "(") or "", "")
    closing = token_latex("mo", element.attr("close", ")") or "", "")
    return _row(element, [opening, *inner, closing])


def _fraction(element: Element, parts: list[str]) -> str:
    has_no_line = _NO_LINE.fullmatch(attribute(element, "linethickness"))
    return f"{{{parts[0]} \\atop {parts[1]}}}" if has_no_line else rf"\frac{{{parts[0]}}}{{{parts[1]}}}"


def _scripted(base: str, below: str = "", above: str = "") -> str:
    is_whole = _ATOM.fullmatch(base) or _TAKES_LIMITS.fullmatch(base)
    scripts = (f"{sign}{{{script}}}" for sign, script in (("_", below), ("^", above)) if script)
    return (base if is_whole else f"{{{base}}}") + "".join(scripts)


def _stacked(element: Element, parts: list[str]) -> str:
    base = parts[0]
    marks = [child.text.strip() for child in child_elements(element)]
    tag = local_name(element)
    below = "" if tag == "mover" else parts[1]
    above = "" if tag == "munder" else parts[-1]
    if below and (accent := _UNDER.get(marks[1])):
        base = f"{accent}{{{base}}}"
        below = ""
    if above and (accent := _OVER.get(marks[-1])):
        base = f"{accent if _ATOM.fullmatch(base) else _WIDE.get(accent, accent)}{{{base}}}"
        above = ""
    if _TAKES_LIMITS.fullmatch(base):
        return _scripted(base, below, above)
    base = rf"\underset{{{below}}}{{{base}}}" if below else base
    return rf"\overset{{{above}}}{{{base}}}" if above else base


def _multiscripts(element: Element, parts: list[str]) -> str:
    split = len(list(takewhile(lambda child: local_name(child) != "mprescripts", child_elements(element))))
    after = parts[1:split]
    before = parts[split + 1 :]
    prescripts = _scripted("", joined(before[::2]), joined(before[1::2])) if before else ""
    return prescripts + _scripted(parts[0], joined(after[::2]), joined(after[1::2]))


def _table(element: Element, parts: list[str]) -> str:
    is_aligned = attribute(element, "columnalign").startswith("right left")
    name = "aligned" if is_aligned else "matrix"
    rows = r" \\ ".join(f"{{}}{row}" if row.startswith("[") else row for row in parts)
    return rf"\begin{{{name}}} {rows} \end{{{name}}}"


def _enclosed(element: Element, parts: list[str]) -> str:
    notation = attribute(element, "notation")
    command = next((command for word, command in _ENCLOSURES.items() if word in notation), "")
    return f"{command}{{{joined(parts)}}}"


# With the fewest children that each needs.
_LAYOUTS: dict[str, tuple[int, Callable[[Element, list[str]], str]]] = {
    "mfrac": (2, _fraction),
    "msqrt": (1, lambda _, parts: rf"\sqrt{{{joined(parts)}}}"),
    "mroot": (2, lambda _, parts: rf"\sqrt[{parts[1]}]{{{parts[0]}}}"),
    "msub": (2, lambda _, parts: _scripted(parts[0], below=parts[1])),
    "msup": (2, lambda _, parts: _scripted(parts[0], above=parts[1])),
    "msubsup": (3, lambda _, parts: _scripted(*parts[:3])),
    "munder": (2, _stacked),
    "mover": (2, _stacked),
    "munderover": (3, _stacked),
    "mmultiscripts": (1, _multiscripts),
    "mfenced": (1, _fenced),
    "menclose": (1, _enclosed),
    "maction": (1, lambda _, parts: parts[0]),
    "mtable": (1, _table),
    "mtr": (1, lambda _, parts: " & ".join(parts)),
    "mlabeledtr": (1, lambda _, parts: " & ".join([*parts[1:], parts[0]])),
}
