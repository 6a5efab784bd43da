"""Words on screen. All of it is plain text, so a user's names are never read as markup."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from workbench.gui.workspace import Level

Role = Literal["body", "muted", "heading", "title"]

SIGNS: dict[Level, str] = {"info": "●", "good": "✓", "warning": "▲", "error": "▲"}


def em(widget: QWidget, count: float) -> int:
    """A length in lines of type, which grows with the type on a projector or a dense screen."""
    return round(widget.fontMetrics().height() * count)


def tooltip(text: str) -> str:
    """Plain text in the form that a tooltip shows as written."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, action: Callable[[], object], *, primary: bool = False, tip: str = "") -> QPushButton:
    """A view has at most one `primary` button: the usual next step."""
    result = QPushButton(text)
    result.setProperty("primary", primary)
    result.setToolTip(tooltip(tip))
    result.clicked.connect(lambda: action())
    return result


class Text(QLabel):
    def __init__(self, text: str = "", role: Role = "body", *, wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        self.setText(text)

    def set_level(self, level: Level | None) -> None:
        """Colour the words as good, a warning or an error."""
        set_style_property(self, "level", level or "")


class Notice(QFrame):
    """A tinted line that puts a problem or a remark beside its cause. It hides while it has no text."""

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self._sign, self._words = Text(wrap=False), Text()
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(10, 6, 6, 6)
        self.row.addWidget(self._sign, 0, Qt.AlignmentFlag.AlignTop)
        self.row.addWidget(self._words, 1)
        if closable:
            close = QToolButton()
            close.setText("×")
            close.setAutoRaise(True)
            close.setAccessibleName("Close the message")
            close.clicked.connect(self.clear)
            self.row.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)
        self.hide()

    def say(self, message: str, level: Level = "error") -> None:
        self._words.setText(message)
        self._sign.setText(SIGNS[level])
        self._sign.set_level(level)
        set_style_property(self, "tint", level)
        self.setVisible(bool(message))

    def clear(self) -> None:
        self.say("")

    def text(self) -> str:
        return self._words.text()


class EmptyView(QFrame):
    """What a view shows before it has anything to show: what it is for, and buttons for what to do next."""

    def __init__(
        self, title: str, text: str, actions: Sequence[tuple[str, Callable[[], object]]] = ()
    ) -> None:
        super().__init__()
        self.setProperty("surface", True)
        self.buttons = [button(name, act, primary=not index) for index, (name, act) in enumerate(actions)]
        self.column = QVBoxLayout()
        self.column.setSpacing(em(self, 0.8))
        for words in (Text(title, "title"), Text(text, "muted")):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.column.addWidget(words)
        self.add_row(self.buttons)
        middle = QVBoxLayout()
        middle.addStretch(2)
        middle.addLayout(self.column)
        middle.addStretch(3)
        outer = QHBoxLayout(self)
        outer.addStretch(1)
        outer.addLayout(middle, 2)
        outer.addStretch(1)

    def add_row(self, widgets: Sequence[QWidget]) -> None:
        row = QHBoxLayout()
        row.addStretch()
        for widget in widgets:
            row.addWidget(widget)
        row.addStretch()
        self.column.addLayout(row)
