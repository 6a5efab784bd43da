"""pyqtgraph views that draw what they are given."""

import PySide6.QtCore  # noqa: F401  # pyqtgraph binds to whichever Qt was imported first.
