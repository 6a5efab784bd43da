"""A source that delivers what a test hands it, for the logic that lies behind every device."""

import queue

import numpy as np

from tests.acquire.rigs import until
from workbench.acquire.source import Gap, Source, SourceSettings


class Scripted(Source):
    def __init__(self, count=1, rate_hz=1000.0, **settings):
        super().__init__("scripted", SourceSettings(**settings))
        self._layout = self.described([(f"ch{n + 1}", None) for n in range(count)], rate_hz)
        self._queue = queue.Queue()
        self._reads = 0

    def give(self, *pieces):
        """Returns once the feed has taken them in."""
        self._queue.put(
            [p if isinstance(p, Gap) else np.asarray(p, float).reshape(len(p), -1) for p in pieces]
        )
        until(self._queue.empty)
        reads = self._reads
        until(lambda: self._reads > reads, 5)

    def open(self):
        pass

    def read(self):
        self._reads += 1
        try:
            return self._queue.get(timeout=0.005)
        except queue.Empty:
            return []

    def close(self):
        pass

    def layout(self):
        return self._layout
