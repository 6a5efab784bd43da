"""Starting the program."""

import gc
import sys
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench import dsp
from workbench.core.memory import reuse_freed_memory
from workbench.core.progress import Progress
from workbench.core.threads import CORES
from workbench.gui import crash
from workbench.gui.inspect.workspace import InspectWorkspace
from workbench.gui.pages import workspace_class
from workbench.gui.window import MainWindow
from workbench.gui.workspace import WORKSPACES

if TYPE_CHECKING:
    from workbench.gui.train.workspace import TrainWorkspace

LULL_MS = 80


def share_interpreter() -> GarbageCollector:
    """Keep the GUI thread quick and safe beside jobs, for as long as the result is held.

    Every repaint waits for the GIL many times, so a job must hand it over sooner than Python's usual
    5 ms. Qt aborts if a job's thread collects a widget, so only the GUI thread collects garbage.
    """
    reuse_freed_memory()
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.00005)  # Windows waits whole milliseconds.
    return GarbageCollector(interval=0.25)


def _load_inspect(progress: Progress) -> None:
    """Import now, in a job, what a first recording would otherwise wait for on the GUI thread."""
    from threadpoolctl import threadpool_limits

    from workbench.gui.files import loading  # noqa: F401
    from workbench.gui.inspect import analysis  # noqa: F401

    # BLAS threads spin between calls, and SciPy waits for its own with the GIL held. Leave the window a core.
    threadpool_limits(max(1, CORES - 1), "blas")


def _load_workspaces(progress: Progress) -> None:
    from workbench.gui.train.pages import TITLES, page_class
    from workbench.learn.explore import preview, stages  # noqa: F401

    for name in WORKSPACES:
        progress(0.0, "Starting")
        workspace_class(name)
    for page in TITLES:
        progress(0.0, "Starting")
        page_class(page)


def _load_kernels(progress: Progress) -> None:
    dsp.scalogram(np.zeros(2**14, np.float32), 1000.0, [10.0, 400.0], 16)


class _Loading(QObject):
    """Loads the program behind the window: first what a verdict needs, and the rest in each lull."""

    def __init__(self, window: MainWindow, inspect: InspectWorkspace) -> None:
        super().__init__(window)
        self._window, self._inspect, self._jobs = window, inspect, window.shell.jobs
        self._lulls = self._load_the_rest()
        self._timer = QTimer(self, interval=LULL_MS)
        self._timer.timeout.connect(self._go_on)
        QTimer.singleShot(50, self, self._begin)

    def _begin(self) -> None:
        self._jobs.submit("start", _load_inspect, self._prepare)
        self._timer.start()

    def _prepare(self, _: None) -> None:
        gc.freeze()
        self._inspect.prepare()

    def _go_on(self) -> None:
        if not self._window.shell.work.recordings:
            gc.freeze()  # What is loading lives for ever; frozen, it no longer slows each collection.
        if not self._jobs.busy and not QApplication.mouseButtons():
            next(self._lulls, None)

    def _load_the_rest(self) -> Iterator[None]:
        self._jobs.submit("start", _load_workspaces, lambda _: None)
        yield
        # These are too slow to be both built and painted at one click.
        self._window.pages.build("machines")
        yield
        train = cast("TrainWorkspace", self._window.pages.build("train"))
        yield
        train.page("boundary")
        yield
        while self._inspect.welcome.isVisible():  # Compiling kernels would hold up the first verdict.
            yield
        self._jobs.submit("start", _load_kernels, lambda _: None)
        self._timer.stop()


def open_window(paths: Sequence[Path] = ()) -> MainWindow:
    """Show the window, and only then load the numerical libraries."""
    window = MainWindow()
    inspect = cast(InspectWorkspace, window.shell.show("inspect"))
    window.show()
    _Loading(window, inspect)
    if paths:
        window.open_paths(paths)
    return window


def introduce(app: QApplication) -> None:
    app.setApplicationName("Motor Workbench")
    app.setDesktopFileName("motor-workbench")
    app.setWindowIcon(QIcon(str(files("workbench_resources") / "icon.svg")))
    crash.install(app)


def run(paths: Sequence[Path]) -> int:
    app = cast(QApplication, QApplication.instance() or QApplication(sys.argv[:1]))
    introduce(app)
    _held = share_interpreter(), open_window(paths)
    return app.exec()
