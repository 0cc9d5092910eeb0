"""LoRA adapters run unmerged: each adds its own low-rank product to its own rows of a batch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor


class Factors(NamedTuple):
    """out += x @ down @ up"""

    down: Tensor  # [inputs, rank]
    up: Tensor  # [rank, outputs], with the adapter's scale in it


@dataclass(frozen=True, eq=False)
class AdapterWeights:
    id: int  # of one load: the same name gets another when it is loaded again
    factors: dict["LoraSlot", Factors]


class AdapterRows(NamedTuple):
    adapter: AdapterWeights
    rows: Tensor | None = None  # their indices, on the device; None for all


class LoraRouter:
    """One model's linear layers that take adapters, and the adapters of the batch that is running."""

    def __init__(self) -> None:
        self.slots: dict[LoraSlot, Callable[[Tensor], Tensor]] = {}  # each with its `Operators.place`
        self.batch: list[AdapterRows] = []

    @property
    def adapter_ids(self) -> tuple[int, ...]:
        """Part of the key of any result that is cached beyond one request."""
        return tuple(adapter.id for adapter, _ in self.batch)

    @contextmanager
    def applying(self, batch: list[AdapterRows]) -> Iterator[None]:
        self.batch = batch
        try:
            yield
        finally:
            self.batch = []


@dataclass(frozen=True, eq=False)
class LoraSlot:
    """The place of adapters in one linear layer, which may be several of the checkpoint's, stacked."""

    router: LoraRouter
    shapes: dict[str, tuple[int, ...]]  # of each stacked weight, by its name, in order

    @property
    def is_active(self) -> bool:
        """Whether an adapter in the running batch changes this layer, which then cannot run fused."""
        return any(self in adapter.factors for adapter, _ in self.router.batch)

    def around(
        self, product: Callable[[Tensor], Tensor], place: Callable[[Tensor], Tensor]
    ) -> Callable[[Tensor], Tensor]:
        """`product`, plus the adapters' updates. Only a layer that is built this way accepts an adapter."""
        router = self.router
        router.slots[self] = place

        def apply(x: Tensor) -> Tensor:
            out = product(x)
            for adapter, rows in router.batch:
                if factors := adapter.factors.get(self):
                    _add_update(out, x, factors, rows)
            return out

        return apply


def _add_update(out: Tensor, x: Tensor, factors: Factors, rows: Tensor | None) -> None:
    if rows is None:
        out += x @ factors.down @ factors.up
        return
    update = x.index_select(0, rows) @ factors.down @ factors.up
    out.index_put_((rows,), out.index_select(0, rows) + update)
