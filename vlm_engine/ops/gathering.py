"""Paged attention for a whole decode batch in one call of plain PyTorch, by gathering each row's blocks."""

import torch
from torch import Tensor

from .kv_cache import AttentionMetadata, LayerCache
from .plain import Operators


class GatheringOperators(Operators):
    FUSED: tuple[str, ...] = ("attend_decode",)

    def store(self, keys: Tensor, values: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> None:
        """Store zero for NaN and infinity: other rows read these slots as padding, and masks pass NaN."""
        super().store(self.finite(keys), self.finite(values), cache, metadata)

    def finite(self, x: Tensor) -> Tensor:
        return x.nan_to_num(0, 0, 0)

    def attend_decode(self, queries: Tensor, cache: LayerCache, metadata: AttentionMetadata) -> Tensor:
        """It depends only on tensors on the device, so a graph can capture it."""
        rows, heads, size = queries.shape
        kv_heads = cache.keys.shape[2]
        blocks = metadata.row_tables.flatten()
        keys = cache.keys.index_select(0, blocks).view(rows, -1, kv_heads, size).transpose(1, 2)
        values = cache.values.index_select(0, blocks).view(rows, -1, kv_heads, size).transpose(1, 2)
        key_positions = torch.arange(keys.shape[2], dtype=torch.int32, device=self.device)
        visible = (key_positions <= metadata.positions[:, None])[:, None, None]
        # The query heads that share a key head go as one short sequence, so the keys need no copies.
        grouped = queries.reshape(rows, kv_heads, heads // kv_heads, size)
        return self.attention(grouped, keys, values, visible).reshape(queries.shape)
