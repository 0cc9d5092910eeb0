"""PDFs through a peer that reads only the text layer: `NAME OUT PDF...`. It imports nothing else."""

import sys
from collections.abc import Callable
from pathlib import Path


def _parser(name: str) -> Callable[[str], str]:
    if name == "liteparse":
        import liteparse

        parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
        return lambda path: str(parser.parse(path).text)
    import pymupdf4llm

    return lambda path: str(pymupdf4llm.to_markdown(path, use_ocr=False))


if __name__ == "__main__":
    parse = _parser(sys.argv[1])
    out = Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    for pdf in sys.argv[3:]:
        (out / f"{Path(pdf).stem}.md").write_text(parse(pdf), encoding="utf-8")
