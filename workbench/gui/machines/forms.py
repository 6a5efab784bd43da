"""The small dialogs of the Machines workspace."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout

from workbench.core.errors import WorkbenchError
from workbench.gui.widgets.panels import Section
from workbench.gui.widgets.text import Notice, em
from workbench.gui.workspace import Shell


class Form(QDialog):
    """Fields over a button. It stays open, with the reason, until what `submit` starts has succeeded."""

    def __init__(self, shell: Shell, title: str, verb: str, submit: Callable[[], object]) -> None:
        super().__init__(shell.window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(em(self, 26))
        self.fields, self.notice, self._submit = Section(), Notice(), submit
        self._shell, self._open = shell, True
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        self.go.setProperty("primary", True)
        self.buttons.accepted.connect(self._try)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.fields, self.notice, self.buttons):
            layout.addWidget(widget)

    def _try(self) -> None:
        self.go.setEnabled(False)
        try:
            self._submit()
        except WorkbenchError as error:
            self.failed(str(error))

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)

    def succeeded(self, *_: object) -> None:
        if self._open:
            self.accept()

    def failed(self, message: str) -> None:
        if self._open:
            self.notice.say(message)
            self.go.setEnabled(True)
        else:
            self._shell.notify(message, "error")


class TimeField(QLineEdit):
    """A date and time, typed. One that is left as it was keeps its zone and its fractions of a second."""

    def __init__(self, time: datetime) -> None:
        self._time, self._shown = time, f"{time:%Y-%m-%d %H:%M:%S}"
        super().__init__(self._shown)

    def value(self) -> datetime:
        from workbench.files.cells import parse_time

        return self._time if self.text() == self._shown else parse_time(self.text())
