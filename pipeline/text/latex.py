"""Making LaTeX compact and well formed."""

import re

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\(?:text|mbox)[a-z]*\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S", re.DOTALL
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_SPACED = {"=", "&", r"\\", "<", ">", "+"}
# These would end the formula, or comment out the rest of it.
_ESCAPED = {"$": r"\$", "%": r"\%", "#": r"\#", "\\": ""}
# These need packages that Markdown renderers lack.
_SPELLED_OUT = {r"\coloneqq": ":=", r"\eqqcolon": "=:"}
_BRACED_DELIMITER = re.compile(r"(\\[bB]igg?[lrm]?)\s*\{\s*(\\[a-zA-Z]+|\\?[^\s{}]|\\[{}])\s*\}")


def tidy_latex(latex: str) -> str:
    latex = _BRACED_DELIMITER.sub(r"\1 \2 ", latex)
    rewritten = _ESCAPED | _SPELLED_OUT
    tokens = [rewritten.get(token, re.sub(r"\s+", " ", token)) for token in _TOKEN.findall(latex)]
    tokens = _without_double_scripts(_balance_braces(tokens))
    if tokens.count(r"\left") != tokens.count(r"\right"):
        tokens = [token for token in tokens if token not in (r"\left", r"\right")]
    if _has_bare_rows(tokens):
        tokens = [r"\begin{aligned}", *tokens, r"\end{aligned}"]
    text = ""
    for before, token in zip(["", *tokens], tokens, strict=False):
        is_spaced = {before, token} & _SPACED or (_COMMAND.fullmatch(before) and token[:1].isalnum())
        is_spaced = is_spaced and before != "{" and token != "}"
        text += " " + token if is_spaced else token
    return text.removesuffix("\\ ").strip()


def _balance_braces(tokens: list[str]) -> list[str]:
    depth = 0
    kept = []
    for token in tokens:
        if token == "{":
            depth += 1
        elif token == "}":
            if not depth:
                continue
            depth -= 1
        kept.append(token)
    return kept + ["}"] * depth


def _without_double_scripts(tokens: list[str]) -> list[str]:
    """`x_{1}_{2}` is an error. An empty group before the second script keeps both."""
    kept: list[str] = []
    openers: list[str] = []  # what stands before each open brace
    closed = ""  # the same for the brace that has just closed
    for token in tokens:
        if token in ("_", "^") and token == closed:
            kept += "{}"
        if token == "{":
            openers.append(kept[-1] if kept else "")
        closed = openers.pop() if token == "}" else ""
        kept.append(token)
    return kept


def _has_bare_rows(tokens: list[str]) -> bool:
    """Whether `&` or a line break stands outside every group and environment."""
    depth = 0
    for token in tokens:
        if token == "{" or token.startswith(r"\begin"):
            depth += 1
        elif token == "}" or token.startswith(r"\end"):
            depth -= 1
        if not depth and token in ("&", r"\\"):
            return True
    return False
