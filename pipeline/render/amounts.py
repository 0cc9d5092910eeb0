"""Which of a table's texts are numbers. Whatever a number would not show again as printed stays text."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

MAX_DIGITS = 15  # that a spreadsheet keeps
MAX_BARE_DIGITS = 11  # more, without a separator, make an identifier

_AMOUNT = re.compile(
    r"(?P<minus>[-−–])?(?P<currency>[$€£¥] ?)?(?P<open>\()?"
    r"(?P<whole>0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.(?P<fraction>[0-9]+))?"
    r"(?P<percent> ?%)?(?(open)\))"
)
_DECIMAL_COMMA = re.compile(
    r"\D{0,4}(0,\d+|[\d. ]*\d,(\d\d?|\d{4,})|\d{1,3}(\.\d{3}){2,}|\d+\.\d{3},\d+)\D{0,4}"
)


class Amount(NamedTuple):
    value: int | float
    pattern: str  # the spreadsheet's number format that shows it as printed


class Notation(NamedTuple):
    """How one table writes its numbers."""

    has_decimal_comma: bool  # then 1.234 is not what it seems
    has_negative_brackets: bool  # as in accounts. In a paper, (0.05) is a standard error.

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        distinct = set(texts)
        amounts = filter(None, map(_AMOUNT.fullmatch, distinct))
        return cls(
            has_decimal_comma=any(map(_DECIMAL_COMMA.fullmatch, distinct)),
            has_negative_brackets=any(map(_is_of_accounts, amounts)),
        )

    def amount(self, text: str) -> Amount | None:
        match = _AMOUNT.fullmatch(text)
        if match is None or not self._is_certain(match):
            return None
        fraction = match["fraction"] or ""
        digits = match["whole"].replace(",", "") + fraction
        places = len(fraction) + (2 if match["percent"] else 0)
        value = int(digits) / 10**places if places else int(digits)
        return Amount(-value if match["minus"] or match["open"] else value, _pattern(match))

    def _is_certain(self, match: re.Match[str]) -> bool:
        whole = match["whole"]
        fraction = match["fraction"] or ""
        has_separator = "," in whole or bool(fraction)
        digits = whole.replace(",", "") + fraction
        if len(digits) > (MAX_DIGITS if has_separator else MAX_BARE_DIGITS):
            return False
        if match["open"] and (match["minus"] or not self.has_negative_brackets):
            return False
        return not (has_separator and self.has_decimal_comma)


def _is_of_accounts(match: re.Match[str]) -> bool:
    return bool(match["currency"] or (match["open"] and "," in match["whole"]))


def _pattern(match: re.Match[str]) -> str:
    currency = f'"{match["currency"]}"' if match["currency"] else ""
    number = "#,##0" if "," in match["whole"] else "0"
    if match["fraction"]:
        number += "." + "0" * len(match["fraction"])
    number += match["percent"] or ""
    return f"{currency}{number};{currency}({number})" if match["open"] else currency + number
