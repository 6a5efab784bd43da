"""The manual, shown from the Help menu."""

from importlib.resources import files

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QKeySequence, QShortcut, QTextBlockFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QTextBrowser, QVBoxLayout

from workbench.gui.widgets.text import button, em
from workbench.gui.workspace import Shell
from workbench.plots import theme


class Manual(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self.setWindowTitle("Motor Workbench manual")
        self.browser = QTextBrowser()
        self.browser.setOpenExternalLinks(True)
        self.browser.document().setDocumentMargin(em(self, 1))
        self.browser.sourceChanged.connect(self._space_out)
        self.search = QLineEdit()
        self.search.setPlaceholderText("Find on this page")
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        bar = QHBoxLayout()
        for each in (
            button("Contents", lambda: self.show_page("index")),
            button("Back", self.browser.backward),
        ):
            each.setAutoDefault(False)
            bar.addWidget(each)
        bar.addStretch()
        bar.addWidget(self.search)
        layout = QVBoxLayout(self)
        layout.addLayout(bar)
        layout.addWidget(self.browser)
        self.resize(min(em(self, 56), shell.window.width()), round(0.9 * shell.window.height()))

    def show_page(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(str(files("workbench_manual") / f"{name}.md")))

    def _find(self) -> None:
        if not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _space_out(self) -> None:
        """Qt sets Markdown tight, and takes no style sheet for it."""
        document = self.browser.document()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(4)
                look.setBorderBrush(QColor(theme.current().border))
                frame.setFormat(look)
        for number in range(document.blockCount()):
            block = document.findBlockByNumber(number)
            if block.blockFormat().headingLevel() > 1:
                spacing = QTextBlockFormat()
                spacing.setTopMargin(em(self, 1.2))
                spacing.setBottomMargin(em(self, 0.3))
                QTextCursor(block).mergeBlockFormat(spacing)


def show_manual(shell: Shell, page: str = "index") -> Manual:
    manual = shell.window.findChild(Manual) or Manual(shell)
    manual.show_page(page)
    manual.show()
    manual.raise_()
    return manual
