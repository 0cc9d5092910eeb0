"""A number in a section's digit placeholders: fixed, scientific or as a fraction. The sign is not its job."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import takewhile

from .sections import Role, Token

Writer = Callable[[float], str]

STORED_DIGITS = 15  # that Excel keeps of any number
GENERAL_DIGITS = 10
GENERAL_EXPONENT_DIGITS = 5
MIN_GENERAL_FIXED = 1e-4
MAX_QUICK = 1e11  # below this, a float is exact to far less than `NEAR_HALF`
NEAR_HALF = 0.001

_HALF_UP = Context(prec=1000, rounding=ROUND_HALF_UP)
_GENERAL = f".{GENERAL_DIGITS}g"
_PADDING = {"0": "0", "?": " ", "#": ""}


def general(number: float) -> str:
    """Unlike Excel, this keeps all of a long whole number, since it is as a rule an account or a barcode."""
    if number < 10**STORED_DIGITS and number == int(number):
        return str(int(number))
    if 1 <= number < 10 ** (GENERAL_DIGITS - 1):
        return format(number, _GENERAL)
    short = repr(number)
    if len(short) <= GENERAL_DIGITS + 1 and "e" not in short:
        return short
    if number < 10**STORED_DIGITS:
        whole, decimals = _rounded(number, 0, max(0, GENERAL_DIGITS - len(str(int(number)))))
        text = f"{whole or 0}.{decimals}".rstrip("0").rstrip(".")
        if number >= MIN_GENERAL_FIXED or math.isclose(float(text), number):
            return text
    mantissa, _, exponent = f"{number:.{GENERAL_EXPONENT_DIGITS}E}".partition("E")
    return f"{mantissa.rstrip('0').rstrip('.')}E{exponent}"


def number_writer(tokens: list[Token]) -> Writer:
    roles = [token.role for token in tokens]
    if Role.EXPONENT in roles:
        return _scientific(tokens, roles.index(Role.EXPONENT))
    if Role.SLASH in roles and (fraction := _fraction(tokens, roles.index(Role.SLASH))):
        return fraction
    return _Fixed(tokens).write


def _rounded(number: float, shift: int, places: int) -> tuple[str, str]:
    """The digits before and after the point. A half goes up, also where binary has it a hair lower."""
    scaled = number * 10.0 ** (shift + places) if shift + places < STORED_DIGITS else math.inf
    if scaled < MAX_QUICK and abs(scaled % 1 - 0.5) > NEAR_HALF:
        rounded = round(scaled)
    else:
        rounded = int(
            _HALF_UP.to_integral_value(Decimal(f"{number:.{STORED_DIGITS}g}").scaleb(shift + places))
        )
    digits = str(rounded).zfill(places + 1)
    point = len(digits) - places
    return digits[:point].lstrip("0"), digits[point:]


def _placeholders(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens if token.role is Role.DIGIT)


def _template(tokens: list[Token]) -> list[str]:
    """The text before, between and after the placeholders."""
    texts = [""]
    for role, text in tokens:
        if role is Role.DIGIT:
            texts.append("")
        elif role is not Role.COMMA or len(texts) == 1:
            texts[-1] += text
    return texts


class _Whole:
    """The placeholders of a whole number. They fill from the right, and the first takes any more digits."""

    def __init__(self, tokens: list[Token]) -> None:
        self._padding = [_PADDING[placeholder] for placeholder in _placeholders(tokens)]
        self._texts = _template(tokens)
        roles = [token.role for token in tokens]
        pairs = zip(roles, roles[1:], roles[2:], strict=False)
        self._is_grouped = (Role.DIGIT, Role.COMMA, Role.DIGIT) in pairs
        self._is_interrupted = any(self._texts[1:-1])

    def write(self, digits: str) -> str:
        count = len(self._padding)
        if not count:
            return self._texts[0] + digits
        if len(digits) >= count and self._is_grouped and not self._is_interrupted:
            return f"{self._texts[0]}{int(digits):,}{self._texts[-1]}"
        padding = self._padding[: max(0, count - len(digits))]
        if self._is_interrupted:
            slots = [*padding, *digits]
            extra = len(slots) - count + 1
            slots[:extra] = ["".join(slots[:extra])]
            return "".join(text + slot for text, slot in zip(self._texts, [*slots, ""], strict=True))
        digits = "".join(padding) + digits
        if self._is_grouped and (bare := digits.replace(" ", "")):
            digits = f"{int(bare):0{len(bare) + (len(bare) - 1) // 3},}"
        return self._texts[0] + digits + self._texts[-1]


class _Fixed:
    def __init__(self, tokens: list[Token]) -> None:
        roles = [token.role for token in tokens]
        point = roles.index(Role.POINT) if Role.POINT in roles else len(roles)
        self._whole = _Whole(tokens[:point])
        self._has_digits = Role.DIGIT in roles
        self._padding = [_PADDING[placeholder] for placeholder in _placeholders(tokens[point:])]
        self._texts = _template(tokens[point:])
        self._is_plain = set(self._padding) <= {"0"} and not any(self._texts[1:-1])
        self._shift = 2 * roles.count(Role.PERCENT) - 3 * _scaling_commas(roles)
        self.whole_places = roles[:point].count(Role.DIGIT)
        self.places = len(self._padding)

    def write(self, number: float) -> str:
        whole, decimals = _rounded(number, self._shift, self.places)
        start = self._whole.write(whole if self._has_digits else "")
        if not self.places:
            return start + self._texts[0]
        if self._is_plain:
            return start + self._texts[0] + decimals + self._texts[-1]
        decimals = decimals.rstrip("0")
        slots = [*decimals, *self._padding[len(decimals) :], ""]
        return start + "".join(text + slot for text, slot in zip(self._texts, slots, strict=True))


def _scaling_commas(roles: list[Role]) -> int:
    """Each comma that follows a number's digits, and is not among them, divides it by a thousand."""
    count = 0
    run = 0
    has_begun = False
    for role in [*roles, Role.LITERAL]:
        if role is Role.COMMA and has_begun:
            run += 1
            continue
        if role is not Role.DIGIT:
            count += run
        run = 0
        has_begun = role in (Role.DIGIT, Role.POINT)
    return count


def _scientific(tokens: list[Token], at: int) -> Writer:
    """With several whole places the exponent is a multiple of their count, as in `##0.0E+0`."""
    mantissa = _Fixed(tokens[:at])
    power = _Whole(tokens[at + 1 :])
    letter = tokens[at].text[0]
    plus = tokens[at].text[1:].strip("-")
    step = max(1, mantissa.whole_places)

    def write(number: float) -> str:
        exact = Decimal(f"{number:.{STORED_DIGITS}g}")
        exponent = exact.adjusted() // step * step
        if len(_rounded(number, -exponent, mantissa.places)[0]) > step:  # 9.99 was rounded to 10.0
            exponent += step
        sign = "-" if exponent < 0 else plus
        return (
            mantissa.write(float(exact.scaleb(-exponent))) + letter + sign + power.write(str(abs(exponent)))
        )

    return write


def _fraction(tokens: list[Token], slash: int) -> Writer | None:
    """None if the slash is only text."""
    above = list(takewhile(lambda token: token.role is Role.DIGIT, reversed(tokens[:slash])))
    below = list(
        takewhile(lambda token: token.role is Role.DIGIT or token.text.isdecimal(), tokens[slash + 1 :])
    )
    if not above or not below:
        return None
    before = tokens[: slash - len(above)]
    whole_part = _Whole(before)
    has_whole = bool(_placeholders(before))
    after = "".join(token.text for token in tokens[slash + 1 + len(below) :])
    stated = "".join(token.text for token in below)
    fixed = int(stated) if stated.isdecimal() else 0

    def write(number: float) -> str:
        if fixed:
            numerator, denominator = math.floor(Fraction(number) * fixed + Fraction(1, 2)), fixed
        else:
            numerator, denominator = (
                Fraction(number).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
            )
        if not has_whole:
            return f"{whole_part.write('')}{numerator}/{denominator}{after}"
        whole, numerator = divmod(numerator, denominator)
        if not numerator:
            return whole_part.write(str(whole)) + after
        return f"{whole_part.write(str(whole or ''))}{numerator}/{denominator}{after}"

    return write
