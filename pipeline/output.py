"""Writing a result so that each part is there whole or not at all."""

import re
import tempfile
from pathlib import Path

IMAGES = "images"
IMAGE_PATH = rf"^{IMAGES}/page-\d+-\d+\.(png|jpg)$"


def image_path(page: int, index: int, suffix: str) -> str:
    return f"{IMAGES}/page-{page}-{index}{suffix}"


def write_result(
    folder: Path, markdown: str, json: str, chunks: str | None, images: dict[str, bytes]
) -> Path:
    """Everything is staged before anything is replaced, and the Markdown appears last."""
    name = folder.resolve().name
    texts = {f"{name}.chunks.jsonl": chunks, f"{name}.json": json, f"{name}.md": markdown}
    files = images | {path: text.encode() for path, text in texts.items() if text is not None}
    (folder / IMAGES).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as staging:
        staged = {path: Path(staging, str(index)) for index, path in enumerate(files)}
        for path, content in files.items():
            staged[path].write_bytes(content)
        if chunks is None:  # an earlier run's would no longer match
            (folder / f"{name}.chunks.jsonl").unlink(missing_ok=True)
        for path in files:
            staged[path].replace(folder / path)
    for image in (folder / IMAGES).iterdir():  # an earlier run's figures go; anyone else's files stay
        if re.match(IMAGE_PATH, path := f"{IMAGES}/{image.name}") and path not in images:
            image.unlink()
    return folder / f"{name}.md"


def read_images(folder: Path, paths: list[str]) -> dict[str, bytes]:
    return {path: (folder / path).read_bytes() for path in paths if (folder / path).is_file()}
