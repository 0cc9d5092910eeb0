"""Canaries: these fail if a new PyMuPDF changes what the patches lean on."""

from pagelift.pipeline.readers.pdf import mupdf_patch
from tests.fixtures import new_pdf


def test_a_page_can_be_drawn_without_its_text_and_keeps_its_graphics():
    page = new_pdf().new_page(width=100, height=100)
    page.insert_text((10, 40), "H", fontsize=40)
    page.draw_rect((60, 60, 90, 90), fill=(0, 0, 0))
    commands = page.get_displaylist()
    for with_text, darkest in ((True, 0), (False, 255)):
        image = mupdf_patch.draw(commands, 1, with_text).pil_image().convert("L")
        assert image.crop((0, 0, 50, 50)).getextrema()[0] == darkest
        assert image.getpixel((75, 75)) == 0


def test_a_character_gets_the_box_of_its_ink_and_later_calls_do_not():
    page = new_pdf().new_page()
    page.insert_text((10, 40), ".", fontsize=20)

    def height(blocks):
        _, top, _, bottom = blocks[0]["lines"][0]["spans"][0]["chars"][0]["bbox"]
        return bottom - top

    assert height(mupdf_patch.blocks_with_ink_boxes(page, 0)) < 4
    assert height(page.get_text("rawdict")["blocks"]) >= 20
