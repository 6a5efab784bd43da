"""Thousands of markers that all look alike, quick enough to be replaced in every frame."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol, renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtGui import QColor, QPainter, QPixmap

from workbench.core.recording import Samples
from workbench.plots.view_item import ViewItem


class Dots(ViewItem):
    """pyqtgraph's scatter item keeps a style for each point, which costs several milliseconds a thousand."""

    def __init__(self) -> None:
        super().__init__()
        self.points: Samples = np.empty((0, 2))
        self._look: tuple[Any, ...] = ("o", 1, pg.mkPen(None), pg.mkBrush(None))
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def set_points(
        self, points: Samples, symbol: str, size: int, colour: QColor, hollow: bool = False
    ) -> None:
        self.points = points
        self._look = (
            symbol,
            size,
            pg.mkPen(colour if hollow else None),
            pg.mkBrush(None if hollow else colour),
        )
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not len(self.points):
            return
        move, area = painter.transform(), painter.transform().mapRect(self.boundingRect())
        places = self.points * (move.m11(), move.m22()) + (move.dx(), move.dy())
        x, y = places.T
        places = places[(x >= area.left()) & (x <= area.right()) & (y >= area.top()) & (y <= area.bottom())]
        painter.resetTransform()
        symbol, size, pen, brush = self._look
        if self._exportOpts:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            scale = area.width() / max(self.getViewBox().width(), 1)
            for place in places.tolist():
                painter.resetTransform()
                painter.translate(*place)
                drawSymbol(painter, symbol, size * scale, pen, brush)
            return
        ratio = painter.device().devicePixelRatioF()
        stamp = QPixmap.fromImage(renderSymbol(symbol, size, pen, brush, dpr=ratio))
        stamp.setDevicePixelRatio(1)
        side = stamp.width()
        self._fragments.resize(len(places))
        fragments = self._fragments.ndarray()
        # On whole pixels a stamp is copied, not resampled.
        fragments[:, :2] = (np.round(places * ratio - side / 2) + side / 2) / ratio
        fragments[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawPixmapFragments(*self._fragments.drawargs(), stamp)  # type: ignore[call-arg]
