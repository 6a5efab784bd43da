"""Starting the program."""

import gc
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import cast

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.gui import crash
from workbench.gui.window import MainWindow


def share_interpreter() -> GarbageCollector:
    """Keep the GUI thread quick and safe beside jobs, for as long as the result is held.

    Every repaint waits for the GIL many times, so a job must hand it over sooner than Python's usual
    5 ms. Qt aborts if a job's thread collects a widget, so only the GUI thread collects garbage.
    """
    sys.setswitchinterval(0.0003)
    return GarbageCollector(interval=0.25)


def open_window(paths: Sequence[Path] = ()) -> MainWindow:
    """Show the window, and only then load the numerical libraries."""
    window = MainWindow()
    window.show_workspace("inspect")
    window.show()
    # The libraries' objects live for ever; frozen, they no longer slow each collection.
    QTimer.singleShot(
        50, window, lambda: window.shell.jobs.submit("start", lambda _: gc.freeze(), lambda _: None)
    )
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
