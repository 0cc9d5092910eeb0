import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.pipeline.page_ranges import format_ranges, parse_ranges, select_pages


@pytest.mark.parametrize(
    ("text", "pages"),
    [(None, [1, 2, 3, 4]), ("3, 1-2,2", [1, 2, 3]), ("3-999999999", [3, 4]), ("2-", [2, 3, 4]), ("9", [])],
)
def test_selections_are_sorted_and_clamped(text, pages):
    assert list(select_pages(parse_ranges(text), 4)) == pages


@pytest.mark.parametrize(
    "text",
    [
        *(f"1{dash}3,5" for dash in "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d~\uff5e\u301c\u30fc"),
        *(f"1-3{comma}5" for comma in "\uff0c\u3001; \u3000"),
        "\uff11\uff0d\uff13\uff0c\uff15",
        " 1 - 3 , 5 ",
        "1-3,5,",
        "1 2 3, 5 , ",
    ],
)
def test_a_selection_is_taken_as_people_type_it(text):
    assert list(select_pages(parse_ranges(text), 200)) == [1, 2, 3, 5]


@pytest.mark.parametrize("text", ["", ",", " ", "1.5", "0", "5-2", "1,,2", "-3", "a", "1-2-3", "²"])
def test_nonsense_is_refused(text):
    with pytest.raises(ValueError, match="page"):
        parse_ranges(text)


@given(st.text("0123459-, \n²x", max_size=12))
def test_any_text_is_refused_clearly_or_selects_what_it_says(text):
    try:
        ranges = parse_ranges(text)
    except ValueError as error:
        assert "; " in str(error)
    else:
        pages = list(select_pages(ranges, 60))
        assert pages == [number for number in range(1, 61) if any(number in each for each in ranges)]
        assert not pages or list(select_pages(parse_ranges(format_ranges(pages)), 60)) == pages
