"""The envelope band, as a region that can be dragged on a plot."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import Signal

from workbench.plots.base import translucent

COLOUR = "#5fe0ff"
"""Stands out from every shade of the colour map."""


class BandRegion(pg.LinearRegionItem):
    """`to_axis` and `to_hz` map between hertz and the plot's coordinates."""

    dragged = Signal(float, float)

    def __init__(self, orientation: str) -> None:
        super().__init__(
            orientation=orientation,
            brush=translucent(COLOUR, 0.0),
            hoverBrush=translucent(COLOUR, 0.12),
            pen=pg.mkPen(COLOUR, width=2),
            hoverPen=pg.mkPen("w", width=3),
        )
        self.to_axis: Callable[[float], float] = float
        self.to_hz: Callable[[float], float] = float
        self.hide()
        self.sigRegionChanged.connect(self._report)

    def show_band(self, low_hz: float, high_hz: float, bounds: tuple[float, float]) -> None:
        if not self.moving and not any(line.moving for line in self.lines):
            with pg.SignalBlock(self.sigRegionChanged, self._report):
                self.setBounds(bounds)
                self.setRegion((self.to_axis(max(low_hz, 1e-9)), self.to_axis(high_hz)))
        self.show()

    def _report(self) -> None:
        self.dragged.emit(*map(self.to_hz, self.getRegion()))
