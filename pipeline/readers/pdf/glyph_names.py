"""What the glyph names and the codes of TeX's fonts mean, which their ToUnicode maps seldom say."""

import re

from ....layout.text.glyphs import UNKNOWN


def _table(entries: str) -> dict[str, str]:
    """From entries that each have a character and then its names, with commas between those."""
    return {name: entry[0] for entry in entries.split() for name in entry[1:].split(",")}


# Signs that come in several sizes, by their names without the size.
_GROWING = _table(
    "(parenleft )parenright [bracketleft ]bracketright {braceleft }braceright ⌊floorleft ⌋floorright "
    "⌈ceilingleft ⌉ceilingright ⟨angbracketleft,angleleft ⟩angbracketright,angleright /slash \\backslash "
    "⟦dblbracketleft,llbracket ⟧dblbracketright,rrbracket √radical ∑summation ∏product ∐coproduct "
    "∫integral ∬iinteg,dblintegral,integraldbl ∭iiinteg,tplintegral,integraltrpl ⨌iiiinteg ∮contintegral "
    "∯dblcontinteg ∰tplcontinteg ⋃union ⋂intersection ⨄unionmulti ⨆unionsq ⨅intersectionsq ⋀logicaland "
    "⋁logicalor ⨀circledot ⨁circleplus ⨂circlemultiply \u0302hat \u0303tilde \u030ccheck"
)
_SIZED = re.compile(r"(\w+?)(?:[bB]ig+|text|display|wide|wider|widest|low)\d*")
# Those that are stacked, or set in a row, for a sign of any size.
_PIECES = _table(
    "⎛parenlefttp ⎜parenleftex ⎝parenleftbt ⎞parenrighttp ⎟parenrightex ⎠parenrightbt "
    "⎡bracketlefttp ⎢bracketleftex ⎣bracketleftbt ⎤bracketrighttp ⎥bracketrightex ⎦bracketrightbt "
    "⎧bracelefttp ⎨braceleftmid ⎩braceleftbt ⎪braceex ⎫bracerighttp ⎬bracerightmid ⎭bracerightbt "
    "⟦dblbracketlefttp,dblbracketleftex,dblbracketleftbt "
    "⟧dblbracketrighttp,dblbracketrightex,dblbracketrightbt "
    "|vextendsingle,barex,arrowvertex ‖vextenddouble,bardblex,arrowvertexdbl "
    "⎷radicalbt ⏐radicalvertex,radicaltp "
    "↑arrowtp ↓arrowbt ⇑arrowdbltp ⇓arrowdblbt "
    "╭bracehtipdownleft ╮bracehtipdownright ╰bracehtipupleft ╯bracehtipupright"
)
# The encoding of cmex, for a font that has lost its names.
_EXTENSION_CODES = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    "∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐\u0302\u0302\u0302\u0303\u0303\u0303[]⌊⌋⌈⌉{}√√√√⎷⏐⏐‖↑↓╭╮╰╯⇑⇓"
)


def tall_sign(name: str) -> str | None:
    """The character of a glyph of an extension font."""
    if sized := _SIZED.fullmatch(name):
        return _GROWING.get(sized[1])
    return _PIECES.get(name.rstrip("0123456789"))


def extension_sign(name: str, code: int) -> str:
    """Of a glyph of an extension font whose name is not known. A true name means another encoding."""
    is_named = len(name) > 4 and name.isalpha()
    return _EXTENSION_CODES[code] if code < len(_EXTENSION_CODES) and not is_named else UNKNOWN
