import json
import re

from pagelift.pipeline import ErrorCode
from pagelift.pipeline.document.findings import FindingCode
from pagelift.web.errors import ServiceCode
from pagelift.web.ui.page import STATIC


def test_every_code_has_a_chinese_sentence_and_no_sentence_is_left_over():
    sentences = json.loads((STATIC / "codes.zh.json").read_text("utf-8"))
    assert set(sentences) == {*FindingCode, *ErrorCode, *ServiceCode}
    for sentence in sentences.values():
        assert sentence.endswith("。") and not re.search(r"[一-鿿][,;:.]", sentence), sentence
