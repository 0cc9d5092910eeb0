import pytest

from pagelift.pipeline.page_ranges import parse_ranges, select_pages


@pytest.mark.parametrize(
    ("text", "pages"),
    [(None, [1, 2, 3, 4]), ("3, 1-2,2", [1, 2, 3]), ("3-999999999", [3, 4]), ("2-", [2, 3, 4]), ("9", [])],
)
def test_selections_are_sorted_and_clamped(text, pages):
    assert select_pages(parse_ranges(text), 4) == pages


@pytest.mark.parametrize("text", ["", "0", "5-2", "1,,2", "-3", "a", "1-2-3", "²"])
def test_nonsense_is_refused(text):
    with pytest.raises(ValueError, match="page"):
        parse_ranges(text)
