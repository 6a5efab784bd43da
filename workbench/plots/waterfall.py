"""A point's spectra, one row per measurement, with the newest at the top."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal

from workbench.core import units
from workbench.plots.base import Table
from workbench.plots.heat import HeatPlot
from workbench.plots.theme import Theme
from workbench.store.timeline import Waterfall

_RANGE_DB = 50.0
_MOST_ROWS = 160
_DATES = 5


class WaterfallPlot(HeatPlot):
    chosen = Signal(int)
    """The user clicked the row of the measurement with this index."""

    def __init__(self, *, theme: Theme | None = None) -> None:
        super().__init__("Waterfall", "Frequency (Hz)", "Date", theme=theme)
        self.waterfall: Waterfall | None = None
        self._times: Sequence[datetime] = ()
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_waterfall(self, waterfall: Waterfall, times: Sequence[datetime]) -> None:
        self.waterfall, self._times = waterfall, times
        count, lines = waterfall.amplitudes.shape
        # Rows that must share a pixel keep their highest values.
        step = math.ceil(count / _MOST_ROWS)
        decibels = 20 * np.log10(np.fmax.reduceat(waterfall.amplitudes, np.arange(0, count, step), axis=0))
        top = float(np.nanmax(decibels))
        unit, step_hz = waterfall.unit, waterfall.resolution_hz
        self.set_levels(top - _RANGE_DB, top, f"dB re 1 {units.display(unit)} rms" if unit else "dB, no unit")
        # Each line lends its height to the next, so that no peak is lost on a plot half as wide as the lines.
        decibels[:, 1:] = np.fmax(decibels[:, 1:], decibels[:, :-1])
        area = QRectF(-step_hz, -0.5, lines * step_hz, len(decibels) * step)
        self.fill(self.image, np.nan_to_num(decibels, nan=top - _RANGE_DB), area)
        days = (times[-1].date() - times[0].date()).days
        spelling = "%Y-%m-%d" if days > _DATES else "%m-%d %H:%M"
        rows = np.unique(np.linspace(0, count - 1, _DATES).round().astype(int))
        self.item.getAxis("left").setTicks([[(int(row), times[row].strftime(spelling)) for row in rows]])
        self.set_message("")
        self.reset_view()

    def reset_view(self) -> None:
        if self.waterfall:
            count, lines = self.waterfall.amplitudes.shape
            right_hz = (lines - 1) * self.waterfall.resolution_hz
            self.view.setRange(xRange=(0, right_hz), yRange=(-0.5, count - 0.5), padding=0)

    def _clicked(self, event: Any) -> None:
        row = round(self.view.mapSceneToView(event.scenePos()).y())
        inside = self.view.sceneBoundingRect().contains(event.scenePos()) and 0 <= row < len(self._times)
        if inside and event.button() == Qt.MouseButton.LeftButton and not self.message:
            self.chosen.emit(row)

    def readout(self, x: float, y: float) -> str:
        if not self.waterfall:
            return ""
        row, line = round(y), round(x / self.waterfall.resolution_hz)
        if not (0 <= row < len(self._times) and 0 <= line < self.waterfall.amplitudes.shape[1]):
            return ""
        amplitude = f"{self.waterfall.amplitudes[row, line]:.3g} {units.display(self.waterfall.unit)} rms"
        return f"{self._times[row]:%Y-%m-%d %H:%M} · {x:.1f} Hz · {amplitude}"

    def table(self) -> Table:
        if not self.waterfall:
            return ("Time",), []
        unit, step_hz = units.display(self.waterfall.unit), self.waterfall.resolution_hz
        names = [
            f"{line * step_hz:.6g} Hz ({unit} rms)" for line in range(self.waterfall.amplitudes.shape[1])
        ]
        rows = zip(self._times, self.waterfall.amplitudes, strict=True)
        return ("Time", *names), ((time, *row.tolist()) for time, row in rows)
