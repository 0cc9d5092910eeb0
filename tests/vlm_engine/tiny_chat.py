"""Small chat models and LoRA adapters with random weights, and transformers and peft as their oracles."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from benchmarks.random_checkpoint import tiny_tokenizer
from pagelift.vlm_engine import Message, Request
from tests.vlm_engine.tiny import Oracle

# It uses what the templates of Llama 2 and 3 do, and takes a message's content as a string.
TEMPLATE = """{{ bos_token }}{{ strftime_now('%%') }}
{% if tools is not none %}{{ raise_exception('there are tools') }}{% endif %}
{% for m in messages %}
    {% if m.role == 'system' and not loop.first %}{{ raise_exception('system goes first') }}{% endif %}
    {% if not m.content %}{% continue %}{% endif %}
    {% generation %}{{ m.role | tojson + '<' | tojson }}{{ ' ' + m.content | trim }}{% endgeneration %}
    {{- eos_token }}
{% endfor %}
{% if add_generation_prompt %}assistant:{% endif %}"""


def question(text, max_tokens=20, adapter=None):
    return Request((Message("user", (text,)),), max_tokens, adapter=adapter)


def save_tiny_chat(folder, model_type, **settings):
    tokenizer = tiny_tokenizer()
    tokenizer.bos_token = "<turn>"
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes |= {"num_key_value_heads": 2, "max_position_embeddings": 1024, "vocab_size": len(tokenizer)}
    tokens = {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": tokenizer.bos_token_id}
    config = AutoConfig.for_model(model_type, initializer_range=0.2, **sizes | tokens | settings)
    torch.manual_seed(1)
    model = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.ndim == 1:  # norms and biases start as ones and zeros, which would hide mistakes
                parameter += 0.1 * torch.randn_like(parameter)
        model.lm_head.weight[tokenizer.eos_token_id] = 0  # so that no answer ends too soon to prove anything
    model.save_pretrained(folder)
    return folder


class ChatOracle(Oracle):
    def __init__(self, folder):
        self.model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)

    def inputs(self, request):
        turns = [{"role": message.role, "content": "\n".join(message.parts)} for message in request.messages]
        return self.tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")


def with_adapter(oracle, folder, seed, **options):
    """Saves a random adapter, and gives the oracle, which now runs it unmerged."""
    torch.manual_seed(seed)
    config = LoraConfig(**{"r": 4, "target_modules": "all-linear", "init_lora_weights": False} | options)
    get_peft_model(oracle.model, config).save_pretrained(folder, save_embedding_layers=False)
    return oracle
