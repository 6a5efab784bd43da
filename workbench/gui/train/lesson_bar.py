"""The words of a lesson, with Back and Next."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout

from workbench.gui.widgets.text import Text, button
from workbench.learn.explore.lessons import LESSONS


class LessonBar(QFrame):
    """It hides while there is no lesson."""

    stepped = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("tint", "info")
        self.lesson, self.number = "", 0
        self.heading, self.words = Text(role="heading"), Text()
        self.back = button("Back", lambda: self.go(self.lesson, self.number - 1))
        self.next = button("Next", lambda: self.go(self.lesson, self.number + 1), primary=True)
        self.end = button("Close", self.close_lesson)
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 5, 8, 6)
        grid.setVerticalSpacing(2)
        for place, widget in enumerate((self.heading, self.back, self.next, self.end)):
            grid.addWidget(widget, 0, place)
        grid.addWidget(self.words, 1, 0, 1, 4)
        grid.setColumnStretch(0, 1)
        self.hide()

    def go(self, lesson: str, number: int) -> None:
        steps = LESSONS[lesson]
        self.lesson, self.number = lesson, number
        self.heading.setText(f"{number + 1} of {len(steps)} · {steps[number].title}")
        self.words.setText(steps[number].text)
        self.back.setEnabled(number > 0)
        self.next.setEnabled(number + 1 < len(steps))
        self.show()
        self.stepped.emit(steps[number])

    def close_lesson(self) -> None:
        self.lesson = ""
        self.hide()
