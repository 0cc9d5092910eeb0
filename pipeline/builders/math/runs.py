"""Finding the formulas in lines of text.

Each token has a score and a bond with the one before it, and the Viterbi algorithm finds the stretches with
the best sum. A stretch is then closed at its brackets and freed of the sentence's punctuation. It must have a
variable and something more, or be an equation, so prices, `3 × 3` and a lone `α` stay searchable text.
"""

import unicodedata
from collections.abc import Iterator
from itertools import compress, groupby, pairwise, zip_longest
from math import inf
from typing import NamedTuple

from ....layout.text.glyphs import Alphabet, Glyph, Style, count_styled
from ..scripts import Baseline
from .latex import is_styled
from .scores import (
    MAX_GAP,
    MAX_PRODUCT_LETTERS,
    NEVER,
    PROSE,
    bond,
    is_applied,
    is_product,
    is_variable_glyph,
    token_score,
    touches,
)
from .tokens import Kind, Token, is_bare_prose, is_mathematical, tokens_of, without_prose_fonts

START_COST = 1.0  # of each formula, so that one is likelier than two side by side
MAX_BRACKETED_TOKENS = 24  # between the end of a stretch and the bracket that closes it
MAX_BRACKETED_WORDS = 6  # as in "{x : x is odd}"
MAX_ARGUMENT_WORDS = 2  # as in "P(A and B)"
MAX_POWER_BASE_DIGITS = 2  # a letter above a longer number refers to a note

_EQUALITIES = ("=", "≠", "≡")
_EXPONENTS = ("2", "−1")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "e", "o", "a")
_SPECIAL_ALPHABETS = (Alphabet.CALLIGRAPHIC, Alphabet.BLACKBOARD, Alphabet.FRAKTUR)
_SPECIAL_NAMES = ("DOUBLE-STRUCK", "SCRIPT CAPITAL", "BOLD", "FRAKTUR")


class Part(NamedTuple):
    """One line's share of a formula."""

    line: int
    glyphs: range


class _Scored(NamedTuple):
    token: Token
    score: float


class _Stretch(NamedTuple):
    start: int
    stop: int
    before: "_Stretch | None"


class _Path(NamedTuple):
    """The best way to part the tokens so far into text and formulas."""

    sum: float
    last: _Stretch | None


def math_runs(lines: list[list[Glyph]], baselines: list[Baseline]) -> Iterator[list[Part]]:
    """The inline formulas of lines that run on, one into the next."""
    promising = [_may_hold_formula(line) for line in lines]
    if all(map(is_bare_prose, compress(lines, promising), compress(baselines, promising))):
        return  # italics alone make no formula
    scored: list[_Scored] = []
    for number, line in enumerate(without_prose_fonts(lines)):
        if promising[number] or (scored and scored[-1].token.kind is Kind.OPERATOR):
            scored += _scored(line, baselines[number], number)
    for stretch in _closed(_best_stretches(scored), scored):
        run = _trimmed(scored[stretch.start : stretch.stop])
        if run and _is_formula(run):
            yield _parts([token for token, _ in run])


def _may_hold_formula(line: list[Glyph]) -> bool:
    """Most lines are plain at a glance."""
    return (
        [glyph.alphabet for glyph in line].count(Alphabet.TEXT) < len(line)
        or count_styled(line, Style.ITALIC) > 0
        or any(
            glyph.bar or glyph.text in _EQUALITIES or is_variable_glyph(glyph)
            for glyph in line
            if glyph.bar or glyph.text == "=" or not glyph.text.isascii()
        )
    )


def _scored(line: list[Glyph], baseline: Baseline, number: int) -> list[_Scored]:
    tokens = tokens_of(line, baseline, number)
    long_words = [token for token in tokens if token.is_word and len(token.base) > MAX_PRODUCT_LETTERS]
    in_italics = 2 * sum(word.has_style(Style.ITALIC) for word in long_words) > len(long_words)
    following = zip_longest(tokens, tokens[1:])
    return [_Scored(token, token_score(token, after, in_italics)) for token, after in following]


def _best_stretches(scored: list[_Scored]) -> list[range]:
    tokens = [token for token, _ in scored]
    in_text = _Path(0.0, None)
    in_formula = _Path(-inf, None)
    for at, (token, score) in enumerate(scored):
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        held = bond(tokens[at - 1], token, after) if at else 0
        cut = max(0, held)
        ended = max(in_text, in_formula, key=_sum)
        fresh = _Path(ended.sum - cut - START_COST + score, _Stretch(at, at + 1, ended.last))
        in_text = max(in_text, _Path(in_formula.sum - cut, in_formula.last), key=_sum)
        going_on = in_formula.last and in_formula.last._replace(stop=at + 1)
        in_formula = max(_Path(in_formula.sum + min(0, held) + score, going_on), fresh, key=_sum)
    stretches = []
    stretch = max(in_text, in_formula, key=_sum).last
    while stretch:
        stretches.append(range(stretch.start, stretch.stop))
        stretch = stretch.before
    return stretches[::-1]


def _sum(path: _Path) -> float:
    return path.sum


def _closed(stretches: list[range], scored: list[_Scored]) -> Iterator[range]:
    """Each stretch goes on to the end of its brackets, and takes in the stretches that it meets there."""
    stop_of = {at: stretch.stop for stretch in stretches for at in stretch}
    done = 0
    earliest = 0
    for stretch in stretches:
        if stretch.start < done:
            continue
        done = stretch.stop
        while (closing := _closing_bracket(scored, range(stretch.start, done))) is not None:
            done = stop_of.get(closing, closing + 1)
        start = _opening_bracket(scored, range(stretch.start, done), earliest)
        earliest = done
        yield range(start, done)


def _closing_bracket(scored: list[_Scored], stretch: range) -> int | None:
    """Of the innermost bracket that the stretch leaves open, if it comes soon."""
    unclosed = _unclosed([scored[at].token for at in stretch])
    if not unclosed:
        return None
    if unclosed[-1].is_mathematical or unclosed[-1].text == "{":
        words_left = MAX_BRACKETED_WORDS
    else:  # the sentence's own bracket has a space before it
        words_left = 0 if unclosed[-1] is scored[stretch.start].token else MAX_ARGUMENT_WORDS
    depth = 1
    for at in range(stretch.stop, min(len(scored), stretch.stop + MAX_BRACKETED_TOKENS)):
        token, score = scored[at]
        words_left -= score <= PROSE
        is_far = token.line > scored[at - 1].token.line + 1
        is_far |= (token.gap or 0) > MAX_GAP and not unclosed[-1].is_tall
        if words_left < 0 or score <= NEVER or is_far:
            return None
        depth += _depth_change(token)
        if not depth:
            is_cases = unclosed[-1].is_tall and not token.is_tall
            return None if is_cases else at
    return None


def _opening_bracket(scored: list[_Scored], stretch: range, earliest: int) -> int:
    """Where the stretch starts, if a bracket that it closes was opened in the same word, as in "(Sch/S)"."""
    surplus = sum(_depth_change(scored[at].token) for at in stretch)
    at = stretch.start
    while surplus < 0 and at > earliest and touches(scored[at].token) and scored[at - 1].score > NEVER:
        at -= 1
        surplus += _depth_change(scored[at].token)
    return at if surplus == 0 else stretch.start


def _depth_change(token: Token) -> int:
    return (token.kind is Kind.OPENING) - (token.kind is Kind.CLOSING)


def _unclosed(tokens: list[Token]) -> list[Token]:
    """Any closing bracket ends any opening one, as in an interval."""
    opened: list[Token] = []
    for token in tokens:
        if token.kind is Kind.OPENING:
            opened.append(token)
        elif token.kind is Kind.CLOSING and opened:
            opened.pop()
    return opened


def _trimmed(run: list[_Scored]) -> list[_Scored]:
    """Without the sentence's own punctuation and brackets."""
    tokens = [token for token, _ in run]
    surplus = sum(map(_depth_change, tokens))
    start = 0
    stop = len(run)
    while start < stop:
        first = tokens[start]
        last = tokens[stop - 1]
        if _is_stray_start(first, surplus):
            surplus -= _depth_change(first)
            start += 1
        elif _is_stray_end(last, surplus):
            surplus -= _depth_change(last)
            stop -= 1
        else:
            break
    return run[start + 1 : stop - 1] if _is_parenthetical(tokens[start:stop]) else run[start:stop]


def _is_stray_start(token: Token, surplus: int) -> bool:
    if token.kind is Kind.PUNCTUATION or token.text == "•":
        return True
    is_stray = token.kind is Kind.CLOSING or token.text == "/" or (token.kind is Kind.OPENING and surplus > 0)
    return is_stray and not token.is_mathematical


def _is_stray_end(last: Token, surplus: int) -> bool:
    is_legend = last.text == "=" and not last.scripts  # as in "N = number of trials"
    if last.kind is Kind.PUNCTUATION or is_legend:
        return True
    is_stray = last.kind is Kind.OPENING or last.text == "/" or (last.kind is Kind.CLOSING and surplus < 0)
    return is_stray and not last.is_mathematical


def _is_parenthetical(tokens: list[Token]) -> bool:
    """An OpenType formula takes its brackets from its own font, so a text font's are the sentence's."""
    if len(tokens) < 3 or (tokens[0].text, tokens[-1].text) != ("(", ")") or tokens[0].is_mathematical:
        return False
    is_one_pair = _unclosed(tokens[:-1])[:1] == tokens[:1]
    return is_one_pair and any(is_styled(token.text) and token.text > "\uffff" for token in tokens)


def _is_formula(run: list[_Scored]) -> bool:
    tokens = [token for token, _ in run]
    if any(token.is_structure for token in tokens):
        return len(tokens) > 1 or bool(tokens[0].scripts)
    variables = _variables(run)
    if not any(is_mathematical(glyph) for token in tokens for glyph in token.base + token.scripts):
        return _is_formula_in_text_fonts(tokens, variables)
    if not variables:
        return _is_arithmetic(tokens)
    rest = [token for token in tokens if token.kind not in (Kind.OPENING, Kind.CLOSING)]
    return len(rest) > 1 or not _is_lone_letter(variables[0])


def _variables(run: list[_Scored]) -> list[Token]:
    units = [
        before for (before, _), (token, score) in pairwise(run) if _is_micro(before, token) and score < 0
    ]
    return [token for token, score in run if _is_variable(token, score) and token not in units]


def _is_variable(token: Token, score: float) -> bool:
    if token.kind is not Kind.LETTERS:
        return False
    if not token.is_word:
        return score > 0 or token.has_style(Style.ITALIC)
    return is_product(token) or any(map(is_variable_glyph, token.lowered))


def _is_micro(prefix: Token, unit: Token) -> bool:
    return prefix.text in ("μ", "µ", "𝜇") and unit.kind is Kind.LETTERS and not unit.is_spaced


def _is_lone_letter(token: Token) -> bool:
    """One that plain text can show."""
    glyph = token.base[0]
    name = unicodedata.name(glyph.text[0], "")
    is_special = glyph.alphabet in _SPECIAL_ALPHABETS or any(word in name for word in _SPECIAL_NAMES)
    return len(token.base) == 1 and not (token.scripts or glyph.bar or is_special)


def _is_formula_in_text_fonts(tokens: list[Token], variables: list[Token]) -> bool:
    """No font gives it away, so it must relate variables, apply one to another, or give one an index."""
    if any(len(token.base) == 1 and _has_own_script(token) for token in variables):
        return True
    has_argument = any(
        token.text == "(" and is_applied(before, token) and not token.has_style(Style.ITALIC)
        for before, token in pairwise(tokens)
    )
    has_operator = any(token.kind is Kind.OPERATOR for token in tokens[1:-1])
    is_slanted = any(is_variable_glyph(token.base[0]) for token in variables)  # unlike options in bold
    is_term = has_operator and any(len(token.base) == 1 and token.scripts for token in variables)
    return (
        is_term
        or (len(variables) > 1 and is_slanted and (has_operator or has_argument))
        or _has_power(tokens)
    )


def _has_own_script(token: Token) -> bool:
    """Any other number above an italic letter is as likely a footnote's mark."""
    is_index_or_square = bool(token.lowered) or _spelling(token.raised) in _EXPONENTS
    has_variable = any(map(is_variable_glyph, token.scripts))
    return has_variable or (is_variable_glyph(token.base[0]) and is_index_or_square)


def _spelling(glyphs: list[Glyph]) -> str:
    return "".join(glyph.text for glyph in glyphs)


def _is_arithmetic(tokens: list[Token]) -> bool:
    """Without a variable: an equation, a tuple, a root or a power such as 2 to the n."""
    texts = [token.text for token in tokens]
    numbers = [at for at, token in enumerate(tokens) if token.kind is Kind.NUMBER]
    between = texts[numbers[0] : numbers[-1]] if numbers else []
    is_equation = any(text in _EQUALITIES for text in between)
    has_separator = any(token.text in (",", ";") and token.is_mathematical for token in tokens)
    is_tuple = has_separator and tokens[0].kind is Kind.OPENING
    return is_equation or is_tuple or "√" in texts or _has_power(tokens)


def _has_power(tokens: list[Token]) -> bool:
    first = tokens[0]
    is_base = first.kind is Kind.NUMBER and len(first.base) <= MAX_POWER_BASE_DIGITS
    is_ordinal = _spelling(first.raised) in _ORDINAL_ENDINGS
    return is_base and not is_ordinal and any(map(is_variable_glyph, first.raised))


def _parts(tokens: list[Token]) -> list[Part]:
    by_line = (list(own) for _, own in groupby(tokens, key=lambda token: token.line))
    return [Part(own[0].line, range(own[0].start, own[-1].stop)) for own in by_line]
