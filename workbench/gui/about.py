"""The About dialog: the version, where the user's files are kept, and the licences of what is bundled."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from workbench.core.folders import user_folder
from workbench.gui.crash import versions
from workbench.gui.jobs import Jobs
from workbench.gui.licences import Component, components
from workbench.gui.widgets.text import Text, em


def _selectable(text: str) -> Text:
    label = Text(text, "muted")
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Motor Workbench")
        self._components: list[Component] = []
        self.names = QListWidget()
        self.names.setAccessibleName("Software by others")
        self.names.setFixedWidth(em(self, 14))
        self.names.currentRowChanged.connect(self._show_licence)
        self.licence = QPlainTextEdit("Reading the licences…")
        self.licence.setAccessibleName("Licence")
        self.licence.setReadOnly(True)
        self.licence.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        browser = QHBoxLayout()
        browser.addWidget(self.names)
        browser.addWidget(self.licence, 1)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.setSpacing(em(self, 0.7))
        layout.addLayout(self._heading())
        layout.addLayout(self._folders())
        layout.addWidget(Text("Software by others", "heading"))
        layout.addLayout(browser, 1)
        layout.addWidget(buttons)
        self.resize(940, 620)
        Jobs(self).submit("licences", lambda _: components(), self._list, self.licence.setPlainText)

    def _heading(self) -> QHBoxLayout:
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(em(self, 4)))
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(Text("Motor Workbench", "title"))
        words.addWidget(Text("Tells what is wrong with a motor, and shows why."))
        words.addWidget(_selectable(versions()))
        heading = QHBoxLayout()
        heading.addWidget(icon)
        heading.addLayout(words, 1)
        return heading

    def _folders(self) -> QFormLayout:
        form = QFormLayout()
        form.setVerticalSpacing(2)
        form.addRow("Machine history", _selectable(str(user_folder("data"))))
        form.addRow("Settings", _selectable(str(user_folder("config"))))
        form.addRow("Logs", _selectable(str(user_folder("log"))))
        return form

    def _list(self, found: list[Component]) -> None:
        self._components = found
        self.names.addItems([component.title for component in found])
        self.names.setCurrentRow(0)

    def _show_licence(self, row: int) -> None:
        self.licence.setPlainText(self._components[row].notice)


def show_about(parent: QWidget) -> AboutDialog:
    """The dialog is made once for a window, and does not block it."""
    dialog = parent.findChild(AboutDialog) or AboutDialog(parent)
    dialog.show()
    dialog.activateWindow()
    return dialog
