"""A font whose map gives no language at all is found out."""

import pytest

from tests.fixtures import PROSE, new_pdf, write
from tests.pipeline.vlm.test_trust import SECOND, with_font_map

LETTERS = sorted(set(SECOND) - {" "})


def serial(letter):
    return chr(ord("!") + LETTERS.index(letter)) if letter != " " else letter


def accented(letter):
    return chr(0xE0 + LETTERS.index(letter)) if letter != " " else letter


def codes(document):
    return [finding.code for finding in document.pages[0].findings]


@pytest.mark.parametrize("meaning", [serial, accented])
def test_a_block_of_nonsense_is_a_finding(convert, meaning):
    assert codes(convert(with_font_map(meaning))) == ["garbled_font"]


@pytest.mark.parametrize("meaning", [serial, accented])
def test_a_page_of_nonsense_is_unread(convert, meaning):
    document = convert(with_font_map(meaning, " ".join([SECOND] * 6)))
    assert (codes(document), document.blocks) == (["no_text_layer"], [])


@pytest.mark.parametrize(
    "text",
    [
        """if (!a && b["c"] % 2) { $d = *e + f('#', -1.0/2); } else { while (x <= y) print "@z"; }""",
        "Signs such as !\"#$%&'()*+,-./ are allowed in a password. " + PROSE,
        "Où est l'élève âgé? À côté du théâtre, près de la forêt; ça dépend. Größe über señor. " * 2,
        "=" * 40 + " **** 1234 **** " + "-" * 40,
    ],
)
def test_signs_and_accents_in_sound_text_are_no_nonsense(convert, text):
    pdf = new_pdf()
    write(pdf.new_page(), text, 72, 200)
    assert codes(convert(pdf)) == []
