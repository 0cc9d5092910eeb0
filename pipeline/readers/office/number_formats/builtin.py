"""The formats that a file gives only by their id, or leaves to the computer that opens it."""

from typing import NamedTuple


class SystemFormats(NamedTuple):
    short_date: str
    long_date: str
    time: str


# A short date is day first on some computers and month first on others. Year first, it cannot be misread.
_SYSTEM = SystemFormats("yyyy-mm-dd", "dddd, mmmm d, yyyy", "h:mm:ss AM/PM")
_HAN_SYSTEM = SystemFormats("yyyy/m/d", "yyyy年m月d日", "h:mm:ss")
_SYSTEMS = {
    "zh_CN": _HAN_SYSTEM,
    "zh_TW": _HAN_SYSTEM,
    "ja_JP": _HAN_SYSTEM,
    "ko_KR": SystemFormats("yyyy-mm-dd", "yyyy년 m월 d일 aaaa", "[$-412]AM/PM h:mm:ss"),
}
_COMMON = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: "$#,##0_);($#,##0)",
    6: "$#,##0_);[Red]($#,##0)",
    7: "$#,##0.00_);($#,##0.00)",
    8: "$#,##0.00_);[Red]($#,##0.00)",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_SHORT_DATE = 14
_SHORT_DATE_AND_TIME = 22
_EAST_ASIAN: dict[str, dict[str, tuple[int, ...]]] = {
    "zh_CN": {
        "yyyy年m月": (27, 36, 50, 52, 57),
        "m月d日": (28, 29, 51, 53, 54, 58),
        "m-d-yy": (30,),
        "yyyy年m月d日": (31,),
        "h时mm分": (32,),
        "h时mm分ss秒": (33,),
        "上午/下午h时mm分": (34, 55),
        "上午/下午h时mm分ss秒": (35, 56),
    },
    "zh_TW": {
        "[$-404]e/m/d": (27, 36, 50, 57),
        "[$-404]e年m月d日": (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        "yyyy年m月d日": (31,),
        "hh時mm分": (32,),
        "hh時mm分ss秒": (33,),
        "上午/下午hh時mm分": (34, 52, 55),
        "上午/下午hh時mm分ss秒": (35, 53, 56),
    },
    "ja_JP": {
        "[$-411]ge.m.d": (27, 36, 50, 57),
        "[$-411]ggge年m月d日": (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        "yyyy年m月d日": (31,),
        "h時mm分": (32,),
        "h時mm分ss秒": (33,),
        "yyyy年m月": (34, 52, 55),
        "m月d日": (35, 53, 56),
    },
    "ko_KR": {
        "yyyy年 mm月 dd日": (27, 36, 50, 57),
        "mm-dd": (28, 29, 51, 54, 58),
        "mm-dd-yy": (30,),
        "yyyy년 mm월 dd일": (31,),
        "h시 mm분": (32,),
        "h시 mm분 ss초": (33,),
        "yyyy-mm-dd": (34, 35, 52, 53, 55, 56),
    },
}
# Thai Excel has ids of its own for the common formats.
_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 69: 12, 70: 13, 71: 14, 72: 15, 73: 16, 74: 17}
_THAI |= {75: 20, 76: 21, 77: 22, 78: 45, 79: 46, 80: 47, 81: 14}


def system_formats(locale: str) -> SystemFormats:
    return _SYSTEMS.get(locale, _SYSTEM)


def builtin_code(number: int, locale: str) -> str:
    number = _THAI.get(number, number)
    if number == _SHORT_DATE:
        return system_formats(locale).short_date
    if number == _SHORT_DATE_AND_TIME:
        return f"{system_formats(locale).short_date} h:mm"
    for code, numbers in _EAST_ASIAN.get(locale, _EAST_ASIAN["zh_CN"]).items():
        if number in numbers:
            return code
    return _COMMON.get(number, "General")
