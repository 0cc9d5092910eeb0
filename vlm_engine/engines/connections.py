"""A bounded set of HTTP connections, lent out by priority.

httpcore's own pool scans all its requests and connections at every event, so its cost grows with the square
of the load. Here each connection has a client to itself, and requests wait in a heap.
"""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from httpx import AsyncClient


class Connections:
    """For one event loop. The first client is made at once, and the others as they are needed."""

    def __init__(self, new_client: Callable[[], AsyncClient], limit: int) -> None:
        self._new_client = new_client
        self._limit = limit
        self._clients = [new_client()]
        self._idle = list(self._clients)
        self._waiting: list[tuple[int, int, asyncio.Future[AsyncClient]]] = []
        self._arrivals = itertools.count()

    @asynccontextmanager
    async def borrow(self, priority: int) -> AsyncIterator[AsyncClient]:
        """Among those who wait, the lowest number goes first."""
        client = await self._take(priority)
        try:
            yield client
        finally:
            self._give_back(client)

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()

    async def _take(self, priority: int) -> AsyncClient:
        if self._idle:
            return self._idle.pop()
        if len(self._clients) < self._limit:
            self._clients.append(self._new_client())
            return self._clients[-1]
        turn: asyncio.Future[AsyncClient] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), turn))
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # it had just been given one
                self._give_back(turn.result())
            raise

    def _give_back(self, client: AsyncClient) -> None:
        while self._waiting:
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(client)
                return
        self._idle.append(client)
