"""A legend and a caption that sit under a plot and wrap to its width, so that they hide no points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from workbench.plots.base import Plot
from workbench.plots.theme import class_style

_WRAP = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Entry:
    text: str
    symbol: str
    colour: str
    hollow: bool = False


def class_entries(labels: Sequence[str]) -> list[Entry]:
    return [Entry(label, class_style(label).symbol, class_style(label).colour) for label in labels]


class Key(pg.GraphicsWidget):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.entries: tuple[Entry, ...] = ()
        self.caption = ""
        self._places: list[QPointF] = []
        self._caption_top = 0.0
        plot.item.layout.addItem(self, 4, 0, 1, 3)
        self.geometryChanged.connect(self.arrange)
        self.arrange()

    def set_content(self, entries: Sequence[Entry], caption: str = "") -> None:
        if (tuple(entries), caption) != (self.entries, self.caption):
            self.entries, self.caption = tuple(entries), caption
            self.arrange()

    def arrange(self) -> None:
        metrics, width = QFontMetrics(QApplication.font()), max(self.size().width(), 100)
        line = metrics.height()
        self._places, x, y = [], 0.0, 0.3 * line * bool(self.entries)
        for entry in self.entries:
            length = line + metrics.horizontalAdvance(entry.text)
            if x and x + length > width:
                x, y = 0.0, y + line
            self._places.append(QPointF(x, y))
            x += length + 0.7 * line
        self._caption_top = y + 1.15 * line * bool(self.entries)
        words = metrics.boundingRect(QRect(0, 0, int(width) - 4, 0), _WRAP, self.caption).height()
        self.setFixedHeight(self._caption_top + words * bool(self.caption))
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, metrics = self._plot.theme, QFontMetrics(QApplication.font())
        line = metrics.height()
        painter.setFont(QApplication.font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for entry, place in zip(self.entries, self._places, strict=True):
            painter.setPen(QColor(theme.text))
            painter.drawText(place + QPointF(line, metrics.ascent()), entry.text)
            painter.save()
            painter.translate(place + QPointF(line / 2, line / 2))
            pen, brush = (entry.colour, None) if entry.hollow else (None, entry.colour)
            drawSymbol(painter, entry.symbol, 0.6 * line, pg.mkPen(pen), pg.mkBrush(brush))
            painter.restore()
        painter.setPen(QColor(theme.muted))
        size = self.size()
        painter.drawText(QRectF(4, self._caption_top, size.width() - 4, size.height()), _WRAP, self.caption)
