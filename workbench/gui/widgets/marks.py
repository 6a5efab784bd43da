"""The small shapes that stand for a class or a state in lists."""

from functools import cache

from pyqtgraph import mkBrush, mkPen
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from workbench.diagnosis.assess import Assessment, Colour
from workbench.plots import theme

_DRAWN_AS: dict[Colour, str] = {"green": "normal", "amber": "alert", "red": "danger", "grey": "stopped"}


@cache
def _icon(style: theme.ClassStyle | None) -> QIcon:
    """A marker in its colour; a ring for none."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(16, 16)
        if style:
            drawSymbol(painter, style.symbol, 22, mkPen(None), mkBrush(style.colour))
        else:
            drawSymbol(painter, "o", 18, mkPen(theme.SECOND, width=3), mkBrush(None))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # Or Qt tints it.
    return icon


def class_icon(label: str | None) -> QIcon:
    return _icon(theme.class_style(label) if label else None)


def mark(colour: Colour | None) -> QIcon:
    """A ring for what has no state."""
    return _icon(theme.STATE_STYLES[_DRAWN_AS[colour]] if colour else None)


def state_word(assessment: Assessment) -> str:
    return "healthy" if assessment.colour == "green" else assessment.state
