"""Work that is longer than a frame, off the GUI thread, with progress and cancelling."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress

Result = TypeVar("Result")

CANCELLED = "Cancelled."
LIBRARIES = ("scipy.fft", "scipy.signal", "scipy.io", "numba", "sklearn.svm", "sklearn.model_selection")
_LONGEST_PAINT_S = 0.04
_importing = threading.Lock()


def import_libraries() -> None:
    """Two threads that import these at once can each be handed the other's half-made module."""
    with _importing:
        for name in LIBRARIES:
            import_module(name)


@dataclass(eq=False)
class Job:
    key: str
    title: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    started: float = 0.0
    fraction: float | None = None
    message: str = ""
    cancelled: bool = False
    thread: threading.Thread | None = None

    def progress(self, fraction: float, message: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction, self.message = fraction, message


class Jobs(QObject):
    """Runs one job per key at a time. Of those that wait under a key, only the newest is kept."""

    changed = Signal()
    problem = Signal(str)
    """The message of a job that failed and had no `failed` of its own."""
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        key: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object] | None = None,
        *,
        title: str = "",
        interrupt: bool = True,
    ) -> None:
        """Run `work(progress)` on a thread, then `done(result)` or `failed(message)` on the GUI thread.

        A running job with this key is cancelled and never reports. With `interrupt=False` it finishes and
        reports first, which keeps a view moving during a drag. A job with a `title` is shown in the status
        bar, where the user can cancel it; `failed` then gets `CANCELLED`.
        """
        if self._closed:
            return
        self._waiting[key] = Job(key, title, work, done, failed)
        if key not in self._running:
            self._start(key)
        elif interrupt:
            self._running[key].cancelled = True

    def cancel(self, key: str) -> None:
        """Drop the work under this key. It never reports."""
        self._waiting.pop(key, None)
        if key in self._running:
            self._running[key].cancelled = True
        if not self._closed:  # A page that was still being built can outlive its window.
            self.changed.emit()

    def cancel_shown(self) -> None:
        """Cancel for the user, and tell each job's owner."""
        for job in self.shown():
            self.cancel(job.key)
            if job.failed:
                job.failed(CANCELLED)

    def shown(self) -> list[Job]:
        jobs = {key: job for key, job in self._running.items() if not job.cancelled}
        return [job for job in (self._waiting | jobs).values() if job.title]

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def shutdown(self, patience_s: float = 20.0) -> None:
        """Cancel everything, and wait for work that cannot stop halfway, such as a save."""
        self._closed = True
        for key in list(self._running):
            self.cancel(key)
        deadline = time.monotonic() + patience_s
        for job in self._running.values():
            if job.thread:
                job.thread.join(max(0.0, deadline - time.monotonic()))

    def _start(self, key: str) -> None:
        job = self._running[key] = self._waiting.pop(key)
        job.started = time.monotonic()
        painted = threading.Event()
        QTimer.singleShot(0, self, painted.set)
        job.thread = threading.Thread(target=self._run, args=(job, painted), name=key, daemon=True)
        job.thread.start()
        self.changed.emit()

    def _run(self, job: Job, painted: threading.Event) -> None:
        # What asked for the work usually repaints too, which takes twice as long beside a busy thread.
        painted.wait(_LONGEST_PAINT_S)
        result, error = None, None
        try:
            import_libraries()
            result = job.work(job.progress)
        except Exception as raised:
            error = raised
        with suppress(RuntimeError):  # The dialog that owned these jobs may be gone.
            self._ended.emit(job, result, error)

    def _deliver(self, job: Job, result: Any, error: Exception | None) -> None:
        del self._running[job.key]
        if job.key in self._waiting:
            self._start(job.key)
        self.changed.emit()
        if job.cancelled:
            return
        report = job.failed or self.problem.emit
        if error is None:
            job.done(result)
        elif isinstance(error, WorkbenchError):
            report(str(error))
        elif isinstance(error, MemoryError):
            report("There is not enough memory for this. Close some recordings, or select a shorter part.")
        else:
            report("An unexpected error stopped this work.")
            sys.excepthook(type(error), error, error.__traceback__)
