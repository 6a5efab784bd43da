"""The window, with one subpackage per workspace."""

import PySide6.QtCore  # noqa: F401  # pyqtgraph binds to whichever Qt was imported first.
