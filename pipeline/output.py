"""Writing a result so that each part is there whole or not at all."""

import re
import tempfile
from pathlib import Path

IMAGES = "images"
_OUR_IMAGE = re.compile(r"page-\d+-\d+\.(png|jpg)")


def image_path(page: int, index: int, suffix: str) -> str:
    return f"{IMAGES}/page-{page}-{index}{suffix}"


def write_result(folder: Path, markdown: str, json: str, images: dict[str, bytes]) -> Path:
    """Everything is staged before anything is replaced, and the Markdown appears last."""
    name = folder.resolve().name
    files = {**images, f"{name}.json": json.encode(), f"{name}.md": markdown.encode()}
    (folder / IMAGES).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as staging:
        staged = {path: Path(staging, str(index)) for index, path in enumerate(files)}
        for path, content in files.items():
            staged[path].write_bytes(content)
        for path in files:
            staged[path].replace(folder / path)
    for image in (folder / IMAGES).iterdir():  # an earlier run's figures go; anyone else's files stay
        if _OUR_IMAGE.fullmatch(image.name) and f"{IMAGES}/{image.name}" not in images:
            image.unlink()
    return folder / f"{name}.md"
