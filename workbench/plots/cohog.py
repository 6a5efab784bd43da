"""One window as the bearing paper's classifier sees it: its image, its gradients and its coHOG vector."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from workbench.plots.base import Plot, Table
from workbench.plots.theme import SIGNAL, Theme

if TYPE_CHECKING:
    from workbench.features.cohog import CoHogView

_CELLS = 4
_HUES = np.array([QColor.fromHsv(45 * turn, 150, 225).getRgb() for turn in range(8)], np.uint8)


class WindowImagePlot(Plot):
    """The 8-bit scalogram or, with `orientations`, one hue for each 45° of its gradient; and the cells."""

    def __init__(self, *, orientations: bool = False, theme: Theme | None = None) -> None:
        title = "Gradient direction (a hue per 45°)" if orientations else "8-bit image"
        super().__init__(title, "Time (ms)", "Frequency (Hz)", theme=theme)
        self._orientations = orientations
        self.image = pg.ImageItem(autoDownsample=False)
        self._cells = pg.PlotCurveItem(pen=pg.mkPen(255, 255, 255, 170), connect="pairs")
        self.item.addItem(self.image)
        self.item.addItem(self._cells)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.setDefaultPadding(0)
        self._table: Table = ((), ())

    def show_window(self, view: CoHogView) -> None:
        values = view.orientations if self._orientations else view.image
        self.image.setImage(_HUES[values] if self._orientations else values, levels=(0, 255))
        width_ms = 1000 * float(view.times_s[1] - view.times_s[0]) * len(view.times_s)
        low_hz, high_hz = map(float, view.frequencies_hz[[0, -1]])
        self.image.setRect(QRectF(0, low_hz, width_ms, high_hz - low_hz))
        inner = np.repeat(np.arange(1, _CELLS) / _CELLS, 2)
        across = np.tile((0.0, 1.0), _CELLS - 1)
        self._cells.setData(
            width_ms * np.r_[inner, across], low_hz + (high_hz - low_hz) * np.r_[across, inner]
        )
        header = ("Time (s)", *(f"{hz:.5g} Hz" for hz in view.frequencies_hz))
        self._table = header, np.column_stack((view.times_s, values.T)).tolist()
        self.set_message("")

    def table(self) -> Table:
        return self._table


class VectorPlot(Plot):
    def __init__(self, *, theme: Theme | None = None) -> None:
        super().__init__("coHOG vector", "Feature (number)", "Pairs (count)", theme=theme)
        self.curve = self.item.plot(pen=pg.mkPen(SIGNAL), name="coHOG")
        self.curve.setDownsampling(auto=True, method="peak")
        self.view.setMouseEnabled(x=True, y=False)

    def show_window(self, view: CoHogView) -> None:
        self.curve.setData(np.arange(1, len(view.vector) + 1), view.vector)
        self.set_title(f"coHOG vector · {len(view.vector)} values")
        self.set_message("")

    def table(self) -> Table:
        numbers, counts = self.curve.getOriginalDataset()
        rows = [] if numbers is None else zip(numbers.tolist(), counts.tolist(), strict=True)
        return (self.x_label, self.y_label), rows
