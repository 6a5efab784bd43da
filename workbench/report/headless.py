"""Drawing with no display."""

import sys

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication


def application() -> QCoreApplication:
    """The running Qt application, or one that shows nothing. Only Windows' own platform finds its fonts."""
    platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
    return QApplication.instance() or QApplication(["motor-workbench", *platform])
