"""Mathematical symbols, as Unicode and as LaTeX commands."""

import re
import unicodedata

_GREEK = (
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu "
    "νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell ℏhbar ℵaleph"
)
_SIGNS = (
    "±pm ∓mp ×times ÷div ⋅cdot ∘circ ∙bullet ⋆star ⊕oplus ⊖ominus ⊗otimes ⊙odot ∩cap ∪cup ⊓sqcap ⊔sqcup "
    "∧wedge ∨vee ∖setminus ⋉ltimes ⋊rtimes †dagger ≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≡equiv ≈approx ∼sim "
    "≃simeq ≅cong ≍asymp ∝propto ≪ll ≫gg ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ≜triangleq ∈in ∉notin "
    "∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊊subsetneq ⊥perp ⊤top ⊢vdash ⊨models ∤nmid →to ←leftarrow "
    "↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ↪hookrightarrow ↑uparrow ↓downarrow "
    "⟶longrightarrow ⟹Longrightarrow ∀forall ∃exists ¬neg ∅emptyset ∞infty ∂partial ∇nabla ∠angle △triangle "
    "∑sum ∏prod ∫int ∬iint ∮oint ⋃bigcup ⋂bigcap √surd ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil …ldots "
    "⋯cdots ′prime"
)
COMMANDS = {entry[0]: "\\" + entry[1:] for entry in f"{_GREEK} {_SIGNS}".split()}
# Other codes that fonts give to the same symbols, and what LaTeX writes otherwise.
ALIASES = dict(zip("−∗∣∕·◦•\u2206\u2126\u00b5〈〉‐–", "-*|/⋅∘∙ΔΩμ⟨⟩--", strict=True))
ESCAPES = {"{": r"\{", "}": r"\}", "∥": r"\|", "‖": r"\|", "\\": r"\setminus", "%": r"\%", "#": r"\#"}
ACCENTS = {
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0307": r"\dot",
    "\u0308": r"\ddot",
    "\u030c": r"\check",
    "\u0338": r"\not",
    "\u20d7": r"\vec",
}
FUNCTIONS = frozenset(
    re.findall(
        r"\w+",
        "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln lg exp lim liminf limsup max min "
        "sup inf arg det dim ker deg gcd Pr",
    )
)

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
    return "".join(letter for letter in plain if letter.isalnum() and unicodedata.category(letter) != "Lm")


def is_meaningless(letter: str) -> bool:
    """Whether it is an unknown, private-use or control code, as a font without a ToUnicode map gives."""
    return letter == "\ufffd" or unicodedata.category(letter) in ("Co", "Cc", "Cn")
