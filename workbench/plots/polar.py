"""Vectors on a polar grid: the path of 1× through a run-up, or the readings and weights of a balancing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.core.display import Display, Scale
from workbench.plots.base import Plot, Table
from workbench.plots.frame import plot_font
from workbench.plots.theme import SIGNAL, Theme
from workbench.plots.view_item import ViewItem

_MARGIN = 1.24
"""Room for the angles, around the outer ring."""
_SPOT_ROOM = 1.15
"""Keeps a spot's name inside the outer ring, clear of the angles."""


@dataclass(frozen=True, eq=False)
class Path:
    """Complex `values`, each a size at an angle, joined by a line."""

    name: str
    values: NDArray[np.complex128]
    colour: str = SIGNAL


@dataclass(frozen=True)
class Spot:
    """A named value, in a ring of radius `scatter`. With a `stem` it is a vector, with its reading."""

    name: str
    value: complex
    colour: str = SIGNAL
    stem: bool = False
    scatter: float = 0.0


def _places(values: ArrayLike) -> NDArray[np.complex128]:
    """As x + iy, with 0° at the top and angles running clockwise."""
    return 1j * np.conj(values)


def _ring_step(largest: float) -> float:
    """A round step of which two to four reach `largest`."""
    decade = 10 ** math.floor(math.log10(largest / 4))
    return next(step * decade for step in (1, 2, 2.5, 5, 10) if 4 * step * decade >= largest)


class _Grid(ViewItem):
    """The rings, spokes and spots, in pixels so that type and lines keep their size."""

    def __init__(self, plot: "PolarPlot") -> None:
        super().__init__()
        self._plot = plot
        self.step, self.rings, self.factor = 1.0, 1, 1.0

    def paint(self, painter: QPainter, *_: Any) -> None:
        view, theme = self.getViewBox(), self._plot.theme
        to_pixels = view.childTransform()
        painter.setTransform(to_pixels.inverted()[0], combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(plot_font(0.88))
        centre, per_unit, outer = to_pixels.map(QPointF()), abs(to_pixels.m11()), self.step * self.rings

        def at(value: complex) -> QPointF:
            place = complex(_places(value))
            return to_pixels.map(QPointF(place.real, place.imag))

        def write(text: str, middle: QPointF) -> None:
            box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-2, 0, 2, 0)
            box.moveCenter(middle)
            box.moveLeft(max(0.0, min(box.left(), view.rect().width() - box.width())))
            box.moveTop(max(0.0, min(box.top(), view.rect().height() - box.height())))
            painter.fillRect(box, QColor(theme.background))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

        painter.setPen(QColor(theme.border))
        radii = [ring * self.step for ring in range(1, self.rings + 1)]
        for radius in radii:
            painter.drawEllipse(centre, radius * per_unit, radius * per_unit)
        for way in np.exp(1j * np.radians(np.arange(0, 360, 30))):
            painter.drawLine(centre, at(outer * way))
        painter.setPen(QColor(theme.muted))
        type_size = painter.fontMetrics().height()
        for angle in range(0, 360, 90):
            reach = outer + type_size * (1.1 if angle % 180 else 0.6) / per_unit
            write(f"{angle}°", at(reach * np.exp(1j * math.radians(angle))))
        for radius in radii[::-1][:: 1 if self.step * per_unit > 1.6 * type_size else 2]:
            write(f"{radius:g}", at(radius * np.exp(0.25j * np.pi)))
        spots = [(spot, at(spot.value * self.factor)) for spot in self._plot.spots]
        for spot, end in spots:  # The names come first, so that none hides a spot.
            angle_deg = np.angle(spot.value, deg=True) % 360
            reading = f": {abs(spot.value) * self.factor:.3g} at {angle_deg:.0f}°" if spot.stem else ""
            outward = QPointF(0, type_size * (0.9 if end.y() > centre.y() else -0.9))
            crowded = any((end + outward - other).manhattanLength() < 0.8 * type_size for _, other in spots)
            painter.setPen(QColor(spot.colour))
            write(spot.name + reading, end - outward if crowded else end + outward)
        for spot, end in spots:
            spread = spot.scatter * self.factor * per_unit
            painter.setPen(pg.mkPen(spot.colour, width=2))
            if spot.stem:
                painter.drawLine(centre, end)
            painter.setPen(QColor(spot.colour))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(end, spread, spread)
            painter.setBrush(QColor(spot.colour))
            painter.drawEllipse(end, 3.5, 3.5)


class PolarPlot(Plot):
    """Angles are lags: from the tachometer's mark at the top, clockwise, against the shaft's rotation."""

    def __init__(self, title: str = "Polar", *, theme: Theme | None = None) -> None:
        super().__init__(title, theme=theme)
        self.paths: Sequence[Path] = ()
        self.spots: Sequence[Spot] = ()
        self._name, self._scale = title, lambda _: Scale(1.0, "")
        self._curves: list[pg.PlotCurveItem] = []
        self._grid = _Grid(self)
        self.item.addItem(self._grid, ignoreBounds=True)
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.view.setAspectLocked()
        self.view.setMouseEnabled(x=False, y=False)
        self.view.sigResized.connect(self.reset_view)

    def show_vectors(
        self,
        name: str,
        scale: Callable[[Display], Scale],
        *,
        paths: Sequence[Path] = (),
        spots: Sequence[Spot] = (),
    ) -> None:
        """`scale` gives the sizes their unit, as ``lambda display: display.mass`` does."""
        self._name, self._scale, self.paths, self.spots = name, scale, paths, spots
        self.set_message("")
        self.show_units()

    def show_units(self) -> None:
        scale = self._scale(self.display)
        self.set_title(scale.label(self._name))
        for curve in self._curves:
            self.item.removeItem(curve)
        self._curves = []
        for path in self.paths:
            places = _places(path.values) * scale.factor
            pen = pg.mkPen(path.colour)
            self._curves.append(
                pg.PlotCurveItem(places.real, places.imag, pen=pen, connect="finite", antialias=True)
            )
            self.item.addItem(self._curves[-1])
        sizes = [_SPOT_ROOM * abs(spot.value) + spot.scatter for spot in self.spots]
        sizes += [float(np.abs(np.nan_to_num(path.values)).max(initial=0)) for path in self.paths]
        largest = max(sizes, default=0) * scale.factor or 1.0
        grid = self._grid
        grid.step, grid.factor = _ring_step(largest), scale.factor
        grid.rings = math.ceil(largest / grid.step)
        self.reset_view()
        grid.update()

    def reset_view(self) -> None:
        reach = _MARGIN * self._grid.step * self._grid.rings
        self.view.setRange(xRange=(-reach, reach), yRange=(-reach, reach), padding=0)

    def readout(self, x: float, y: float) -> str:
        unit = self._scale(self.display).unit
        return f"{math.hypot(x, y):.3g} {unit} at {math.degrees(math.atan2(x, y)) % 360:.0f}°"

    def table(self) -> Table:
        scale = self._scale(self.display)
        named = [(path.name, complex(value)) for path in self.paths for value in path.values]
        named += [(spot.name, spot.value) for spot in self.spots]
        rows = [(name, abs(x) * scale.factor, float(np.angle(x, deg=True) % 360)) for name, x in named]
        return ("Series", scale.label("Size"), "Angle (°)"), rows
