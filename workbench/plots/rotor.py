"""A rotor seen along its shaft: the mark, the way that it turns, and where the weights go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.balancing.placing import Placing
from workbench.balancing.runs import Piece, Weight
from workbench.balancing.wording import weight_text
from workbench.plots.base import Plot, Table
from workbench.plots.frame import plot_font
from workbench.plots.theme import MARK, SECOND, Theme
from workbench.plots.view_item import ViewItem

_MOST_NUMBERED = 16


@dataclass(frozen=True)
class RotorView:
    """`pieces` are to be fitted now, and `kept` are on the rotor already."""

    planes: Sequence[int | str] = (1,)
    pieces: Sequence[Piece] = ()
    kept: Sequence[Weight] = ()
    placing: Placing = Placing()  # noqa: RUF009
    clockwise: bool = False


@dataclass(frozen=True)
class Disc:
    """One plane, in pixels, with the mark at the top."""

    centre: QPointF
    radius: float
    clockwise: bool

    def at(self, angle_deg: float, reach: float = 1.0) -> QPointF:
        """`angle_deg` from the mark against the rotation, and `reach` radii from the centre."""
        angle = math.radians(-angle_deg if self.clockwise else angle_deg)
        return self.centre + QPointF(math.sin(angle), -math.cos(angle)) * self.radius * reach


def _discs(area: QRectF, captions: list[list[str]], line: float, clockwise: bool) -> list[Disc]:
    """Side by side or one above another, whichever leaves them larger inside their lettering."""
    count, below = len(captions), (2.2 + max(map(len, captions))) * line

    def radius(columns: int) -> float:
        return (
            min(area.width() / columns - 5.8 * line, area.height() * columns / count - 2 * line - below) / 2
        )

    columns = max((1, count), key=radius)
    width, height, lift = area.width() / columns, area.height() * columns / count, below / 2 - line
    middles = (
        QPointF(width * (n % columns + 0.5), height * (n // columns + 0.5) - lift) for n in range(count)
    )
    return [Disc(middle, max(radius(columns), 2 * line), clockwise) for middle in middles]


def _write(painter: QPainter, text: str, middle: QPointF, colour: str) -> None:
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, painter.fontMetrics().height() + 2)
    box.moveCenter(middle)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _arc(painter: QPainter, disc: Disc, start_deg: float, stop_deg: float, reach: float, colour: str) -> None:
    """With an arrowhead at its end."""
    points = [disc.at(start_deg + (stop_deg - start_deg) * n / 60, reach) for n in range(61)]
    painter.setPen(pg.mkPen(colour, width=1.6))
    painter.drawPolyline(points)
    back_deg = math.copysign(math.degrees(9 / (disc.radius * reach)), start_deg - stop_deg)
    barbs = [disc.at(stop_deg + back_deg, reach + side * 4 / disc.radius) for side in (-1, 1)]
    painter.setBrush(QColor(colour))
    painter.drawPolygon([points[-1], *barbs])


class _Drawing(ViewItem):
    def __init__(self, plot: "RotorPlot") -> None:
        super().__init__()
        self._plot = plot

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setTransform(self.getViewBox().childTransform().inverted()[0], combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(plot_font(0.88))
        for plane, disc in zip(self._plot.rotor.planes, self._plot.discs(), strict=True):
            self._paint_rotor(painter, disc)
            self._paint_weights(painter, disc, plane)
            self._paint_numbers(painter, disc)

    def _positions_deg(self) -> list[float]:
        placing = self._plot.rotor.placing
        return [placing.angle_deg(index) for index in range(placing.positions or 0)]

    def _paint_numbers(self, painter: QPainter, disc: Disc) -> None:
        """Over the weights' spokes, since a weight's number is the one that is wanted."""
        theme, angles_deg, height = self._plot.theme, self._positions_deg(), painter.fontMetrics().height()
        line = height / disc.radius
        numbered = max(1.0, min(_MOST_NUMBERED, 4 * (1 / line - 1.2)))
        for index in range(0, len(angles_deg), math.ceil(len(angles_deg) / numbered) or 1):
            place = disc.at(angles_deg[index], 1 - 1.2 * line)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.panel))
            painter.drawEllipse(place, height / 2, height / 2)
            _write(painter, str(index + 1), place, theme.muted)

    def _paint_rotor(self, painter: QPainter, disc: Disc) -> None:
        theme = self._plot.theme
        line = painter.fontMetrics().height() / disc.radius
        painter.setPen(pg.mkPen(theme.muted, width=1.5))
        painter.setBrush(QColor(theme.panel))
        painter.drawEllipse(disc.centre, disc.radius, disc.radius)
        painter.setPen(QColor(theme.border))
        for angle_deg in self._positions_deg():
            painter.drawLine(disc.centre, disc.at(angle_deg))
        for angle_deg in range(0, 360, 30):
            painter.setPen(QColor(theme.muted))
            painter.drawLine(disc.at(angle_deg), disc.at(angle_deg, 1 - 0.3 * line))
        for angle_deg, gap in ((90, 1.45), (180, 1.0), (270, 1.7)):
            _write(painter, f"{angle_deg}°", disc.at(angle_deg, 1 + gap * line), theme.muted)
        painter.setPen(pg.mkPen(theme.text, width=4))
        painter.drawLine(disc.at(0, 1 - 0.5 * line), disc.at(0, 1 + 0.25 * line))
        _write(painter, "mark 0°", disc.at(0, 1 + line), theme.text)
        painter.setPen(QColor(theme.muted))
        painter.setBrush(QColor(theme.border))
        painter.drawEllipse(disc.centre, 0.12 * disc.radius, 0.12 * disc.radius)
        _arc(painter, disc, -32, -70, 1 + 0.6 * line, theme.accent)
        _write(painter, "turns", disc.at(-55, 1 + 2 * line), theme.accent)

    def _paint_weights(self, painter: QPainter, disc: Disc, plane: int | str) -> None:
        rotor, theme, line = self._plot.rotor, self._plot.theme, painter.fontMetrics().height()
        pieces = [piece for piece in rotor.pieces if piece.weight.plane == plane and piece.weight.mass_g]
        kept = [Piece(weight) for weight in rotor.kept if weight.plane == plane and weight.mass_g]
        if pieces and pieces[0].weight.angle_deg % 360 > 20:
            _arc(painter, disc, 0, pieces[0].weight.angle_deg % 360, 0.38, MARK)
        for colour, group in ((SECOND, kept), (MARK, pieces)):
            for piece in group:
                place = disc.at(piece.weight.angle_deg)
                painter.setPen(pg.mkPen(colour, width=1.6))
                painter.drawLine(disc.at(piece.weight.angle_deg, 0.12), place)
                painter.setBrush(QColor(theme.background if piece.removed else colour))
                painter.drawEllipse(place, 0.42 * line, 0.42 * line)
        for row, text in enumerate(self._plot.caption(plane)):
            _write(painter, text, disc.centre + QPointF(0, disc.radius + (2 + row) * line), theme.text)


class RotorPlot(Plot):
    def __init__(self, *, theme: Theme | None = None) -> None:
        super().__init__(theme=theme)
        self._drawing = _Drawing(self)
        self.item.addItem(self._drawing, ignoreBounds=True)
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.view.setMouseEnabled(x=False, y=False)
        self.show_rotor(RotorView())

    def show_rotor(self, rotor: RotorView) -> None:
        self.rotor = rotor
        self.set_title(f"The rotor · seen turning {'clockwise' if rotor.clockwise else 'anticlockwise'}")
        self.show_units()

    def discs(self) -> list[Disc]:
        """Each plane's place in the view."""
        captions = [self.caption(plane) for plane in self.rotor.planes]
        return _discs(self.view.rect(), captions, 0.88 * self.type_height, self.rotor.clockwise)

    def caption(self, plane: int | str) -> list[str]:
        """The lines under a plane: what to do there, or else what it has."""
        pieces = [piece for piece in self.rotor.pieces if piece.weight.plane == plane and piece.weight.mass_g]
        kept = [weight for weight in self.rotor.kept if weight.plane == plane and weight.mass_g]
        if not pieces:
            return [f"Plane {plane}" + ", in all" * bool(kept), *(weight_text(x, self.display) for x in kept)]
        verb = "remove" if pieces[0].removed else "add"
        return [f"Plane {plane}: {verb}", *(weight_text(piece.weight, self.display) for piece in pieces)]

    def show_units(self) -> None:
        self._drawing.update()

    def readout(self, x: float, y: float) -> str:
        return ""

    def table(self) -> Table:
        mass = self.display.mass
        named = [("remove" if piece.removed else "add", piece.weight) for piece in self.rotor.pieces]
        named += [("on the rotor", weight) for weight in self.rotor.kept]
        rows = [(name, each.plane, each.mass_g * mass.factor, each.angle_deg) for name, each in named]
        return ("Weight", "Plane", mass.label("Mass"), "Angle (°)"), rows
