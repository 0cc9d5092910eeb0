import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagelift.pipeline.readers.office.number_formats import NumberFormat, displayed
from pagelift.pipeline.readers.office.number_formats.builtin import builtin_code

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
MILLIONS = '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0'
MONDAY = 38971.5732060185  # 11 September 2006, 13:45:25


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "General", "0.333333333"),
        (-1234.56789012, "General", "-1234.56789"),
        (4006381333931, "General", "4006381333931"),
        (1.5e20, "General", "1.5E+20"),
        (0.00001, "General", "0.00001"),
        (0.000012345678, "General", "1.23457E-05"),
        (12.5, 'General" kg"', "12.5 kg"),
        (12.5, "@", "12.5"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (12.5, ".00", "12.50"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (12, "0,000", "0,012"),
        (1234567, "#,##0,", "1,235"),
        (42, "00000", "00042"),
        (123456789, "000-00-0000", "123-45-6789"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (0.93827, "0.0%", "93.8%"),
        (5, '0"%"', "5%"),
        (2500, ACCOUNTING, "$2,500.00"),
        (-2500, ACCOUNTING, "$(2,500.00)"),
        (0, ACCOUNTING, "$-"),
        (-5, '"$"0', "-$5"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (-5, "0.0;[Red]▲0.0", "▲5.0"),
        (5, ";;;", ""),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (2_500_000, MILLIONS, "2.5M"),
        (2500, MILLIONS, "2.5K"),
        (-25, MILLIONS, "-25"),
        (123456, '0!.0,"万"', "12.3万"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.0009999, "0.00E+00", "1.00E-03"),
        (12345, "##0.0E+0", "12.3E+3"),
        (-1.75, "# ?/?", "-1 3/4"),
        (0.3333, "# ??/??", "1/3"),
        (2, "# ?/?", "2"),
        (1.5, "?/8", "12/8"),
        (10203, "[DBNum2][$-804]General", "壹万零贰佰零叁"),
        (MONDAY, "mmmm\\ d\\,\\ yyyy", "September 11, 2006"),
        (MONDAY, "ddd DD.MM.YY hh:mm", "Mon 11.09.06 13:45"),
        (MONDAY, "h:mm:ss AM/PM", "1:45:25 PM"),
        (MONDAY, "[$-407]dddd, d. mmmm", "Montag, 11. September"),
        (MONDAY, "[$-ru-RU]d mmmm", "11 сентября"),
        (MONDAY, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Monday, September 11, 2006"),
        (MONDAY, '[$-804]yyyy"年"m"月"d"日" aaaa;@', "2006年9月11日 星期一"),
        (MONDAY, '[DBNum1][$-804]yyyy"年"m"月"d"日"', "二〇〇六年九月十一日"),
        (MONDAY, '[$-411]ggge"年"m"月"d"日"(aaa)', "平成18年9月11日(月)"),
        (MONDAY, "[$-404]e/m/d", "95/9/11"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (-0.25, "[h]:mm", "-6:00"),
        (61.26 / 86400, "mm:ss.0", "01:01.3"),
        (0.999999, "h:mm:ss", "0:00:00"),
        (59, "yyyy-mm-dd", "1900-02-28"),
        (61, "yyyy-mm-dd", "1900-03-01"),
        (-1234, "yyyy-mm-dd", "1896-08-13"),
        (20240131, "yyyy-mm-dd", "20240131"),
    ],
)
def test_a_number_is_as_displayed(value: float, code: str, shown: str) -> None:
    assert displayed(value, code) == shown


def test_the_1904_system_counts_from_another_day() -> None:
    assert displayed(MONDAY - 1462, "yyyy-mm-dd", is_1904=True) == "2006-09-11"


def test_text_has_a_section_of_its_own() -> None:
    assert NumberFormat('0;0;0;"No. "@').text("7a") == "No. 7a"
    assert NumberFormat("0.00").text("7a") == "7a"


@pytest.mark.parametrize(
    ("number", "locale", "shown"),
    [
        (14, "en_US", "2006-09-11"),
        (14, "zh_CN", "2006/9/11"),
        (57, "zh_CN", "2006年9月"),
        (57, "ja_JP", "H18.9.11"),
    ],
)
def test_a_builtin_format_depends_on_the_locale(number: int, locale: str, shown: str) -> None:
    assert displayed(MONDAY, builtin_code(number, locale)) == shown


def test_a_chinese_workbook_names_months_in_english_and_weekdays_in_chinese() -> None:
    assert NumberFormat("d-mmm AM/PM aaaa", locale="zh_CN").number(MONDAY) == "11-Sep PM 星期一"


PIECES = [*'0#?.,%/;@"\\_*ymdhsegb18 ', "E+", "[h]", "[>5]", "[$-411]", "[DBNum1]", "AM/PM", "General", "aaa"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.floats(), st.lists(st.sampled_from(PIECES), max_size=8))
def test_no_code_is_an_error(value: float, pieces: list[str]) -> None:
    assert isinstance(displayed(value, "".join(pieces)), str)
