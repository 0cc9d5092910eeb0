"""Files through a peer that reads only their own text: `NAME OUT FILE...`. It imports nothing else."""

import sys
from collections.abc import Callable
from pathlib import Path


def _parser(name: str) -> Callable[[str], str]:
    if name == "liteparse":
        import liteparse

        parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
        return lambda path: str(parser.parse(path).text)
    if name == "markitdown":
        import markitdown

        converter = markitdown.MarkItDown()
        return lambda path: str(converter.convert(path).markdown)
    import pymupdf4llm

    return lambda path: str(pymupdf4llm.to_markdown(path, use_ocr=False))


if __name__ == "__main__":
    parse = _parser(sys.argv[1])
    out = Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    for file in sys.argv[3:]:
        (out / f"{Path(file).stem}.md").write_text(parse(file), encoding="utf-8")
