"""Small models with random weights, and transformers as the oracle for them."""

import numpy as np
import torch
from PIL import Image
from transformers import (
    AutoModelForImageTextToText,
    AutoProcessor,
    Idefics3Config,
    Idefics3ForConditionalGeneration,
    Idefics3Processor,
    PreTrainedTokenizerFast,
    Qwen2VLConfig,
    Qwen2VLForConditionalGeneration,
)
from transformers.models.idefics3.image_processing_pil_idefics3 import Idefics3ImageProcessorPil
from transformers.models.paddleocr_vl.image_processing_pil_paddleocr_vl import PaddleOCRVLImageProcessorPil
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

from benchmarks.random_checkpoint import QWEN_IMAGE, TEMPLATE, save_qwen_tokenizer, tiny_tokenizer
from pagelift.vlm_engine import Picture
from tests.vlm_engine.tiny_paddle import IMAGE as PADDLE_IMAGE

TILE = 32
PROCESSOR_PARTS = {
    "qwen2_vl": (Qwen2VLImageProcessorPil, QWEN_IMAGE),
    "paddleocr_vl": (PaddleOCRVLImageProcessorPil, PADDLE_IMAGE),
}


def noise(width, height, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8))


def save_tiny_idefics3(folder):
    tokenizer = tiny_tokenizer()
    pixels = Idefics3ImageProcessorPil(size={"longest_edge": 4 * TILE}, max_image_size={"longest_edge": TILE})
    Idefics3Processor(pixels, tokenizer, image_seq_len=4, chat_template=TEMPLATE).save_pretrained(folder)
    pixels.save_pretrained(folder)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.2}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.eos_token_id}
    decoder = {"model_type": "llama", "hidden_size": 64, "intermediate_size": 96, "num_key_value_heads": 2}
    config = Idefics3Config(
        text_config=sizes | ends | decoder | {"vocab_size": len(tokenizer), "max_position_embeddings": 1024},
        vision_config=sizes
        | {"hidden_size": 32, "intermediate_size": 48, "image_size": TILE, "patch_size": 8},
        scale_factor=2,
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        **ends,
    )
    return save_random(Idefics3ForConditionalGeneration, config, folder)


def save_tiny_qwen(folder):
    ids = save_qwen_tokenizer(folder)
    limits = {"shortest_edge": 4 * 64, "longest_edge": 48 * 64}
    Qwen2VLImageProcessorPil(patch_size=4, size=limits).save_pretrained(folder)
    rope = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [2, 3, 3]}
    text = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    text |= {"num_key_value_heads": 2, "max_position_embeddings": 1024, "vocab_size": len(tiny_tokenizer())}
    text |= {"rope_parameters": rope, "eos_token_id": ids.pop("eos_token_id"), "bos_token_id": None}
    vision = {"depth": 2, "embed_dim": 32, "num_heads": 2, "hidden_size": 64, "patch_size": 4}
    spread = {"initializer_range": 0.2}
    config = Qwen2VLConfig(text_config=text | spread, vision_config=vision | spread, **ids)
    return save_random(Qwen2VLForConditionalGeneration, config, folder)


def save_random(architecture, config, folder):
    torch.manual_seed(1)  # with which no answer in the tests ends too soon to prove anything
    model = architecture(config)
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.ndim == 1:  # norms and biases start as ones and zeros, which would hide mistakes
                parameter += 0.1 * torch.randn_like(parameter)
        model.lm_head.weight[config.image_token_id] = 0
    model.save_pretrained(folder)
    return folder


class QwenProcessor:
    """transformers' own parts, put together here because its processor wants torchvision for video."""

    def __init__(self, folder, pixels, image_token):
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
        self.pixels = pixels.from_pretrained(folder)
        self.image_token = image_token

    def apply_chat_template(self, turns, **options):
        return self.tokenizer.apply_chat_template(turns, tokenize=False, **options)

    def __call__(self, text, images, return_tensors):
        seen = self.pixels(images, return_tensors=return_tensors) if images else {}
        counts = [int(grid.prod()) // 4 for grid in seen.get("image_grid_thw", [])]
        parts = zip(text.split(self.image_token), [*counts, 0], strict=True)
        text = "".join(part + self.image_token * n for part, n in parts)
        inputs = self.tokenizer(text, return_tensors=return_tensors, return_token_type_ids=False)
        is_image = inputs.input_ids == self.tokenizer.convert_tokens_to_ids(self.image_token)
        inputs.update({**seen, "mm_token_type_ids": is_image.int()})
        return inputs


class Oracle:
    def __init__(self, folder):
        self.model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
        parts = PROCESSOR_PARTS.get(self.model.config.model_type)
        self.processor = QwenProcessor(folder, *parts) if parts else AutoProcessor.from_pretrained(folder)

    def inputs(self, request, **options):
        turns = [
            {
                "role": message.role,
                "content": [
                    {"type": "image"} if isinstance(part, Picture) else {"type": "text", "text": part}
                    for part in message.parts
                ],
            }
            for message in request.messages
        ]
        images = [part.image for m in request.messages for part in m.parts if isinstance(part, Picture)]
        text = self.processor.apply_chat_template(turns, add_generation_prompt=True)
        return self.processor(text=text, images=images or None, return_tensors="pt", **options)

    def greedy(self, request, generation=None, **options):
        """The answer's tokens and their log-probabilities, without the end token."""
        inputs = self.inputs(request, **options)
        out = self.model.generate(
            **inputs,
            max_new_tokens=request.max_tokens,
            do_sample=False,
            use_cache=True,
            **generation or {},
            output_logits=True,
            return_dict_in_generate=True,
        )
        tokens = out.sequences[0, inputs.input_ids.shape[1] :].tolist()
        if tokens[-1] in np.atleast_1d(self.model.generation_config.eos_token_id):
            tokens.pop()
        return tokens, [float(out.logits[i][0].log_softmax(-1)[token]) for i, token in enumerate(tokens)]
