"""Work that is done again and again on the newest signal, without ever piling up."""

import time
from collections.abc import Callable
from typing import Any

from workbench.core.progress import Progress
from workbench.gui.jobs import Jobs


class Recurring:
    """It runs at most every `every_s`, and less often if it would take more than `share` of a core."""

    def __init__(self, jobs: Jobs, key: str, every_s: float, share: float) -> None:
        self._jobs, self._key, self._every_s, self._share = jobs, key, every_s, share
        self.restart()

    def restart(self) -> None:
        """Drop what is in hand, and be due at once."""
        self._jobs.cancel(self._key)
        self._next_s, self._position = 0.0, -1

    def is_due(self, position: int) -> bool:
        """Whether to run for a stream that has reached this position."""
        return position != self._position and time.monotonic() >= self._next_s

    def run(
        self,
        position: int,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        started_s, busy_s = time.monotonic(), 0.0
        self._next_s, self._position = float("inf"), position

        def timed(progress: Progress) -> Any:
            nonlocal busy_s
            before_s = time.thread_time()
            result = work(progress)
            busy_s = time.thread_time() - before_s
            return result

        def then(report: Callable[[Any], object]) -> Callable[[Any], None]:
            def finish(value: Any) -> None:
                # A first run also loads and compiles, which must not hold up the second for long.
                self._next_s = started_s + min(max(self._every_s, busy_s / self._share), 5.0)
                report(value)

            return finish

        self._jobs.submit(self._key, timed, then(done), then(failed))
