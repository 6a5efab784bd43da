"""pyqtgraph views that draw what they are given."""
