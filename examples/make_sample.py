"""Build sample.pdf from sample.typ, with its last page as a scan.

Needs `pip install typst` and the font WenQuanYi Micro Hei (`fonts-wqy-microhei` in Debian).
"""

import io
from pathlib import Path

import numpy as np
import pymupdf
import typst
from PIL import Image, ImageFilter

HERE = Path(__file__).parent


def scanned(page: pymupdf.Page) -> bytes:
    """Slightly askew, soft and grainy, on off-white paper."""
    image = page.get_pixmap(dpi=150).pil_image().convert("L")
    image = image.rotate(0.4, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))
    grain = np.random.default_rng(0).normal(0, 2, image.size[::-1])
    jpeg = io.BytesIO()
    Image.fromarray((np.asarray(image) * 0.88 + 18 + grain).astype(np.uint8)).save(jpeg, "JPEG", quality=60)
    return jpeg.getvalue()


def main() -> None:
    source, sample = pymupdf.open(stream=typst.compile(str(HERE / "sample.typ"))), pymupdf.open()
    sample.insert_pdf(source, to_page=len(source) - 2)
    page = sample.new_page(width=source[-1].rect.width, height=source[-1].rect.height)
    page.insert_image(page.rect, stream=scanned(source[-1]))
    sample.save(HERE / "sample.pdf", garbage=4, deflate=True)


if __name__ == "__main__":
    main()
