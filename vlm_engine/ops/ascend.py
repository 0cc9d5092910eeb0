"""The operators on Ascend A2 and A3, through torch_npu's public fused ones, which need contiguous inputs."""

from functools import cached_property
from itertools import accumulate

import torch
import torch_npu
from torch import Tensor

from .kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding
from .plain import Operators

# Values of `sparse_mode`.
UNMASKED = 0
CAUSAL_FROM_BOTTOM_RIGHT = 3
MASK_SIDE = 2048  # the causal mask is a pattern of this size, whatever the lengths


class AscendOperators(Operators):
    FUSED = ("rms_norm", "swiglu", "rotate", "store", "attend_images", "attend_prefill", "attend_decode")

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        normed: Tensor = torch_npu.npu_rms_norm(x.contiguous(), weight, eps)[0]
        return normed

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        gated: Tensor = torch_npu.npu_swiglu(gate_and_up.contiguous(), dim=-1)
        return gated

    def rotate(self, x: Tensor, rotary: RotaryEmbedding) -> Tensor:
        cos, sin = (torch.cat([half, half], dim=-1)[None, :, None] for half in rotary)
        rotated: Tensor = torch_npu.npu_rotary_mul(x.to(cos.dtype).contiguous()[None], cos, sin)
        return rotated[0].to(x.dtype)

    def store(self, keys: Tensor, values: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> None:
        torch_npu.npu_scatter_pa_kv_cache(
            keys.contiguous(), values.contiguous(), *cache, metadata.slots, cache_mode="Norm"
        )

    def attend_images(self, queries: Tensor, keys: Tensor, values: Tensor, lengths: list[int]) -> Tensor:
        return _varlen_attention((queries, keys, values), lengths, lengths, None)

    def attend_prefill(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        lengths = [segment.length for segment in metadata.segments]
        contexts = [segment.context for segment in metadata.segments]
        keys, values = self.read(cache, metadata.context_slots)
        return _varlen_attention((queries, keys, values), lengths, contexts, self._causal_mask)

    def attend_decode(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        """In the BSH layout, since heads of 64 are not documented for TND here."""
        # It wants as many blocks in the cache as its rows read in all, though a proposal's rows share theirs.
        blocks_read = (metadata.host_positions // metadata.block_size + 1).sum()
        if blocks_read > len(cache.keys):
            return self.attend_prefill(queries, cache, metadata)
        rows, heads, size = queries.shape
        out: Tensor = torch_npu.npu_fused_infer_attention_score(
            queries.contiguous().view(rows, 1, heads * size),
            cache.keys.flatten(2),
            cache.values.flatten(2),
            actual_seq_lengths_kv=(metadata.host_positions + 1).tolist(),
            block_table=metadata.row_tables,
            num_heads=heads,
            num_key_value_heads=cache.keys.shape[2],
            scale=size**-0.5,
            input_layout="BSH",
            block_size=metadata.block_size,
        )[0]
        return out.view(queries.shape)

    @cached_property
    def _causal_mask(self) -> Tensor:
        """True leaves a key out: the opposite of PyTorch's convention."""
        return torch.ones(MASK_SIDE, MASK_SIDE, dtype=torch.bool).triu(1).to(self.device)


def _varlen_attention(
    qkv: tuple[Tensor, ...], lengths: list[int], contexts: list[int], mask: Tensor | None
) -> Tensor:
    """Attention over packed sequences. It takes any head size, so neither 64 nor 80 needs padding."""
    _, heads, size = qkv[0].shape
    out: Tensor = torch_npu.npu_fusion_attention(
        *(x.contiguous() for x in qkv),
        heads,
        "TND",
        atten_mask=mask,
        scale=size**-0.5,
        actual_seq_qlen=list(accumulate(lengths)),
        actual_seq_kvlen=list(accumulate(contexts)),
        sparse_mode=UNMASKED if mask is None else CAUSAL_FROM_BOTTOM_RIGHT,
    )[0]
    return out
