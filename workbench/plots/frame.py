"""A plot's title and axes. They take the room that their words need, so none is cut or overprinted."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication

from workbench.plots.theme import LIGHT

GAP, TICK = 4, 4
PARTS = " · "
"""Joins the parts of a title, which is broken between them if it can be."""

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mix(colour: str, other: str, share: float) -> str:
    """The colour that lies `share` of the way to the other."""
    pairs = zip(QColor(colour).getRgb()[:3], QColor(other).getRgb()[:3], strict=True)  # type: ignore[index]
    return QColor(*(round(a + share * (b - a)) for a, b in pairs)).name()


def plot_font(scale: float = 1.0) -> QFont:
    """The window's type, sized in pixels so that it scales with the plot on a page."""
    font = QApplication.font()
    font.setPixelSize(round(scale * QFontInfo(font).pixelSize()))
    return font


def _broken(text: str, joint: str, fits: Callable[[str], bool]) -> list[str]:
    """As much as fits on a first line, up to a joint, and the rest on a second."""
    parts = text.split(joint)
    first = next((count for count in range(len(parts), 1, -1) if fits(joint.join(parts[:count]))), 1)
    return [line for line in (joint.join(parts[:first]), joint.join(parts[first:])) if line]


class Title(pg.GraphicsWidget):
    """One line, or two where that is too narrow. It leaves room for a button on its right."""

    def __init__(self) -> None:
        super().__init__()
        self.theme, self._text = LIGHT, ""
        self.lines: list[str] = []
        self.setFixedHeight(0)

    def set_text(self, text: str) -> None:
        self._text = text
        metrics = QFontMetricsF(plot_font())
        room = self.geometry().width() - metrics.height()

        def fits(line: str) -> bool:
            return metrics.horizontalAdvance(line) <= room

        lines = _broken(text, PARTS, fits)
        if not all(map(fits, lines)):
            lines = _broken(text, " ", fits)
        self.lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines]
        self.setFixedHeight(math.ceil(len(self.lines) * metrics.height() + (8 if self.lines else 0)))
        self.update()

    def resizeEvent(self, event: Any) -> None:
        self.set_text(self._text)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(plot_font())
        painter.setPen(QColor(self.theme.text))
        painter.drawText(self.rect().adjusted(0, 1, 0, 0), Qt.TextFlag.TextDontClip, "\n".join(self.lines))


class Axis(pg.AxisItem):
    """Numbers are spaced for the size of type, and one with no room is left out.

    Where the axis is too short for its whole `name`, the unit in its brackets is shown alone.
    """

    def __init__(self, orientation: str, **options: Any) -> None:
        self.theme, self.name, self.needed = LIGHT, "", 0
        self.lined_up: Sequence[Axis] = (self,)
        """The axes that are all as thick as the thickest of them."""
        self.beside: pg.GraphicsWidget | None = None
        """A legend at its right end, of which its name keeps clear."""
        self._upright = orientation in ("left", "right")
        super().__init__(orientation, **options)
        self.enableAutoSIPrefix(False)

    def set_name(self, name: str) -> None:
        self.name, self.needed = name, 0
        self.make_room()
        self.update()

    def make_room(self) -> None:
        """Become as thick as the numbers and the name need."""
        metrics = QFontMetricsF(plot_font())
        self._fit([metrics.size(0, text) for _, text in self._ticks()], metrics.height())

    def setRange(self, mn: float, mx: float) -> None:
        super().setRange(mn, mx)
        if self._upright and self.scene():
            self.make_room()

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        span, line = abs(maxVal - minVal), QFontMetricsF(plot_font()).height()
        if not (0 < span < math.inf and size > 0):
            return []
        count = max(2.2, math.sqrt(size / line) * (1.6 if self._upright else 1.5))
        count = min(count, max(2.2, size / line / (1.4 if self._upright else 4.5)))
        decade = 10.0 ** math.floor(math.log10(span / count))
        low, high = sorted((minVal, maxVal))
        steps = [k * decade for k in (0.5, 1, 2, 5, 10)]
        two_fit = [step for step in steps if math.floor(high / step) > math.ceil(low / step)] or steps
        return [(next((step for step in two_fit if step >= 0.9 * span / count), two_fit[-1]), 0)]

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        if self.logMode:
            return super().tickValues(minVal, maxVal, size)
        low, high = sorted((minVal * self.scale, maxVal * self.scale))
        return [
            (
                step / self.scale,
                [n * step / self.scale for n in range(math.ceil(low / step), math.floor(high / step) + 1)],
            )
            for step, _ in self.tickSpacing(low, high, size)
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [f"{10**each * scale:.3g}" for each in values]
        places = max(0, math.ceil(-math.log10(spacing * scale) - 1e-9))
        largest = max((abs(each * scale) for each in values), default=0.0)
        form = f".{places}f" if 1e-4 <= largest < 1e7 else ".4g"
        return [format(each * scale, form) if each else "0" for each in values]

    def boundingRect(self) -> QRectF:
        """The numbers at its ends reach past it."""
        return super().boundingRect().adjusted(*((0, 0, 0, 0) if self._upright else (-20, 0, 12, 0)))

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(font := plot_font())
        metrics, ticks = QFontMetricsF(font), list(self._ticks())
        sizes = [metrics.size(0, text) for _, text in ticks]
        self._fit(sizes, metrics.height())
        self._paint_lines(painter, [at for at, _ in ticks])
        painter.setPen(QColor(self.theme.muted))
        reach = self.boundingRect() & self.mapRectFromScene(self.scene().sceneRect())
        taken: list[QRectF] = []
        for (at, text), size in zip(ticks, sizes, strict=True):
            box = self._box(at, size)
            apart = box.adjusted(0, 1, 0, -1) if self._upright else box.adjusted(-2, 0, 2, 0)
            if reach.contains(box) and not any(map(apart.intersects, taken)):
                taken.append(apart)
                painter.drawText(box, _CENTRED, text)
        self._paint_name(painter, metrics)

    def _ticks(self) -> Iterator[tuple[float, str]]:
        """Each tick's distance from the left or the top in pixels, and its text; the most telling first."""
        (low, high), length = (
            self.range,
            self.geometry().height() if self._upright else self.geometry().width(),
        )
        if low == high or length <= 0:
            return
        levels = self._tickLevels
        if levels is None:
            levels = [
                zip(values, self.tickStrings(values, self.scale, step), strict=True)
                for step, values in self.tickValues(low, high, length)
            ]
        for level in levels:
            for value, text in level:
                if -1e-9 <= (share := (value - low) / (high - low)) <= 1 + 1e-9:
                    yield length * (1 - share if self._upright else share), text

    def _fit(self, sizes: Sequence[QSizeF], line: float) -> None:
        """It shrinks only by a clear step, so that moving data does not make the plot tremble."""
        numbers = max((each.width() if self._upright else each.height() for each in sizes), default=line)
        needed = math.ceil(GAP + numbers + (line + (GAP if self._upright else 0) if self.name else 0))
        if not needed <= self.needed < needed + 0.9 * line:
            self.needed = needed
            for axis in self.lined_up:
                axis._updateWidth() if self._upright else axis._updateHeight()

    def _thickness(self, fixed: float | None) -> float:
        return max(fixed or 0, *(axis.needed for axis in self.lined_up)) if self.isVisible() else 0

    def _updateLabel(self) -> None:
        """pyqtgraph's own label is never shown, and is slow to lay out."""

    def _updateWidth(self) -> None:
        self.setFixedWidth(self._thickness(self.fixedWidth))

    def _updateHeight(self) -> None:
        self.setFixedHeight(self._thickness(self.fixedHeight))

    def _box(self, at: float, size: QSizeF) -> QRectF:
        width, height = size.width(), size.height()
        if not self._upright:
            return QRectF(at - width / 2, GAP - 1, width, height)
        left = self.geometry().width() - GAP - width if self.orientation == "left" else GAP
        return QRectF(left, at - height / 2, width, height)

    def _paint_lines(self, painter: QPainter, places: Sequence[float]) -> None:
        width, height = self.geometry().size().toTuple()
        edge, inward = (width - 1, 1) if self.orientation == "left" else (0, -1)

        def across(length: float) -> list[QLineF]:
            if self._upright:
                return [QLineF(edge, at, edge + inward * length, at) for at in places]
            return [QLineF(at, 0, at, -length) for at in places]

        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self.grid and (view := self.linkedView()):
            painter.setPen(QPen(translucent(self.theme.muted, 0.13), 1))
            painter.drawLines(across(view.width() if self._upright else view.height()))
        painter.setPen(QPen(translucent(self.theme.muted, 0.7), 1))
        spine = QLineF(edge, 0, edge, height) if self._upright else QLineF(0, 0, width, 0)
        painter.drawLines([spine, *across(TICK if self.style["tickLength"] else 0)])

    def _paint_name(self, painter: QPainter, metrics: QFontMetricsF) -> None:
        (width, height), line = self.geometry().size().toTuple(), metrics.height()
        taken = self.beside.geometry().width() if self.beside and self.beside.isVisible() else 0
        room, name = height + line if self._upright else width - taken, self.name
        if metrics.horizontalAdvance(name) > room:
            quantity, _, unit = name.removesuffix(")").partition(" (")
            name = quantity if "% of " in unit else unit or name  # A share of variance is no unit.
        if self._upright:
            painter.rotate(-90)
            box = QRectF(-height, 0 if self.orientation == "left" else width - line, height, line)
        else:
            box = QRectF(0, height - line, min(width, 2 * room - metrics.horizontalAdvance(name)), line)
        painter.drawText(box, _CENTRED, metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
