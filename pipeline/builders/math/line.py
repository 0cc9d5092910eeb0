"""One line of a formula: the atoms on its axis, their limits and scripts, and the spaces between them."""

from bisect import bisect
from dataclasses import replace
from itertools import pairwise

from ....layout.gaps import extent_of
from ...text.symbols import FUNCTIONS
from .atoms import (
    BIG_OPERATORS,
    BRACES,
    CLOSING,
    MIN_FULL_SIZE,
    OPENING,
    Atom,
    Parse,
    full_sized,
    gap,
    joined,
    left_to_right,
    optional_argument,
    without,
)
from .names import with_names

# In type sizes.
X_HEIGHT = 0.44
MAX_AXIS_SHIFT = 0.14
MAX_BASELINE_SHIFT = 0.03  # of smaller type on the line
MAX_OFF_CENTRE = 0.16  # of a limit
MAX_SLANTED_OFF_CENTRE = 0.5  # those of an integral follow its slant
MIN_LIMIT_OVERLAP = 0.03  # sideways, with its base
MIN_LIMIT_RISE = 0.3  # of its axis, over that of a base of the ordinary size
MIN_LIMIT_DROP = 0.42
MAX_TOUCHING_GAP = 0.12
MAX_SCRIPT_GAP = 0.3  # after its base, which an italic correction widens
MAX_SCRIPT_SPACE = 0.6  # within a script
MAX_SCRIPT_REACH = 0.6  # from its base's box to its axis
MAX_LIMIT_REACH = 1.0  # from its base's box to its own
MIN_RELATION_GAP = 0.2
MIN_THIN_SPACE = 0.15
MIN_WORD_SPACE = 0.27
_WIDE_SPACES = {r"\qquad": 1.8, r"\quad": 0.8}

MAX_OVERLAP = 0.8  # of the narrower of two neighbours

_PRIMES = {"′": "'", "″": "''", "‴": "'''"}
_LONG_ARROWS = {"⟶": r"\xrightarrow", "⟵": r"\xleftarrow"}
_SIGNS_AS_ACCENTS = {"→": r"\vec", "∼": r"\tilde", "―": r"\bar", "‾": r"\bar"}  # as MathML may have them
_INTEGRALS = frozenset("∫∬∭∮∯")


def parse_line(atoms: list[Atom], parse: Parse) -> Atom:
    bases = _on_the_axis(atoms)
    rest = without(atoms, bases)
    main = max(bases, key=lambda base: (base.has_true_size, base.size))
    bases = with_names(_with_mids(bases, rest), rest)
    for index, base in enumerate(bases):
        beside = bases[max(0, index - 1) : index] + bases[index + 1 : index + 2]
        under = _limit(base, beside, [atom for atom in rest if atom.axis > base.axis])
        over = _limit(base, beside, [atom for atom in rest if atom.axis < base.axis])
        if under or over:
            bases[index] = _with_limits(base, under, over, parse)
            rest = without(rest, under + over)
    parts = _with_scripts(bases, rest, parse)
    latex = parts[0].latex + "".join(f" {_space(*pair)} {pair[1].latex}" for pair in pairwise(parts))
    overprinted = [right for left, right in pairwise(bases) if _is_overprinted(left, right)]
    whole = joined(latex, parts, strays=overprinted)
    return replace(whole, axis=main.axis, size=main.size, is_centred=main.is_centred)


def _on_the_axis(atoms: list[Atom]) -> list[Atom]:
    """From left to right. The first atom of the largest size sets the axis."""
    first = left_to_right(full_sized(atoms))[0]
    level = [atom for atom in atoms if abs(atom.axis - first.axis) < MAX_AXIS_SHIFT * first.size]
    sized = [first] if first.has_true_size else [atom for atom in level if atom.has_true_size]
    main = max(sized, key=lambda atom: atom.size, default=first)
    bases: list[Atom] = []
    follows_script = False
    for atom in left_to_right(atoms):
        is_large = atom.is_centred or atom.size >= MIN_FULL_SIZE * main.size
        is_on_baseline = abs(atom.baseline - main.baseline) < MAX_BASELINE_SHIFT * main.size
        is_base = (is_large and atom in level) or (is_on_baseline and not follows_script)
        if atom is first or (
            is_base and not (bases and atom.sign in _PRIMES and bases[-1].sign not in _PRIMES)
        ):
            bases.append(atom)
        follows_script = not is_base
    return bases


def _with_mids(bases: list[Atom], scripts: list[Atom]) -> list[Atom]:
    """An upright stroke with a relation's space at each side is one."""
    written = list(bases)
    for index, (before, atom, after) in enumerate(zip(bases, bases[1:], bases[2:], strict=False), 1):
        if atom.sign != "|" or before.is_spaced or after.is_spaced:
            continue
        lefts = [before, *(script for script in scripts if before.x < script.x < atom.x)]
        if min(gap(atom, after), *(gap(left, atom) for left in lefts)) > MIN_RELATION_GAP:
            written[index] = replace(atom, latex=r"\mid", sign="∣")
    return written


def _limit(base: Atom, beside: list[Atom], side: list[Atom]) -> list[Atom]:
    """The widest group that is centred on `base`. No script is."""
    is_slanted = base.sign in _INTEGRALS
    slack = (MAX_SLANTED_OFF_CENTRE if is_slanted else MAX_OFF_CENTRE) * base.size
    reach = base.box.grown(slack if is_slanted else -MIN_LIMIT_OVERLAP * base.size)
    if not any(atom.box.clipped(reach).width for atom in side):
        return []
    start = max((other.x for other in beside if other.x < base.x), default=float("-inf"))
    end = min((other.x for other in beside if other.x > base.x), default=float("inf"))
    near = left_to_right(atom for atom in side if start < atom.x < end and not _is_script_of(atom, base))
    for index, first in enumerate(near):
        mirrored = 2 * base.x - first.box.x0
        group = [atom for atom in near[index:] if atom.box.x1 < mirrored + 2 * slack]
        while len(group) > 1 and group[-1].x > mirrored + slack / 2:
            group.pop()
        is_over = any(atom.box.clipped(reach).width for atom in group)
        if is_over and abs(extent_of(group).centre[0] - base.x) < slack:
            return group
    return []


def _is_script_of(atom: Atom, base: Atom) -> bool:
    """Whether it is level with a base, and not clear above or below it."""
    if base.is_centred or base.sign in BRACES:
        return base.box.y0 < atom.baseline < base.box.y1 + X_HEIGHT * atom.size
    return -MIN_LIMIT_RISE < (atom.axis - base.axis) / base.size < MIN_LIMIT_DROP


def _with_limits(base: Atom, under: list[Atom], over: list[Atom], parse: Parse) -> Atom:
    lower = _stack(under, parse) if under else None
    upper = _stack(over, parse) if over else None
    latex = base.latex
    if base.sign in _LONG_ARROWS:
        latex = _LONG_ARROWS[base.sign] + (optional_argument(lower) if lower else "")
        latex += f"{{{upper.latex if upper else ''}}}"
    elif upper and not lower and upper.sign in _SIGNS_AS_ACCENTS and not base.is_spaced:
        latex = f"{_SIGNS_AS_ACCENTS[upper.sign]}{{{latex}}}"
    elif _takes_limits(base):
        latex += r"\limits" if base.sign in _INTEGRALS else ""
        latex += (f"_{{{lower.latex}}}" if lower else "") + (f"^{{{upper.latex}}}" if upper else "")
    else:
        latex = rf"\underset{{{lower.latex}}}{{{latex}}}" if lower else latex
        latex = rf"\overset{{{upper.latex}}}{{{latex}}}" if upper else latex
    limits = [limit for limit in (lower, upper) if limit]
    reach = base.box.grown(MAX_LIMIT_REACH * base.size)
    strays = [each for each in limits if not reach.touches(each.box) or _is_next_row(each, base)]
    return joined(latex, [base, *limits], base.sign, strays)


def _is_next_row(limit: Atom, base: Atom) -> bool:
    """A letter is not set over or under another of its own size."""
    return base.sign.isalnum() and limit.sign.isalnum() and limit.size >= MIN_FULL_SIZE * base.size


def _takes_limits(atom: Atom) -> bool:
    return atom.sign in BIG_OPERATORS or atom.sign in BRACES or atom.sign.split(" ")[0] in FUNCTIONS


def _stack(atoms: list[Atom], parse: Parse) -> Atom:
    """A script or a limit. LaTeX has a command of its own for one of several lines."""
    atom = parse(atoms)
    for name in ("gathered", "aligned"):
        if atom.latex.startswith(rf"\begin{{{name}}}"):
            lines = atom.latex.removeprefix(rf"\begin{{{name}}}").removesuffix(rf"\end{{{name}}}")
            return replace(atom, latex=rf"\substack{{{lines.replace(' & ', ' ')}}}")
    return atom


def _with_scripts(bases: list[Atom], scripts: list[Atom], parse: Parse) -> list[Atom]:
    """Scripts that stand apart from the base before them hang on an empty one, as those of an isotope do."""
    centres = [base.x for base in bases]
    slots: list[list[Atom]] = [[] for _ in range(len(bases) + 1)]
    for script in left_to_right(scripts):
        slots[bisect(centres, script.x)].append(script)
    parts: list[Atom] = []
    for base, own, after in zip([None, *bases], slots, [*bases, None], strict=True):
        attached = _attached(base, own, after) if base else []
        if base:
            parts.append(_scripted(base, attached, parse))
        if loose := without(own, attached):
            model = after or bases[-1]
            box = model.box._replace(x0=loose[0].box.x0, x1=loose[0].box.x0)
            prefix = _scripted(Atom("{}", box, model.axis, model.size, ()), loose, parse)
            is_prefix = after and after.sign not in CLOSING and gap(prefix, after) < MAX_TOUCHING_GAP
            parts.append(prefix if is_prefix else replace(prefix, strays=prefix.glyphs))
    return parts


def _attached(base: Atom, scripts: list[Atom], after: Atom | None) -> list[Atom]:
    """Those of the scripts between two bases that belong to the first."""
    if not scripts or base.sign in _INTEGRALS:
        return scripts
    if base.sign in OPENING:
        return []
    leads_on = after is not None and after.box.x0 - extent_of(scripts).x1 < MAX_TOUCHING_GAP * base.size
    reach = MAX_TOUCHING_GAP if base.is_spaced else MAX_SCRIPT_GAP if leads_on else MAX_SCRIPT_SPACE
    end = base.box.x1
    for index, script in enumerate(scripts):
        padding = MAX_TOUCHING_GAP if script.is_centred else 0  # at each side of a fraction
        if script.box.x0 - end > (reach + padding) * base.size:
            return scripts[:index]
        end = max(end, script.box.x1)
        reach = MAX_SCRIPT_SPACE
    return scripts


def _scripted(base: Atom, scripts: list[Atom], parse: Parse) -> Atom:
    if not scripts:
        return base
    raised = _raised(base, scripts)
    has_limits = _takes_limits(base) and base.latex.endswith("}")
    columns = []
    parts = [base]
    for column in _staggered(base, scripts, raised):
        upper = [atom for atom in column if atom in raised]
        lower = without(column, upper)
        primes = []
        while upper and upper[0].sign in _PRIMES:
            primes.append(upper.pop(0))
        marks = "".join(_PRIMES[prime.sign] for prime in primes)
        written = {mark: _stack(own, parse) for mark, own in (("_", lower), ("^", upper)) if own}
        sub, sup = (f"{mark}{{{written[mark].latex}}}" if mark in written else "" for mark in "_^")
        columns.append(sub + marks + sup if sup else marks + sub)
        parts += [*primes, *written.values()]
    reach = base.box.grown(MAX_SCRIPT_REACH * base.size)
    strays = [part for part in parts[1:] if not reach.y0 < part.axis < reach.y1]
    strays += [script for script in scripts if script.x < base.box.x1 and not _is_kerned(script, base)]
    latex = f"{{{base.latex}}}" if has_limits else base.latex
    return joined(latex + "{}".join(columns), parts, base.sign, strays)


def _is_kerned(script: Atom, base: Atom) -> bool:
    """Whether a script may reach under or over its base, as the lower limit of an integral does."""
    return base.sign in _INTEGRALS or script.sign in _PRIMES or gap(base, script) > -MAX_SCRIPT_GAP


def _raised(base: Atom, scripts: list[Atom]) -> set[Atom]:
    """The superscripts. A script's own scripts, which are smaller still, go with the nearest before them."""
    sized = [atom for atom in scripts if atom.has_true_size and atom.sign not in _PRIMES]
    largest = set(full_sized(sized)) if sized else set()
    raised = set()
    for index, atom in enumerate(scripts):
        is_raised = atom.axis < base.axis or (atom.sign in _PRIMES and atom.size >= base.size)
        if atom not in largest and not atom.is_centred and atom.size < base.size:
            before = [other for other in scripts[:index] if abs(gap(other, atom)) < MAX_SCRIPT_GAP]
            if parent := min(before, key=lambda other: abs(other.axis - atom.axis), default=None):
                is_near = abs(parent.axis - atom.axis) < MAX_SCRIPT_REACH * parent.size
                is_raised = parent in raised if is_near and parent.size >= atom.size else is_raised
        if is_raised:
            raised.add(atom)
    return raised


def _staggered(base: Atom, scripts: list[Atom], raised: set[Atom]) -> list[list[Atom]]:
    """The indices of a tensor, which stand one after another, in their columns. Other scripts make one."""
    columns = [[scripts[0]]]
    for atom in scripts[1:]:
        column = columns[-1]
        changes_side = all((other in raised) != (atom in raised) for other in column)
        is_past = atom.box.x0 > extent_of(column).x1 - MAX_BASELINE_SHIFT * base.size
        has_prime = atom.sign in _PRIMES or column[0].sign in _PRIMES
        if (
            changes_side
            and is_past
            and gap(base, atom) > MAX_SCRIPT_GAP
            and not (base.is_centred or has_prime)
        ):
            columns.append([atom])
        else:
            column.append(atom)
    return columns


def _is_overprinted(left: Atom, right: Atom) -> bool:
    if not (left.sign and right.sign) or len(left.glyphs) + len(right.glyphs) > 2:
        return False
    return left.box.x1 - right.box.x0 > MAX_OVERLAP * min(left.box.width, right.box.width) > 0


def _space(left: Atom, right: Atom) -> str:
    """The space that an author would have asked for. TeX adds the rest."""
    width = gap(left, right)
    if wide := next((command for command, least in _WIDE_SPACES.items() if width > least), None):
        return wide
    if left.sign.isdigit() and right.sign.isdigit() and width > MAX_TOUCHING_GAP:
        return r"\,"
    is_operand = (len(left.sign) == 1 and left.sign.isalnum()) or left.sign in CLOSING
    is_next_operand = len(right.sign) == 1 and right.sign.isalnum()
    if is_operand and is_next_operand and width > MIN_WORD_SPACE:
        return r"\ "
    return r"\," if is_operand and right.sign in ("d", "𝑑") and width > MIN_THIN_SPACE else ""
