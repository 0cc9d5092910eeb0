"""A canary: it fails if PyMuPDF or ONNX Runtime changes so that the patch no longer works."""

import json
import subprocess
import sys

# Records every session that is ever made, so that one made lazily or dropped again is seen too.
PROBE = """
import json
import onnxruntime, pymupdf
from pagelift.layout.detectors import model
from pagelift.pipeline.readers.pdf.text_layer import read_layer

threads = []
original_options = onnxruntime.SessionOptions
original_init = onnxruntime.InferenceSession.__init__

def recording_init(session, *args, **kwargs):
    original_init(session, *args, **kwargs)
    threads.append(session.get_session_options().intra_op_num_threads)

onnxruntime.InferenceSession.__init__ = recording_init

page = pymupdf.open().new_page()
for row, line in enumerate(["Port Ships Tons", "Leith 12 340", "Hull 7 95", "Cork 31 808", "Dover 4 61"]):
    for column, text in enumerate(line.split()):
        x, y = 100 + 90 * column, 100 + 16 * row
        page.draw_rect((x, y, x + 90, y + 16))
        page.insert_text((x + 4, y + 11), text, fontsize=9)
regions = model.find_regions(page, read_layer(page))
print(json.dumps({
    "has_grid": any(region.grid for region in regions),
    "threads": threads,
    "is_restored": onnxruntime.SessionOptions is original_options,
}))
"""


def test_every_session_has_one_thread_and_the_options_are_restored():
    run = subprocess.run([sys.executable, "-c", PROBE], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout.splitlines()[-1])
    assert report["has_grid"], "the table model did not run"
    assert set(report["threads"]) == {1}
    assert report["is_restored"]
