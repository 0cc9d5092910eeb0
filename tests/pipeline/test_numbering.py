import pytest

from pagelift.pipeline.text.numbering import heading_readings, in_sequence, readings


@pytest.mark.parametrize(
    ("text", "label", "values"),
    [
        ("2.1. Scope", "2.1.", (2, 1)),
        ("2 Methods", "2", (2,)),
        ("B.3 Proofs", "B.3", (2, 3)),
        ("IV-A Data", "IV-A", (4, 1)),
        ("Part II: Ships", "Part II:", (2,)),
        ("CHAPTER TWELVE", "CHAPTER TWELVE", (12,)),
        ("Section 2.01 Rent", "Section 2.01", (2, 1)),
        ("Appendix B", "Appendix B", (2,)),
        ("第一百零三条 租金", "第一百零三条", (103,)),
        ("十二、附则", "十二、", (12,)),
        ("（二）款", "（二）", (2,)),
        ("3.2研究方法", "3.2", (3, 2)),
        ("(iv) flood", "(iv)", (4,)),
        ("③改建", "③", (3,)),
    ],
)
def test_numbers_are_read(text, label, values):
    number = heading_readings(text)[0]
    assert (number.label, number.values) == (label, values)


@pytest.mark.parametrize(
    "text", ["2026 in review", "3 ships", "1.5万元", "Particle A", "Part Of It", "U.S. law", ""]
)
def test_what_only_looks_like_a_number(text):
    assert not heading_readings(text)


@pytest.mark.parametrize(("before", "scheme"), [("(h) x", "(a)"), ("(b) x", "(i)")])
def test_a_letter_is_told_from_a_roman_numeral_by_what_came_before(before, scheme):
    assert in_sequence(map(readings, [before, "(i) y"]))[1].scheme == scheme
