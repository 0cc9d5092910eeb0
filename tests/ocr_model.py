"""`scripts/test-ocr-model`: from the rapidocr wheel to `det/` and `rec/`, as the makers lay them out."""

import sys
import zipfile
from pathlib import Path

import onnxruntime
import yaml

DETECTOR = {
    "Global": {"model_name": "PP-OCRv6_small_det"},
    "PostProcess": {"name": "DBPostProcess", "thresh": 0.2, "box_thresh": 0.45, "unclip_ratio": 1.4},
}


def lay_out(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        for part in ("det", "rec"):
            (folder / part).mkdir(parents=True, exist_ok=True)
            weights = archive.read(f"rapidocr/models/PP-OCRv6_{part}_small.onnx")
            (folder / part / "inference.onnx").write_bytes(weights)
    metadata = onnxruntime.InferenceSession(folder / "rec/inference.onnx").get_modelmeta().custom_metadata_map
    recogniser = {
        "Global": {"model_name": "PP-OCRv6_small_rec"},
        "PostProcess": {
            "name": "CTCLabelDecode",
            "character_dict": metadata["character"].rstrip("\n").split("\n"),
        },
    }
    for part, config in (("det", DETECTOR), ("rec", recogniser)):
        (folder / part / "inference.yml").write_text(
            yaml.safe_dump(config, allow_unicode=True), encoding="utf-8"
        )


if __name__ == "__main__":
    lay_out(sys.argv[1], Path(sys.argv[2]))
