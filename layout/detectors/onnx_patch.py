"""The one patch of ONNX Runtime: PyMuPDF's layout models are loaded with one thread each.

Pages run in parallel already, and idle ONNX threads spin. PyMuPDF has no setting for this, and makes its
sessions while `pymupdf.layout` is imported. The patch lasts only as long as that import.
"""

import functools
import importlib


@functools.cache
def load_layout_models() -> None:
    import onnxruntime  # slow to import

    original = onnxruntime.SessionOptions

    def one_thread() -> object:
        options = original()
        options.intra_op_num_threads = 1
        return options

    onnxruntime.SessionOptions = one_thread
    try:
        importlib.import_module("pymupdf.layout")
    finally:
        onnxruntime.SessionOptions = original
