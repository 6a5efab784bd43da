"""The last seconds of a stream. One thread appends; any number read, each at its own pace."""

import copy
import threading
import time
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from workbench.acquire.source import Gap
from workbench.core.recording import Samples


@dataclass(frozen=True, eq=False)
class Stretch:
    """A copy of part of the stream. Positions count the samples received since it began."""

    start: int
    samples: Samples
    """Shape (channels, samples)."""
    gaps: tuple[tuple[int, Gap], ...]
    """Each gap, with the position of the sample that follows it."""

    @property
    def stop(self) -> int:
        return self.start + self.samples.shape[1]


class Ring:
    def __init__(self, channels: int, capacity: int, dtype: DTypeLike) -> None:
        self.capacity = capacity
        self.total = 0
        """How many samples have been appended."""
        self.appended_s = time.time()
        self._samples = np.empty((channels, capacity), dtype)
        self._gaps: deque[tuple[int, Gap]] = deque()
        self._lock = threading.Lock()

    def append(self, block: Samples, gaps: list[Gap]) -> None:
        """Add a block of shape (samples, channels), and the gaps that come before it."""
        kept = block[-self.capacity :].T
        with self._lock:
            self._gaps.extend((self.total, gap) for gap in gaps)
            self.total, self.appended_s = self.total + len(block), time.time()
            at = (self.total - kept.shape[1]) % self.capacity
            fits = min(kept.shape[1], self.capacity - at)
            self._samples[:, at : at + fits] = kept[:, :fits]
            self._samples[:, : kept.shape[1] - fits] = kept[:, fits:]
            while self._gaps and self._gaps[0][0] < self.total - self.capacity:
                self._gaps.popleft()

    def frozen(self) -> "Ring":
        """A copy that stays as this one is now."""
        with self._lock:
            still = copy.copy(self)
            still._samples, still._gaps = self._samples[:, : self.total].copy(), self._gaps.copy()
        return still

    def read(self, start: int, stop: int | None = None, channels: slice = slice(None)) -> Stretch:
        """As much of `start` to `stop` as has arrived and is still held."""
        with self._lock:
            start = min(max(start, self.total - self.capacity, 0), self.total)
            stop = self.total if stop is None else min(max(stop, start), self.total)
            at = start % self.capacity
            head = self._samples[channels, at : at + stop - start]
            tail = self._samples[channels, : stop - start - head.shape[1]]
            gaps = []
            for position, gap in reversed(self._gaps):
                if position < start:
                    break
                if position < stop:
                    gaps.append((position, gap))
            return Stretch(start, np.concatenate((head, tail), axis=1), tuple(reversed(gaps)))
