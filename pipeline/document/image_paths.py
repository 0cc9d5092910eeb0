"""Where a document's images are, relative to its Markdown."""

IMAGES = "images"
IMAGE_PATH = rf"^{IMAGES}/page-\d+-\d+\.(png|jpg)$"


def image_path(page: int, index: int, suffix: str) -> str:
    return f"{IMAGES}/page-{page}-{index}{suffix}"
