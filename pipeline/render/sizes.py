"""How long a text is: in characters, or in the tokens of a named tokenizer."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from ..disk import expand_home

Measure = Callable[[str], int]

TOKENIZER_FILE = "tokenizer.json"
CACHED_TOKENIZERS = 4


@lru_cache(CACHED_TOKENIZERS)
def measure_of(tokenizer: str | None) -> Measure:
    """`tokenizer` is a tokenizer.json, its folder, or a model's name on Hugging Face. Raises `ValueError`.

    Special tokens count, since they take room in a model's window too.
    """
    if tokenizer is None:
        return len
    from tokenizers import Tokenizer

    try:
        loaded = Tokenizer.from_file(_file_of(tokenizer))
    except Exception as error:  # the hub and the library each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(
            f"cannot load the tokenizer {tokenizer} ({cause}); "
            f"give a {TOKENIZER_FILE}, or the name of a model on Hugging Face that has one"
        ) from error
    loaded.no_truncation()  # either would make every text seem to be of one length
    loaded.no_padding()
    return lambda text: len(loaded.encode(text))


def _file_of(tokenizer: str) -> str:
    path = Path(expand_home(tokenizer))
    if path.is_dir():
        return str(path / TOKENIZER_FILE)
    if path.suffix == ".json" or path.is_absolute() or path.exists():
        return str(path)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(tokenizer, TOKENIZER_FILE)
    return cached if isinstance(cached, str) else hf_hub_download(tokenizer, TOKENIZER_FILE)
