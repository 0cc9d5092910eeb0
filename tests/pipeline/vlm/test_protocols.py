import pytest
from loguru import logger

from pagelift.pipeline import EngineError
from pagelift.pipeline.vlm.protocols.granite.protocol import GraniteProtocol
from pagelift.pipeline.vlm.protocols.mineru.protocol import MineruProtocol
from pagelift.pipeline.vlm.protocols.paddle.protocol import PaddleProtocol
from pagelift.pipeline.vlm.protocols.registry import protocol_for


@pytest.mark.parametrize(
    ("architecture", "name", "expected", "warnings"),
    [
        ("idefics3", "ibm-granite/granite-docling-258M", GraniteProtocol, 0),
        ("qwen2_vl", "opendatalab/MinerU2.5-2509-1.2B", MineruProtocol, 0),
        ("qwen2_vl", "models/our-fine-tune", MineruProtocol, 1),
        ("paddleocr_vl", "PaddlePaddle/PaddleOCR-VL-1.6", PaddleProtocol, 0),
    ],
)
def test_a_protocol_is_chosen_by_the_model_and_a_guess_is_announced(architecture, name, expected, warnings):
    heard = []
    handler = logger.add(heard.append)
    try:
        assert isinstance(protocol_for(architecture, name), expected)
    finally:
        logger.remove(handler)
    assert len(heard) == warnings


def test_an_architecture_without_a_protocol_is_refused_by_name():
    with pytest.raises(EngineError, match="a-chat-model is not a document model"):
        protocol_for("llama", "a-chat-model")
