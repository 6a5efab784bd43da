"""Work that is done again and again on the newest signal, without ever piling up."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.threads import work_alone

LONGEST_REST_S = 5.0
"""A first run also loads and compiles, which must not hold up the second for long."""


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    before_s = time.thread_time()
    return work(), time.thread_time() - before_s


class Recurring:
    """It runs at most every `every_s`, and less often if it would take more than `share` of a core.

    Unlike a job it keeps one thread, and uses no other. Starting a thread makes the window wait, and
    several of them would leave no core to paint on.
    """

    def __init__(self, name: str, every_s: float, share: float) -> None:
        self._worker = ThreadPoolExecutor(1, name, work_alone)
        self._every_s, self._share = every_s, share
        self._future: Future | None = None
        self.restart()

    def restart(self) -> None:
        """Drop what is in hand, and be due at once."""
        if self._future:
            self._future.cancel()
        self._future, self._next_s, self._position = None, 0.0, -1

    def poll(self, position: int) -> bool:
        """Report a finished run. Returns whether to run again, now that the stream is at `position`."""
        if self._future and self._future.done():
            future, self._future = self._future, None
            try:
                result, busy_s = future.result()
            except WorkbenchError as error:
                self._next_s = self._started_s + self._every_s
                self._failed(str(error))
            except Exception:
                self._failed("An unexpected error stopped this work.")  # An old result must not stay on show.
                raise
            else:
                self._next_s = self._started_s + min(max(self._every_s, busy_s / self._share), LONGEST_REST_S)
                self._done(result)
        return position != self._position and time.monotonic() >= self._next_s

    def run(
        self,
        position: int,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        self._started_s, self._next_s, self._position = time.monotonic(), math.inf, position
        self._done, self._failed = done, failed
        self._future = self._worker.submit(_timed, work)
