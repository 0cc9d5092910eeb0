"""A count as each of Word's number formats prints it."""

import string
from collections.abc import Callable
from functools import partial

from ...text import lexicon

MAX_SPELLED = 9999  # a higher count is printed in digits

_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_SMALL_WORDS = (
    *lexicon.NUMBER_WORDS,
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS_WORDS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "ve": "fth",
    "eight": "eighth",
    "nine": "ninth",
    "ty": "tieth",
}


def printed_count(count: int, format: str) -> str | None:
    """None for a format that is not known."""
    if format == "none":
        return ""
    format = format.partition(",")[0]  # a custom format is named by its first numbers
    if format in ("01", "001", "0001", "00001"):
        return str(count).zfill(len(format))
    if format == "decimalZero":
        return f"{count:02}"
    if format not in _FORMATS:
        return None
    return _FORMATS[format](count) if 0 < count <= MAX_SPELLED else str(count)


def roman(count: int) -> str:
    text = ""
    for worth, letters in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def _repeated(letters: str, count: int) -> str:
    """After z come aa, bb and so on."""
    rounds, place = divmod(count - 1, len(letters))
    return letters[place] * (rounds + 1)


def _listed(signs: str, count: int) -> str:
    return signs[count - 1] if count <= len(signs) else str(count)


def _digits(digits: str, count: int) -> str:
    return "".join(digits[int(digit)] for digit in str(count))


def _chinese(count: int, digits: str = lexicon.CHINESE_DIGITS, powers: str = "十百千") -> str:
    text = ""
    for place, digit in zip(reversed(range(len(str(count)))), map(int, str(count)), strict=True):
        if digit:
            text += digits[digit] + (powers[place - 1] if place else "")
        elif not text.endswith(digits[0]):
            text += digits[0]
    text = text.rstrip(digits[0])
    return text.removeprefix("一") if text.startswith("一十") else text


def _ordinal(count: int) -> str:
    is_teen = count // 10 % 10 == 1
    return f"{count}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"


def _cardinal_words(count: int) -> str:
    for worth, word in ((1000, "thousand"), (100, "hundred")):
        if count >= worth:
            return f"{_cardinal_words(count // worth)} {word} {_cardinal_words(count % worth)}".strip()
    if count <= len(_SMALL_WORDS):
        return _SMALL_WORDS[count - 1] if count else ""
    return f"{_TENS_WORDS[count // 10 - 2]}-{_cardinal_words(count % 10)}".rstrip("-")


def _ordinal_words(count: int) -> str:
    words = _cardinal_words(count)
    ending = next((ending for ending in _IRREGULAR_ORDINALS if words.endswith(ending)), "")
    return words.removesuffix(ending) + _IRREGULAR_ORDINALS.get(ending, "th")


def _signs_from(first: str, count: int) -> str:
    return "".join(chr(ord(first) + step) for step in range(count))


_KATAKANA = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
_SHARED_FORMATS: dict[str, Callable[[int], str]] = {
    "decimal decimalHalfWidth": str,
    "numberInDash": "- {} -".format,
    "hex": "{:X}".format,
    "lowerRoman": roman,
    "upperRoman": lambda count: roman(count).upper(),
    "ordinal": _ordinal,
    "cardinalText": lambda count: _cardinal_words(count).capitalize(),
    "ordinalText": lambda count: _ordinal_words(count).capitalize(),
    "lowerLetter": partial(_repeated, string.ascii_lowercase),
    "upperLetter": partial(_repeated, string.ascii_uppercase),
    "α": partial(_repeated, _GREEK),
    "Α": partial(_repeated, _GREEK.upper()),
    "russianLower": partial(_repeated, _RUSSIAN),
    "russianUpper": partial(_repeated, _RUSSIAN.upper()),
    "chicago": partial(_repeated, "*†‡§"),
    "arabicAlpha": partial(_repeated, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    "arabicAbjad": partial(_repeated, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    "hebrew1": partial(_listed, "אבגדהוזחטי"),
    "hebrew2": partial(_repeated, "אבגדהוזחטיכלמנסעפצקרשת"),
    "thaiLetters": partial(_repeated, "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
    "aiueo aiueoFullWidth": partial(_listed, _KATAKANA),
    "iroha irohaFullWidth": partial(_listed, _IROHA),
    "ganada": partial(_listed, "가나다라마바사아자차카타파하"),
    "chosung": partial(_listed, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
    "decimalEnclosedCircle decimalEnclosedCircleChinese": partial(_listed, _signs_from("①", 20)),
    "decimalEnclosedParen": partial(_listed, _signs_from("⑴", 20)),
    "decimalEnclosedFullstop": partial(_listed, _signs_from("⒈", 20)),
    "ideographEnclosedCircle": partial(_listed, _signs_from("㈠", 10)),
    "ideographTraditional": partial(_listed, "甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": partial(_listed, "子丑寅卯辰巳午未申酉戌亥"),
    "decimalFullWidth decimalFullWidth2": partial(_digits, _signs_from("０", 10)),
    "hindiNumbers": partial(_digits, _signs_from("०", 10)),
    "thaiNumbers": partial(_digits, _signs_from("๐", 10)),
    "ideographDigital taiwaneseDigital koreanDigital2": partial(_digits, "〇一二三四五六七八九"),
    "koreanDigital": partial(_digits, "영일이삼사오육칠팔구"),
    "chineseCounting chineseCountingThousand japaneseCounting": _chinese,
    "taiwaneseCounting taiwaneseCountingThousand": _chinese,
    "chineseLegalSimplified": partial(_chinese, digits="零壹贰叁肆伍陆柒捌玖", powers="拾佰仟"),
    "ideographLegalTraditional": partial(_chinese, digits="零壹貳參肆伍陸柒捌玖", powers="拾佰仟"),
}
_FORMATS = {name: printer for names, printer in _SHARED_FORMATS.items() for name in names.split()}
