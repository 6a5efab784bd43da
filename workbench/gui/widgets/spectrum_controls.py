"""The analyser's settings, shared by Inspect and Live."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from workbench.core import units
from workbench.core.bearing import Bearing
from workbench.core.machine import Machine
from workbench.core.recording import Channel
from workbench.diagnosis.overlays import FAMILIES, line_families
from workbench.dsp.spectrum import LINES, WINDOWS, SpectrumSettings, can_integrate
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.panels import Section, row
from workbench.plots.spectrum import SpectrumPlot, SpectrumScale

_UNITS = ("mm/s", "in/s", "g", "m/s^2", "µm", "mil")
_FARTHEST_LINE_HZ = 1e6


class SpectrumControls(Section):
    """`changed` asks for a new spectrum. The scale, cursor and overlays go straight to attached plots."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Spectrum")
        self._plots: list[SpectrumPlot] = []
        self._context: tuple[float | None, Bearing | None, Machine] = (None, None, Machine())
        named = [(f"{str(units.quantity(unit)).title()}, {units.display(unit)}", unit) for unit in _UNITS]
        self.unit = self.add("Show", Choice([*named, ("As measured", None)]))
        self.fmax = self.add("Fmax (Hz)", NumberField("all", low=1))
        self.fmax.set_value(1000)
        self.lines = self.add("Lines", Choice((str(count), count) for count in LINES))
        self.lines.set_value(SpectrumSettings.lines)
        self.taper = self.add("Window", Choice((name.title(), name) for name in WINDOWS))
        self.averages = self.add("Averages", NumberField("all", low=1))
        self.axis = Choice((("Hz", "hz"), ("CPM", "cpm"), ("Orders", "orders")))
        self.decibels = Choice((("Linear", False), ("dB", True)))
        self.axis.setAccessibleName("Frequency axis")
        self.decibels.setAccessibleName("Amplitude axis")
        self.add("Axes", row(self.axis, self.decibels))
        kinds = ("single", "harmonics", "sidebands")
        self.cursor_kind = self.add("Cursor", Choice((kind.title(), kind) for kind in kinds))
        self._overlay_button = self.add("Overlays", QPushButton())
        menu = QMenu(self._overlay_button)
        self._overlay_button.setMenu(menu)
        self.overlays = {key: menu.addAction(title) for key, title in FAMILIES.items()}
        for action in self.overlays.values():
            action.setCheckable(True)
            action.triggered.connect(self._dress)
        for choice in (self.unit, self.lines, self.taper):
            choice.chosen.connect(self.changed)
        for field in (self.fmax, self.averages):
            field.changed.connect(self.changed)
        for choice in (self.axis, self.decibels, self.cursor_kind):
            choice.chosen.connect(self._dress)
        self._dress()

    def settings(self, channel: Channel | None = None) -> SpectrumSettings:
        """A channel with no unit of motion is shown as measured."""
        unit = self.unit.value() if channel is None or can_integrate(channel) else None
        averages = self.averages.value()
        return SpectrumSettings(
            unit=unit,
            fmax_hz=self.fmax.value(),
            lines=self.lines.value(),
            window=self.taper.value(),
            averages=round(averages) if averages else None,
        )

    def attach(self, *plots: SpectrumPlot) -> None:
        self._plots += plots
        self._dress()

    def set_context(self, rpm: float | None, bearing: Bearing | None, machine: Machine) -> None:
        self._context = (rpm, bearing, machine)
        self._dress()

    def save_state(self) -> dict[str, Any]:
        shown = [key for key, action in self.overlays.items() if action.isChecked()]
        return {name: field.value() for name, field in self._fields().items()} | {"overlays": shown}

    def restore_state(self, state: dict[str, Any]) -> None:
        for name, field in self._fields().items():
            field.set_value(state.get(name, field.value()))
        for key, action in self.overlays.items():
            action.setChecked(key in state.get("overlays", ()))
        self._dress()
        self.changed.emit()

    def _fields(self) -> dict[str, Choice | NumberField]:
        names = ("unit", "fmax", "lines", "taper", "averages", "axis", "decibels", "cursor_kind")
        return {name: getattr(self, name) for name in names}

    def _dress(self) -> None:
        known = line_families(*self._context, _FARTHEST_LINE_HZ)
        shown = {key: lines for key, lines in known.items() if self.overlays[key].isChecked()}
        for key, action in self.overlays.items():
            action.setEnabled(key in known)
        self._overlay_button.setText(f"{len(shown)} shown" if shown else "None")
        self._overlay_button.setToolTip("Overlays need the speed, the bearing or the line frequency.")
        for plot in self._plots:
            plot.set_scale(SpectrumScale(self.axis.value(), self.decibels.value()), self._context[0])
            plot.set_cursor(self.cursor_kind.value())
            plot.set_families(shown)
