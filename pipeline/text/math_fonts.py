"""LaTeX's commands for the alphabets of mathematics, and for prose inside a formula."""

_ALPHABETS = {
    "double-struck": r"\mathbb",
    "script": r"\mathcal",
    "fraktur": r"\mathfrak",
    "black-letter": r"\mathfrak",
    "sans-serif": r"\mathsf",
    "monospace": r"\mathtt",
    "bold-italic": r"\boldsymbol",
    "bold": r"\mathbf",
    "normal": r"\mathrm",
}
_IN_TEXT = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {sign: f"\\{sign}" for sign in "{}&_$%#"}
)


def alphabet_command(description: str) -> str | None:
    """For a letter's name in Unicode, MathML's `mathvariant` or Office's `m:scr`, which share their words."""
    words = description.lower().replace(" ", "-")
    return next((command for word, command in _ALPHABETS.items() if word in words), None)


def text_command(text: str) -> str:
    return rf"\text{{{text.translate(_IN_TEXT)}}}" if text else ""
