"""A worker's LoRA adapters: putting one on the device, and finding each one's rows in a batch."""

from collections import defaultdict

import safetensors.torch
import torch
from torch import Tensor

from ..errors import RequestError
from ..loading.lora import MERGE_REMEDY, Adapter
from ..ops.kv_cache import Segment
from ..ops.lora import AdapterRows, AdapterWeights, Factors, LoraRouter, LoraSlot
from ..ops.upload import upload
from ..runtime.ipc import AdapterLoaded


class AdapterStore:
    def __init__(self, router: LoraRouter) -> None:
        self._router = router
        self._loaded: dict[int, AdapterWeights] = {}

    def load(self, adapter: Adapter) -> AdapterLoaded:
        try:
            self._loaded[adapter.id] = self._place(adapter)
        except (
            Exception
        ) as error:  # safetensors and each device raise their own kinds, and the worker goes on
            return AdapterLoaded(
                adapter.id, RequestError(f"cannot load the adapter {adapter.folder}: {error}")
            )
        return AdapterLoaded(adapter.id, None)

    def _place(self, adapter: Adapter) -> AdapterWeights:
        adaptable = {name for slot in self._router.slots for name in slot.shapes}
        if others := sorted(adapter.updates.keys() - adaptable):
            raise RequestError(f"it changes {others[0]}, which takes no unmerged adapter; {MERGE_REMEDY}")
        tensors = safetensors.torch.load(adapter.content)
        factors = {}
        for slot, place in self._router.slots.items():
            if slot.shapes.keys() & adapter.updates.keys():
                down, up = _stacked_factors(slot, adapter, tensors)
                factors[slot] = Factors(place(down), place(up))
        return AdapterWeights(adapter.id, factors)

    def unload(self, adapter_id: int) -> None:
        self._loaded.pop(adapter_id, None)

    def get(self, adapter_id: int | None) -> AdapterWeights | None:
        if adapter_id is None:
            return None
        if adapter_id not in self._loaded:
            raise RequestError("a restarted worker could not load the adapter; check the free memory")
        return self._loaded[adapter_id]


def _stacked_factors(slot: LoraSlot, adapter: Adapter, tensors: dict[str, Tensor]) -> Factors:
    """One pair of factors for all the slot's layers. A layer that the adapter leaves alone has rank 0."""
    downs = []
    ups = []
    for name, (outputs, inputs) in slot.shapes.items():
        down = torch.zeros(0, inputs)
        up = torch.zeros(outputs, 0)
        if update := adapter.updates.get(name):
            down = tensors[update.down.key].float()
            up = update.scale * tensors[update.up.key].float()
        if up.shape != (outputs, len(down)) or down.shape[1] != inputs:
            raise RequestError("its file changed while it was read; load it again")
        if not (down.isfinite().all() and up.isfinite().all()):
            raise RequestError(f"its update of {name} holds NaN or infinity; check its training")
        downs.append(down.T)
        ups.append(up.T)
    return Factors(torch.cat(downs, dim=1), torch.block_diag(*ups))


def adapter_rows(
    adapters: list[AdapterWeights | None], segments: list[Segment], device: torch.device
) -> list[AdapterRows]:
    """Group a batch's rows by the adapter of their segment. Empty if none has one."""
    rows: defaultdict[AdapterWeights, list[int]] = defaultdict(list)
    total = segments[-1].rows.stop
    for adapter, segment in zip(adapters, segments, strict=True):
        if adapter:
            rows[adapter].extend(range(segment.rows.start, segment.rows.stop))
    return [
        AdapterRows(
            adapter, upload(torch.tensor(own, dtype=torch.int32), device) if len(own) < total else None
        )
        for adapter, own in rows.items()
    ]
