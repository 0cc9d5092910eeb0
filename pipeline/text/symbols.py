"""Mathematical symbols, as Unicode and as LaTeX commands."""

import re
import unicodedata

_GREEK = (
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu "
    "νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ϰvarkappa ϝdigamma"
)
_LETTERLIKE = (
    "ℓell ℏhbar ℵaleph ℶbeth ℷgimel ℸdaleth ℘wp ℜRe ℑIm ıimath ȷjmath ℧mho ∂partial ∇nabla ∞infty ∅emptyset "
    "∀forall ∃exists ∄nexists ¬neg ∁complement ∠angle ∡measuredangle ∢sphericalangle △triangle ▽triangledown "
    "□square ■blacksquare ◊lozenge ⧫blacklozenge ▲blacktriangle ▼blacktriangledown ★bigstar ⊤top ♭flat "
    "♮natural ♯sharp ♣clubsuit ♢diamondsuit ♡heartsuit ♠spadesuit √surd ′prime ‵backprime …ldots ⋯cdots "
    "⋮vdots ⋱ddots"
)
_OPERATIONS = (
    "±pm ∓mp ×times ÷div ⋅cdot ∘circ ∙bullet ⋆star ⋄diamond ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ◯bigcirc "
    "⊚circledcirc ⊛circledast ⊝circleddash ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ∩cap ∪cup ⊎uplus ⊓sqcap "
    "⊔sqcup ⋒Cap ⋓Cup ∧wedge ∨vee ⊼barwedge ⊻veebar ⋏curlywedge ⋎curlyvee ∖setminus ≀wr ⨿amalg ∔dotplus "
    "⋉ltimes ⋊rtimes ⋋leftthreetimes ⋌rightthreetimes ⋇divideontimes ⊺intercal †dagger ‡ddagger "
    "◁triangleleft ▷triangleright ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ∰oiiint ⋃bigcup ⋂bigcap "
    "⨄biguplus ⨆bigsqcup ⋀bigwedge ⋁bigvee ⨀bigodot ⨁bigoplus ⨂bigotimes"
)
_RELATIONS = (
    "≤leq ≥geq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ⪕eqslantless ⪖eqslantgtr ≪ll ≫gg ⋘lll ⋙ggg ≲lesssim ≳gtrsim "
    "⪅lessapprox ⪆gtrapprox ≶lessgtr ≷gtrless ⋚lesseqgtr ⋛gtreqless ⪋lesseqqgtr ⪌gtreqqless ⋖lessdot ⋗gtrdot "
    "≺prec ≻succ ⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ⋞curlyeqprec ⋟curlyeqsucc ≾precsim ≿succsim "
    "⪷precapprox ⪸succapprox ≡equiv ≈approx ≊approxeq ∼sim ∽backsim ≃simeq ⋍backsimeq ≂eqsim ≅cong ≍asymp "
    "≐doteq ≑doteqdot ≒fallingdotseq ≓risingdotseq ≖eqcirc ≗circeq ≜triangleq ≏bumpeq ≎Bumpeq ∝propto ∈in "
    "∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⫅subseteqq ⫆supseteqq ⋐Subset ⋑Supset ⊏sqsubset ⊐sqsupset "
    "⊑sqsubseteq ⊒sqsupseteq ⊲lhd ⊳rhd ⊴unlhd ⊵unrhd ◀blacktriangleleft ▶blacktriangleright ⊥perp ⊢vdash "
    "⊣dashv ⊨models ⊩Vdash ⊪Vvdash ⋈bowtie ⌣smile ⌢frown ≬between ⋔pitchfork ∴therefore ∵because "
    "≠neq ∉notin ≮nless ≯ngtr ≰nleq ≱ngeq ⪇lneq ⪈gneq ≨lneqq ≩gneqq ⋦lnsim ⋧gnsim ⪉lnapprox ⪊gnapprox "
    "⊀nprec ⊁nsucc ⋠npreceq ⋡nsucceq ⋨precnsim ⋩succnsim ⪵precneqq ⪶succneqq ⪹precnapprox ⪺succnapprox "
    "≁nsim ≇ncong ⊈nsubseteq ⊉nsupseteq ⊊subsetneq ⊋supsetneq ⫋subsetneqq ⫌supsetneqq ∤nmid ∦nparallel "
    "⊬nvdash ⊭nvDash ⊮nVdash ⊯nVDash ⋪ntriangleleft ⋫ntriangleright ⋬ntrianglelefteq ⋭ntrianglerighteq"
)
_ARROWS = (
    "→to ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ↕updownarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow "
    "⇑Uparrow ⇓Downarrow ⇕Updownarrow ⟶longrightarrow ⟵longleftarrow ⟷longleftrightarrow ⟹Longrightarrow "
    "⟸Longleftarrow ⟺Longleftrightarrow ↦mapsto ⟼longmapsto ↪hookrightarrow ↩hookleftarrow ↗nearrow ↘searrow "
    "↙swarrow ↖nwarrow ⇀rightharpoonup ⇁rightharpoondown ↼leftharpoonup ↽leftharpoondown ↾upharpoonright "
    "↿upharpoonleft ⇂downharpoonright ⇃downharpoonleft ⇌rightleftharpoons ⇋leftrightharpoons "
    "⇉rightrightarrows ⇇leftleftarrows ⇄rightleftarrows ⇆leftrightarrows ⇈upuparrows ⇊downdownarrows "
    "↠twoheadrightarrow ↞twoheadleftarrow ↣rightarrowtail ↢leftarrowtail ↬looparrowright ↫looparrowleft "
    "↷curvearrowright ↶curvearrowleft ↻circlearrowright ↺circlearrowleft ↱Rsh ↰Lsh ⇛Rrightarrow ⇚Lleftarrow "
    "⇝rightsquigarrow ↭leftrightsquigarrow ⇢dashrightarrow ⇠dashleftarrow ⊸multimap ↛nrightarrow ↚nleftarrow "
    "↮nleftrightarrow ⇏nRightarrow ⇍nLeftarrow ⇎nLeftrightarrow"
)
_DELIMITERS = (
    "⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟦llbracket ⟧rrbracket ⌜ulcorner ⌝urcorner ⌞llcorner "
    "⌟lrcorner"
)
_ENTRIES = " ".join([_GREEK, _LETTERLIKE, _OPERATIONS, _RELATIONS, _ARROWS, _DELIMITERS])
COMMANDS = {entry[0]: "\\" + entry[1:] for entry in _ENTRIES.split()}
# Other codes that fonts give to the same symbols, and what LaTeX writes otherwise.
_ALIASES = (
    "−- ‐- –- ∗* ∣| ∕/ ⁄/ ∶: ·⋅ ◦∘ ○∘ •∙ \u2206Δ \u2126Ω \u00b5μ ϒΥ ħℏ 𝓁ℓ 𝜕∂ 𝛻∇ 𝚤ı 𝚥ȷ \u2329⟨ \u232a⟩ "
    "\u3008⟨ \u3009⟩ ⧵∖ ⟂⊥ ⊧⊨ ◻□ ⌀∅ ∊∈ ∍∋ ◃◁ ▹▷ ♦♢ ♥♡ ⨯× ≆≇ ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX οo"
)
ALIASES = {entry[0]: entry[1] for entry in _ALIASES.split()}
ESCAPES = {
    "{": r"\{",
    "}": r"\}",
    "∥": r"\|",
    "‖": r"\|",
    "\\": r"\setminus",
    "%": r"\%",
    "#": r"\#",
    "≔": ":=",
    "≕": "=:",
    "⨌": r"\int\!\!\iiint",
    "⦀": r"|\!|\!|",
    "⫽": r"/\!/",
    "⨅": r"\mathop{\sqcap}",
    "⫫": r"\perp\!\!\!\perp",
    "≝": r"\overset{\mathrm{def}}{=}",
    "≟": r"\overset{?}{=}",
    "≙": r"\hat{=}",
}
ACCENTS = {
    "\u0300": r"\grave",
    "\u0301": r"\acute",
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
    "\u0306": r"\breve",
    "\u0307": r"\dot",
    "\u0308": r"\ddot",
    "\u030a": r"\mathring",
    "\u030c": r"\check",
    "\u0338": r"\not",
    "\u20d6": r"\overleftarrow",
    "\u20d7": r"\vec",
    "\u20db": r"\dddot",
    "\u20e1": r"\overleftrightarrow",
}
FUNCTIONS = frozenset(
    re.findall(
        r"\w+",
        "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln lg exp lim liminf limsup "
        "max min sup inf arg det dim ker hom deg gcd Pr",
    )
)
STYLED = re.compile("[\U0001d400-\U0001d7ff\u2102-\u2134]")  # Unicode's mathematical alphabets

_SYMBOLS = {command: symbol for symbol, command in COMMANDS.items()}
_MARKUP = re.compile(r"\\(?:begin\{array\}\s*\{[^{}]*\}|(?:begin|end)\{[^{}]*\}|[a-zA-Z]+|.)")


def printed(latex: str) -> str:
    """The letters and digits that a formula shows."""

    def shown(markup: re.Match[str]) -> str:
        return _SYMBOLS.get(markup[0]) or (markup[0][1:] if markup[0][1:] in FUNCTIONS else "")

    return letters_and_digits(_MARKUP.sub(shown, latex))


def letters_and_digits(text: str) -> str:
    """Without accents and without mathematical styles, so that two readings can be compared."""
    plain = unicodedata.normalize("NFKD", text.replace("\u2206", "Δ"))
    others = [letter for letter in set(plain) if not letter.isalnum() or unicodedata.category(letter) == "Lm"]
    return plain.translate(dict.fromkeys(map(ord, others)))


def has_meaningless(text: str) -> bool:
    return "\ufffd" in text or (not text.isprintable() and any(map(is_meaningless, text)))


def is_meaningless(letter: str) -> bool:
    """Whether it is an unknown, private-use or control code, as a font without a ToUnicode map gives."""
    return letter == "\ufffd" or unicodedata.category(letter) in ("Co", "Cc", "Cn")
