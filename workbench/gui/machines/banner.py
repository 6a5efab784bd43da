"""The answer at the top of a page, in the colour of its urgency."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from workbench.diagnosis.assess import Colour
from workbench.gui.widgets.text import Button, Line, Tinted
from workbench.gui.widgets.verdict import COLOUR_LEVELS


class Banner(Tinted):
    def __init__(self) -> None:
        super().__init__("neutral")
        self.place, self.headline, self.detail = Line(role="muted"), Line(role="title"), Line()
        words = QVBoxLayout()
        words.setSpacing(1)
        for line in (self.place, self.headline, self.detail):
            words.addWidget(line)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 6, 10, 6)
        self._row.addLayout(words, 1)

    def add(self, button: Button) -> Button:
        self._row.addWidget(button, 0, Qt.AlignmentFlag.AlignVCenter)
        return button

    def say(self, colour: Colour, place: str, headline: str, detail: str) -> None:
        self.set_level(COLOUR_LEVELS[colour])
        self.place.setText(place)
        self.headline.setText(headline)
        self.detail.setText(detail)
