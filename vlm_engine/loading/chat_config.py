"""What a chat model's `config.json` may ask for. Anything else is refused before its weights are fetched."""

from typing import Any

from .model_files import rope_settings

# The values that the decoder implements. A setting that is absent or null has its default.
SUPPORTED: dict[str, tuple[Any, ...]] = {
    "architectures": (["LlamaForCausalLM"], ["LLaMAForCausalLM"], ["Qwen2ForCausalLM"]),
    "hidden_act": ("silu",),
    "rope_type": ("default", "linear", "llama3"),
    "partial_rotary_factor": (1,),
    "rope_interleaved": (False,),
    "use_sliding_window": (False,),
    "dual_chunk_attention_config": (),
    "quantization_config": (),
    "quantization": (),  # MLX's
}
MAX_SHOWN_LENGTH = 80


def unsupported_setting(config: dict[str, Any]) -> str | None:
    """The first setting that the engine cannot obey, with its value."""
    settings = config | rope_settings(config)
    for name, supported in SUPPORTED.items():
        value = settings.get(name)
        if value is not None and value not in supported:
            return f"{name} = {str(value)[:MAX_SHOWN_LENGTH]}"
    return None
