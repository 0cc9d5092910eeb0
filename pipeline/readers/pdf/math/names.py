"""What the glyph names and the codes of TeX's fonts mean, which their ToUnicode maps seldom say."""

import re

from pymupdf import mupdf

from .....layout.text.glyphs import Alphabet
from ....text.symbols import is_meaningless


def _table(entries: str) -> dict[str, str]:
    """From entries that each have a character and then its names, with commas between those."""
    return {name: entry[0] for entry in entries.split() for name in entry[1:].split(",")}


# Signs that come in several sizes, by their names without the size.
_GROWING = _table(
    "(parenleft )parenright [bracketleft ]bracketright {braceleft }braceright ⌊floorleft ⌋floorright "
    "⌈ceilingleft ⌉ceilingright ⟨angbracketleft,angleleft ⟩angbracketright,angleright /slash \\backslash "
    "⟦dblbracketleft,bracketdoubleleft,llbracket ⟧dblbracketright,bracketdoubleright,rrbracket √radical "
    "∑summation ∏product ∐coproduct ∫integral ∬iinteg,integraldouble ∭iiinteg,integraltriple ⨌iiiinteg "
    "∮contintegral ∯dblcontinteg,cintegraldouble ∰tplcontinteg,cintegraltriple ⋃union ⋂intersection "
    "⨄unionmulti ⨆unionsq ⨅intersectionsq ⋀logicaland ⋁logicalor ⨀circledot ⨁circleplus ⨂circlemultiply "
    "\u0302hat \u0303tilde \u030ccheck"
)
_SIZE = re.compile(r"[bB]+ig+|text|display|(?:more)*(?:widest|wider|wide|ultime)|low$|(?i:^large|^huge)|\d$")
# Those that are stacked, or set in a row, for a sign of any size.
_PIECES = _table(
    "⎛parenlefttp ⎜parenleftex ⎝parenleftbt ⎞parenrighttp ⎟parenrightex ⎠parenrightbt "
    "⎡bracketlefttp,ceilinglefttop ⎢bracketleftex,ceilingfloorleftex ⎣bracketleftbt,floorleftbottom "
    "⎤bracketrighttp,ceilingrighttop ⎥bracketrightex,ceilingfloorrightex ⎦bracketrightbt,floorrightbottom "
    "⎧bracelefttp ⎨braceleftmid ⎩braceleftbt ⎪braceex ⎫bracerighttp ⎬bracerightmid ⎭bracerightbt "
    "⟦dblbracketlefttp,dblbracketleftex,dblbracketleftbt "
    "⟧dblbracketrighttp,dblbracketrightex,dblbracketrightbt "
    "⟦Hugellbrackettop,Hugellbracketex,Hugellbracketbot ⟧Hugerrbrackettop,Hugerrbracketex,Hugerrbracketbot "
    "|vextendsingle,barex,arrowvertex,arrowvert "
    "‖vextenddouble,bardblex,arrowvertexdbl,arrowdblvertex,Arrowvert ⎷radicalbt,rootbot "
    "⏐radicalvertex,radicaltp,roottop,rootmod ↑arrowtp ↓arrowbt ⇑arrowdbltp ⇓arrowdblbt ⌠integraltp "
    "⎮integralex ⌡integralbt ╭bracehtipdownleft ╮bracehtipdownright ╰bracehtipupleft ╯bracehtipupright "
    "⏞ucurlyleft,ucurlymid,ucurlyright ⏟dcurlyleft,dcurlymid,dcurlyright "
    "⎯bracehext,udcurlymod,uni23B4.x,uni20D6.x,uni23DE.x,uni23DE.ex"
)
# Names that glyph lists lack or take for another sign. Where fonts disagree, the code follows the name.
_SIGNS = _table(
    "ϕphi φphi1 ϵepsilon1,epsilon@15 εepsilon1@34 ϰkappa@123,kappa1,kappa1it ϝdigamma,Digamma ℷgimel ℏhslash "
    "ȷdotlessj gg1 yy1 vv1 ww1 0zerooldstyle 1oneoldstyle 2twooldstyle 3threeoldstyle 4fouroldstyle "
    "5fiveoldstyle 6sixoldstyle 7sevenoldstyle 8eightoldstyle 9nineoldstyle \u20d7vec \u20d6lvec \u20e1lrvec "
    "\u0307dotacc \u0308ddotacc \u20dbdddotacc ↦mapsto,mapstochar ↪arrowhookleft,hookrightchar,uni21A9@155 "
    "↩arrowhookright,hookleftchar,uni21AA@156 −leftrightline,leftfootline,axisshort =Leftrightline "
    "∅emptysetstress ◯circlecopyrt ⋅squaresmallsolid ♢diamond@125 ♡heart ◊diamond@6,Diamond "
    "⧫diamondsolid,lozengesolid ⋆star@63,uni2605@162 ★star@70,bigstar ⊝circleminus@127,circledash "
    "⊲triangleleft@67,vartriangleleft ⊳triangleright@66,vartriangleright ⇇dblarrowleft,leftleftarrows "
    "⇉dblarrowright,rightrightarrows ↻clockwise ↺anticlockwise ⇝leadsto ⋘muchless@110 ⋙muchgreater@111 "
    "≗circleequal ⪸followsorequal@118 ⪷precedesorequal@119 ≾precedesorsimilar ≿followsorsimilar ⩽leqslant "
    "⩾geqslant ≅simequal ≐doteq ≔colonequal ≕equalcolon ⊨vDash ⊭notvDash ∖smallsetminus ∣barshort,shortbar "
    "∥parallelshort,shortparallel,parallelslanted ∼thicksimilar ≈thickapproxequal ∈smallelement ∋smallowner "
    "⊤transpose †hermitconj ⫫Perpendicular ≠nequal ≢nequivalence ≁nsimilar ≄nsimilarequal ≉napproxequal "
    "≇notsimequal ≭nequivasymptotic ∉nelement,notsmallelement ∌nowner,notowner ⊄npropersubset "
    "⊅npropersuperset ∄nexists,notexists ≰notlessorslnteql,notleqslant,notlessdblequal "
    "≱notgreaterorslnteql,notgeqslant,notgreaterdblequal ⋠notprecedesoreql ⋡notfollowsoreql "
    "⋦lessornotsimilar ⋧greaterornotsimilar ∤notshortbar ∦notshortparallel,nparallel "
    "⊊subsetornoteql,varsubsetneq ⊋supersetornoteql ⫋subsetneqq ⟦llbracket,bracketdoubleleft "
    "⟧rrbracket,bracketdoubleright ←shortleftarrow →shortrightarrow ⊗varotimes ⊕varoplus ⊙varodot ⊖varominus "
    "⊡boxdot □boxempty ⫽sslash ⦀interleave,bartriple"
)
_WORD = re.compile(r"(?!f+[il]?$)[A-Za-z]{2,}1?")  # and no ligature
_LETTERS = {
    Alphabet.CALLIGRAPHIC: re.compile(r"([A-Z])cal"),
    Alphabet.BLACKBOARD: re.compile(r"([A-Zk])bbb|bb([A-Zk])"),
}
# The encoding of cmex, for a font that names its glyphs by their codes.
_EXTENSION_CODES = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    "∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐\u0302\u0302\u0302\u0303\u0303\u0303[]⌊⌋⌈⌉{}√√√√⎷⏐⏐‖↑↓╭╮╰╯⇑⇓"
)


def grown_sign(name: str) -> str | None:
    """The character of a glyph whose name tells that it is a large size of a sign, or a piece of one."""
    stem = name.partition(".")[0]
    if piece := _PIECES.get(name) or _PIECES.get(stem.rstrip("A0123456789")):
        return piece
    unsized, sizes = _SIZE.subn("", stem)
    return _GROWING.get(unsized) if sizes else None


def extension_sign(name: str, code: int) -> str | None:
    """Of a glyph of an extension font. A name such as `a80` shows that the font kept TeX's codes."""
    is_kept = re.fullmatch(rf"[a-zA-Z]+0*{code}", name)
    return _EXTENSION_CODES[code] if is_kept and code < len(_EXTENSION_CODES) else None


def plain_sign(name: str, code: int) -> str | None:
    """A name is surer than the ToUnicode map, which Ghostscript gets wrong for many of TeX's signs."""
    if sign := _SIGNS.get(f"{name}@{code}") or _SIGNS.get(name):
        return sign
    listed = chr(mupdf.fz_unicode_from_glyph_name_strict(name)) if _WORD.fullmatch(name) else ""
    return listed if listed and not is_meaningless(listed) else None


def special_letter(name: str) -> tuple[str, Alphabet] | None:
    for alphabet, pattern in _LETTERS.items():
        if found := pattern.fullmatch(name):
            return found[1] or found[2], alphabet
    return None
