"""Making a model's LaTeX compact and well formed."""

import re

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\(?:text|mbox)[a-z]*\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S", re.DOTALL
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_SPACED = {"=", "&", r"\\", "<", ">", "+"}
# These would end the formula, or comment out the rest of it.
_ESCAPED = {"$": r"\$", "%": r"\%", "#": r"\#", "\\": ""}


def tidy_latex(latex: str) -> str:
    tokens = [_ESCAPED.get(token, re.sub(r"\s+", " ", token)) for token in _TOKEN.findall(latex)]
    tokens = _balance_braces(tokens)
    if tokens.count(r"\left") != tokens.count(r"\right"):
        tokens = [token for token in tokens if token not in (r"\left", r"\right")]
    if _has_bare_rows(tokens):
        tokens = [r"\begin{aligned}", *tokens, r"\end{aligned}"]
    text = ""
    for before, token in zip(["", *tokens], tokens, strict=False):
        is_spaced = {before, token} & _SPACED or (_COMMAND.fullmatch(before) and token[:1].isalnum())
        text += " " + token if is_spaced else token
    return text.removesuffix("\\ ").strip()


def _balance_braces(tokens: list[str]) -> list[str]:
    depth, kept = 0, []
    for token in tokens:
        if token != "}" or depth:
            depth += (token == "{") - (token == "}")
            kept.append(token)
    return kept + ["}"] * depth


def _has_bare_rows(tokens: list[str]) -> bool:
    """Whether `&` or a line break stands outside every group and environment."""
    depth = 0
    for token in tokens:
        depth += (token == "{" or token.startswith(r"\begin")) - (token == "}" or token.startswith(r"\end"))
        if not depth and token in ("&", r"\\"):
            return True
    return False
