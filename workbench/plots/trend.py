"""One indicator of a measurement point through time, with its alarm levels, notes and repairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from workbench.diagnosis.severity import State
from workbench.diagnosis.trend.indicators import title_of
from workbench.diagnosis.trend.judgement import telling_channel
from workbench.diagnosis.trend.levels import Level
from workbench.diagnosis.trend.reading import instant
from workbench.plots import theme as colours
from workbench.plots.base import Plot, Table
from workbench.plots.dates import DAY_S, DateAxis
from workbench.plots.markers import Marker, Markers
from workbench.plots.theme import STATE_STYLES, Theme
from workbench.store.entries import Event
from workbench.store.timeline import Timeline

_NORMAL_BRUSHES = pg.mkBrush(colours.GOOD), pg.mkBrush(colours.SECOND)
"""A normal level is green only where its measurement is healthy."""
_REACH_PIXELS = 12
_MOST_MARKERS = 400


class TrendPlot(Plot):
    """Each marker has the indicator's own state, so it agrees with the lines that are drawn."""

    chosen = Signal(int)
    """The user clicked the measurement with this index, or pressed Enter on it."""

    def __init__(self, *, theme: Theme | None = None) -> None:
        super().__init__(x_label="Date", theme=theme)
        self.item.setAxisItems({"bottom": DateAxis()})
        self._style_frame()
        self.show_grid()
        self.timeline: Timeline | None = None
        self.indicator = "overall"
        self.channel = ""
        self.selected: int | None = None
        self._levels: list[Level | None] = []
        self._states: list[State] = []
        self._logarithmic = False
        self._points = np.empty((0, 2))
        self.curves = {
            name: pg.PlotCurveItem(pen=pg.mkPen(colour, width=1.5, style=style), connect="finite")
            for name, colour, style in (
                ("baseline", colours.SECOND, Qt.PenStyle.DotLine),
                ("alert", colours.WARNING, Qt.PenStyle.DashLine),
                ("danger", colours.BAD, Qt.PenStyle.DashLine),
                ("value", colours.SIGNAL, Qt.PenStyle.SolidLine),
            )
        }
        self.markers = {
            state: pg.ScatterPlotItem(symbol=style.symbol, pen=None, brush=style.colour)
            for state, style in STATE_STYLES.items()
        }
        self._ring = pg.ScatterPlotItem(size=17, brush=None, pen=pg.mkPen(colours.SIGNAL, width=2))
        for item in (*self.curves.values(), *self.markers.values(), self._ring):
            self.item.addItem(item, ignoreBounds=True)
        self.set_legend(())
        assert self._legend is not None
        self._legend.setOffset((6, 1))  # Trends rise to the right.
        self._legend.setColumnCount(3)
        self.events = Markers()
        self.events.legend = self._legend
        self.item.addItem(self.events, ignoreBounds=True)
        self.scene().sigMouseClicked.connect(self._clicked)

    def _take_levels(self, timeline: Timeline) -> None:
        """In the user's units. None where the indicator was not measured, or was in another unit than now."""
        key, display = self.indicator, self.display
        channels = [judgement.channels.get(self.channel) for judgement in timeline.judgements]
        measured = [each if each and key in each.levels else None for each in channels]
        self._levels = [None] * len(channels)
        if newest := next(filter(None, reversed(measured)), None):
            unit, factor = newest.reading.unit_of(key, display), newest.reading.scale(key, display).factor
            several = any(len(judgement.channels) > 1 for judgement in timeline.judgements)
            self.set_title(newest.reading.title(key) + f", {self.channel}" * several)
            days = dict.fromkeys(f"{timeline.measurements[index].time:%Y-%m-%d}" for index in (0, -1))
            self.set_axes(f"Date (measured {' to '.join(days)})", unit)
            self._levels = [
                each.levels[key].scaled(factor)
                if each and each.reading.unit_of(key, display) == unit
                else None
                for each in measured
            ]
        self._states = [each.state_of(key) if each else "unknown" for each in measured]

    def show_trend(
        self, timeline: Timeline, indicator: str, logarithmic: bool = False, channel: str | None = None
    ) -> None:
        """Draw an indicator of one channel: by default, of the one that last showed most."""
        self.timeline, self.indicator, self._logarithmic = timeline, indicator, logarithmic
        self.channel = channel or telling_channel(timeline.judgements, indicator)
        self._take_levels(timeline)
        blank = (None,) * len(Level._fields)
        table = np.array([level or blank for level in self._levels], dtype=float).reshape(-1, len(blank))
        seconds = np.array([instant(each.time) for each in timeline.measurements])
        states = np.array(self._states, dtype=str)
        stopped = states == "stopped"
        if logarithmic:
            table = np.log10(np.where(table > 0, table, np.nan))
        running = table[~stopped, 0][np.isfinite(table[~stopped, 0])]
        # A standstill's numbers are those of the sensor's noise: it sits on the floor, off the line.
        table[stopped, 0] = running.min() - 0.1 if logarithmic and len(running) else 0.0
        self._points = np.column_stack([seconds, table[:, 0]])
        self.item.getAxis("left").setLogMode(logarithmic)
        for column, name in enumerate(Level._fields):
            heights = np.where(stopped, np.nan, table[:, column])
            self.curves[name].setData(seconds, heights, antialias=len(seconds) < _MOST_MARKERS)
        lines = [
            name for name in ("danger", "alert", "baseline") if np.isfinite(self.curves[name].yData).any()
        ]
        self.set_legend((self.curves[name], name.title()) for name in lines)
        # Of a long history's markers, only those where the state changes and an even share are drawn.
        drawn = np.arange(len(states)) % (1 + len(states) // _MOST_MARKERS) == 0
        drawn |= (states != np.roll(states, 1)) | (states != np.roll(states, -1))
        healthy = np.array([each.verdict == "healthy" for each in timeline.judgements], dtype=bool)
        for state, marker in self.markers.items():
            size = (9 if len(states) < 50 else 6) + (0 if STATE_STYLES[state].symbol in "os" else 2)
            own = drawn & (states == state) & np.isfinite(table[:, 0])
            brush = (
                np.where(healthy[own], *_NORMAL_BRUSHES) if state == "normal" else STATE_STYLES[state].colour
            )
            marker.setData(pos=self._points[own], size=size, brush=brush)
        self._draw_events(timeline.events)
        self.set_message("" if np.isfinite(table[:, 0]).any() else f"{title_of(indicator)} was not measured.")
        self.select(None)
        self.reset_view()

    def show_units(self) -> None:
        if self.timeline and not self.closed:
            selected = self.selected
            self.show_trend(self.timeline, self.indicator, self._logarithmic, self.channel)
            self.select(selected)

    def _draw_events(self, events: Sequence[Event]) -> None:
        """Repairs have first claim on the room for a label, and then the newest."""
        recent = reversed(events[-_MOST_MARKERS // 10 :])
        self.events.set_markers(
            [
                Marker(
                    instant(each.time),
                    each.kind.title(),
                    colours.MARK if each.kind == "repair" else colours.SECOND,
                    strong=each.kind == "repair",
                )
                for each in sorted(recent, key=lambda each: each.kind != "repair")
            ]
        )

    def select(self, index: int | None) -> None:
        self.selected = index
        points = self._points[:0] if index is None else self._points[index : index + 1]
        self._ring.setData(pos=points[np.isfinite(points[:, 1])])

    def reset_view(self) -> None:
        """All readings, the alarm levels, and the events that are near enough to leave the readings room."""
        if not len(self._points):
            return
        first, last = self._points[[0, -1], 0]
        reach = last - first or np.inf
        events = (marker.x for marker in self.events.markers)
        seconds = [first, last, *(each for each in events if first - reach <= each <= last + reach)]
        spare = 0.0 if max(seconds) > min(seconds) else DAY_S
        self.view.setXRange(min(seconds) - spare, max(seconds) + spare, padding=0.03)
        heights = np.concatenate([self._points[:, 1], *(curve.yData for curve in self.curves.values())])
        if len(heights := heights[np.isfinite(heights)]):
            low = heights.min() if self._logarithmic else 0.0
            span = heights.max() - low or 1.0
            headroom = 0.55 if self.events.markers else 0.3  # For the legend and the events' labels.
            self.view.setYRange(low - 0.07 * span, low + (1 + headroom) * span, padding=0)
            self.events.labels_above = low + span

    def _nearest(self, x: float, y: float) -> int | None:
        pixels = np.hypot(*((self._points - (x, y)) / self.view.viewPixelSize()).T)
        close = np.flatnonzero(pixels <= _REACH_PIXELS)
        return int(close[np.argmin(pixels[close])]) if len(close) else None

    def _clicked(self, event: Any) -> None:
        point: QPointF = self.view.mapSceneToView(event.scenePos())
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (index := self._nearest(point.x(), point.y())) is not None
        ):
            self.select(index)
            self.chosen.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Page Up and Page Down step through the measurements, and Enter opens one."""
        last = len(self._points) - 1
        if last >= 0 and (step := {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}.get(Qt.Key(event.key()))):
            self.select(last if self.selected is None else min(max(self.selected + step, 0), last))
        elif last >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit(last if self.selected is None else self.selected)
        else:
            super().keyPressEvent(event)

    def readout(self, x: float, y: float) -> str:
        if not self.timeline or (index := self._nearest(x, y)) is None:
            return "Click a marker to open its recording."
        level = self._levels[index]
        value = f" · {level.value:.3g} {self.y_label}" if level else ""
        return f"{self.timeline.measurements[index].time:%Y-%m-%d %H:%M} · {self._states[index]}{value}"

    def table(self) -> Table:
        rows = zip(
            self.timeline.measurements if self.timeline else (), self._states, self._levels, strict=True
        )
        header = ("Time", "State", f"{self.title} ({self.y_label})", "Baseline", "Alert", "Danger")
        return header, [(each.time, state, *level) for each, state, level in rows if level]
