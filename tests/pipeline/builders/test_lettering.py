from pagelift.pipeline import Kind
from pagelift.pipeline.builders.lettering import is_legible, lettering_of
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import block
from tests.layout.plain import words
from tests.pipeline.render.test_chunks import document


def centred(*labels):
    return [word for text, x, y in labels for word in words(text, x - 2.5 * len(text), y)]


def bars(title, left):
    return centred(
        (title, left + 50, 100),
        ("$9.3", left, 140),
        ("$6.0", left, 180),
        ("$5.8", left + 100, 170),
        ("2024", left, 220),
        ("2025", left + 100, 220),
    )


def test_each_value_follows_its_label_and_each_chart_its_title():
    values = ["2024: $9.3, $6.0", "2025: $5.8"]
    assert lettering_of(bars("Revenue", 100) + bars("Income", 350)) == ["Revenue", *values, "Income", *values]


def test_flat_bars_and_slices_are_paired_too():
    flat = centred(("Wool", 100, 100), ("3.3", 200, 100), ("Salt", 100, 130), ("12.5", 300, 130))
    assert lettering_of(flat) == ["Wool: 3.3", "Salt: 12.5"]
    pie = centred(("Retail", 200, 100), ("45%", 195, 130), ("Export", 100, 260), ("55%", 125, 235))
    assert lettering_of(pie) == ["Retail: 45%", "Export: 55%"]


def test_a_range_is_a_label_and_a_row_of_bare_labels_is_one_line():
    ages = centred(("12", 100, 150), ("31", 200, 120), ("0-14", 100, 200), ("15-64", 200, 200))
    assert lettering_of(ages) == ["0-14: 12", "15-64: 31"]
    months = [(name, 100 + 50 * step, 200) for step, name in enumerate(["Jan", "Feb", "Mar", "Apr"])]
    assert lettering_of(centred(*months)) == ["Jan, Feb, Mar, Apr"]


def test_ticks_and_stray_signs_are_left_out():
    upright = [(str(20 * step), 80, 200 - 30 * step) for step in range(4)]
    flat = [(text, 100 + 60 * step, 215) for step, text in enumerate(["0.1", "1", "10", "100"])]
    assert lettering_of(centred(*upright, *flat, ("(a)", 200, 90), ("Depth in metres", 190, 290))) == [
        "Depth in metres"
    ]


def test_lettering_is_text_under_the_picture_and_the_rest_is_alt_text():
    figure = block("0 50 # North 42", Kind.FIGURE, image="images/page-1-1.png", lettering=["#", "North: 42"])
    assert render_markdown([figure]) == "![0 50](images/page-1-1.png)\n\n\\#  \nNorth: 42\n"


def test_long_lettering_is_cut_into_chunks_with_the_picture_once():
    lines = [f"Harbour {number}: {number}%" for number in range(80)]
    figure = block(" ".join(lines), Kind.FIGURE, image="images/page-1-1.png", lettering=lines)
    text = "\n".join(chunk.text for chunk in document(figure).chunks(size=300))
    assert text.count("![") == 1
    assert [line.strip() for line in text.splitlines() if line.startswith("Harbour")] == lines


def test_labels_that_the_ocr_is_unsure_of_are_not_given_as_text():
    assert is_legible(words("LIBRARY TERRACE", 50, 100, confidence=0.999), 0.998)
    assert not is_legible(words("LIBRAI ERRACE", 50, 100, confidence=0.97), 0.94)
    assert is_legible(words("Library Terrace", 50, 100), 0.94)
