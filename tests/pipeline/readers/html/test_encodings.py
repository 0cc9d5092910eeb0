"""A page's bytes give its text, or a finding."""

import pytest

from .pages import codes, read

CHINESE = "港口今天上午开放，所有的船只都可以进入，我们欢迎大家。"
RUSSIAN = "Порт открыт сегодня утром, и все корабли могут войти."
TEXTS = {
    "gbk": CHINESE,
    "big5": "港口今天上午開放，所有的船隻都可以進入，我們歡迎大家。",
    "shift_jis": "港は今朝から開いています。すべての船が入ることができます。",
    "cp1251": RUSSIAN,
    "cp1252": "Le café du port était fermé – “déjà” à midi.",
}


@pytest.mark.parametrize(
    ("head", "text", "codec"),
    [
        ("", CHINESE, "utf-8"),
        ("", CHINESE, "utf-16"),
        ("", CHINESE, "utf-16-be"),
        ("", CHINESE, "utf-32"),
        ("<meta charset=cp932>", TEXTS["shift_jis"], "cp932"),
        ("<meta charset=koi8-r>", CHINESE, "utf-8-sig"),
        ("<meta charset=latin1>", CHINESE, "utf-8"),
        ("<meta http-equiv=Content-Type content='text/html; charset=gb2312'>", CHINESE + "镕", "gbk"),
        ("<meta charset=latin1>", "“5 €”", "cp1252"),
        ("<meta charset=utf-16>", "plain", "ascii"),
        ("<!-- <meta charset=gbk> --><meta charset=bogus><meta charset=koi8-r>", RUSSIAN, "koi8-r"),
        ("<?xml version='1.0' encoding='windows-1251'?>", RUSSIAN, "cp1251"),
        ("", TEXTS["shift_jis"], "iso-2022-jp"),
    ],
)
def test_a_certain_encoding_has_no_finding(head, text, codec):
    page = read(f"{head}<p>{text}".encode(codec))
    assert ([block.text for block in page.blocks], codes(page)) == ([text], [])


@pytest.mark.parametrize("head", ["", "<meta charset=utf-8>"])
@pytest.mark.parametrize("codec", TEXTS)
def test_a_guess_is_right_and_is_reported(head, codec):
    page = read(f"{head}<p>{TEXTS[codec]}".encode(codec))
    assert (page.blocks[0].text, codes(page)) == (TEXTS[codec], ["encoding_doubtful"])


def test_a_western_label_on_another_script_is_overruled():
    page = read(f"<meta charset=iso-8859-1><p>{RUSSIAN}".encode("cp1251"))
    assert (page.blocks[0].text, codes(page)) == (RUSSIAN, ["encoding_doubtful"])


@pytest.mark.parametrize("head", ["", "<meta charset=utf-8>"])
def test_a_stray_byte_costs_only_itself(head):
    page = read(f"{head}<p>{CHINESE}".encode() + b"\xff.")
    assert (page.blocks[0].text, set(codes(page))) == (f"{CHINESE}\ufffd.", {"encoding_doubtful"})


def test_the_container_outranks_the_page():
    assert read(f"<meta charset=gbk><p>{RUSSIAN}".encode("koi8-r"), "koi8-r").blocks[0].text == RUSSIAN
