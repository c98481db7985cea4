"""A cache that is bounded in bytes as well as in entries, and is safe between threads."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cache(Generic[K, V]):
    """It forgets what was used longest ago. Whoever adds an entry says about how many bytes it holds."""

    def __init__(self, entries: int, size: int) -> None:
        self.most_entries, self.most_size, self.size = entries, size, 0
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: K) -> V | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: K, value: V, size: int) -> V:
        if size <= self.most_size:
            with self._lock:
                self.size += size - self._entries.pop(key, (value, 0))[1]
                self._entries[key] = value, size
                while len(self._entries) > self.most_entries or self.size > self.most_size:
                    self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.size = 0
