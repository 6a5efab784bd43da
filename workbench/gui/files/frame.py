"""The layout that this package's dialogs share."""

from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from workbench.gui.workspace import Shell


class Dialog(QDialog):
    """A column of widgets, to which `add_buttons` adds rows of buttons."""

    def __init__(self, shell: Shell, title: str) -> None:
        super().__init__(shell.window)
        self.shell = shell
        self.setWindowTitle(title)
        self.body = QVBoxLayout(self)
        self.body.setSpacing(8)

    def add_buttons(
        self, left: list[QWidget], right: list[QWidget], default: QPushButton | None = None
    ) -> None:
        """Enter presses `default`, and no other."""
        row = QHBoxLayout()
        for widget in left:
            row.addWidget(widget)
        row.addStretch()
        for widget in right:
            row.addWidget(widget)
        self.body.addLayout(row)
        for widget in (*left, *right):
            if isinstance(widget, QPushButton):
                widget.setAutoDefault(False)
                widget.setDefault(widget is default)
