"""A change of speed: the map, the order spectrum, and one order's Bode and polar plots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.diagnosis.labels import label_lines
from workbench.diagnosis.result import Line
from workbench.dsp.angle import SAMPLES_PER_CYCLE
from workbench.dsp.orders import OrderTracks, frequency_map, order_map, order_spectrum, order_tracks
from workbench.dsp.resonances import Resonance, resonances
from workbench.dsp.spectrum import Spectrum
from workbench.gui.inspect.turning import Drawing, Turning, TurningView, quantity_for
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.panels import column, splitter
from workbench.gui.workspace import Shell
from workbench.plots.markers import Marker
from workbench.plots.polar import Path, PolarPlot, Spot
from workbench.plots.series import FREQUENCY, ORDER, SPEED, TIME, Measure, Series, SeriesPlot
from workbench.plots.spectrum import SpectrumPlot, SpectrumScale
from workbench.plots.speed_map import MapImage, SpeedMapPlot
from workbench.plots.theme import MARK, SECOND

NO_PHASE = "A phase needs a tachometer with one pulse per turn, and a whole order."

_SWEEP = 1.1
"""A speed that ends up this multiple of its lowest is worth an axis. Otherwise time takes its place."""
_MAP_LINES = 400
_LABELLED = 10


def _sweeps(turning: Turning) -> bool:
    low, high = turning.profile.rpm_range
    return high > _SWEEP * low


def _top_order(turning: Turning, wanted: float | None) -> float:
    """By default, enough for the drive train's fastest part, as far as the sample rate holds it."""
    fastest = max(part.order for part in turning.part.drive_train.forcings())
    held = turning.part.channel.rate_hz / SAMPLES_PER_CYCLE / (max(turning.profile.rpm_range[0], 1) / 60)
    return min(wanted or max(32.0, 2.2 * fastest), held)


def _map(
    by_order: bool, max_order: float | None, quantity: units.Quantity | None, turning: Turning
) -> MapImage:
    channel, profile, top = turning.part.channel, turning.profile, _top_order(turning, max_order)
    if by_order:
        turns = int(np.clip(_MAP_LINES / top, 4, 16))
        spectra = order_map(channel, profile, max_order=top, turns=turns, quantity=quantity)
    else:
        fmax_hz = top * profile.rpm_range[1] / 60
        spectra = frequency_map(
            channel, profile, fmax_hz=fmax_hz, resolution_hz=fmax_hz / _MAP_LINES, quantity=quantity
        )
    spectra = replace(spectra, time_s=spectra.time_s + turning.start_s)
    title, across = ("Order map", ORDER) if by_order else ("Frequency map", FREQUENCY)
    return MapImage.of(title, spectra, across, by_speed=_sweeps(turning))


def _spectrum(
    max_order: float | None, quantity: units.Quantity | None, turning: Turning
) -> tuple[Spectrum, float, list[Line]]:
    part, rpm = turning.part, turning.profile.mean_rpm
    spectrum = order_spectrum(
        part.channel, turning.profile, max_order=_top_order(turning, max_order), quantity=quantity
    )
    labelled = label_lines(spectrum, part.drive_train, rpm, most=_LABELLED)
    return (
        spectrum,
        rpm,
        [Line(x.frequency_hz, x.label) for x in labelled if x.source not in (None, "supply")],
    )


def _speed(turning: Turning) -> Series:
    profile = turning.profile
    bounds_s = np.linspace(max(profile.known_s[0], 0), min(profile.known_s[1], profile.time_s[-1]), 201)
    rpm = 60 * np.diff(profile.turns_at(bounds_s)) / np.diff(bounds_s)
    source = {"tachometer": "from the tachometer", "tracked": "tracked"}.get(profile.source, "as stated")
    return Series(f"Speed, {source}", TIME, SPEED, turning.start_s + (bounds_s[1:] + bounds_s[:-1]) / 2, rpm)


@dataclass(frozen=True, eq=False)
class _Bode:
    tracks: OrderTracks
    found: tuple[Resonance, ...]
    across: Measure
    x: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.tracks.orders[0]:g}×"

    def amplitude(self) -> Series:
        unit, sizes = self.tracks.unit, self.tracks.amplitudes[0]
        name = (units.quantity(unit) or "amplitude").title()
        up = Measure(name, lambda display: display.level(unit), (0, 1.2 * np.nanmax(sizes) or 1))
        markers = [Marker(x.rpm, f"{x.rpm:.0f} rpm, Q {x.amplification:.2g}", MARK, True) for x in self.found]
        return Series(f"{self.name} amplitude", self.across, up, self.x, sizes, markers)

    def lag(self) -> Series:
        if (lags_deg := self.tracks.lags_deg(0)) is None:
            raise WorkbenchError(NO_PHASE)
        markers = [Marker(x.rpm, "", MARK, True) for x in self.found]
        up = Measure.plain("Lag", "°", (0, 360))
        return Series(f"{self.name} phase", self.across, up, self.x, lags_deg, markers, dots=True)

    def polar(self) -> "_Bode":
        self.lag()
        return self


class OrdersView(TurningView):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Orders")

    def build(self) -> Iterator[bool]:
        self.map, self.spectrum = SpeedMapPlot(), SpectrumPlot("Order spectrum")
        yield True
        self.speed, self.polar = SeriesPlot("Speed"), PolarPlot()
        yield True
        self.amplitude, self.lag = SeriesPlot("Amplitude"), SeriesPlot("Phase")
        self.amplitude.line_up(self.lag)
        self.lag.view.setXLink(self.amplitude.view)
        self.by_order = self.form.add("Map", Choice((("By order", True), ("By frequency", False))))
        self.max_order = self.form.add("Up to order", NumberField("automatic", low=1, high=2000))
        self.order = self.form.add("Follow order", NumberField("1", low=0.05))
        for signal in (self.by_order.chosen, self.max_order.changed, self.order.changed):
            signal.connect(self.refresh)
        bode = column((self.amplitude, 3), (self.lag, 2))
        side = column((self.polar, 3), (self.speed, 2))
        self.add_pages(
            {
                "Map and spectrum": splitter("orders map", (self.map, 3), (self.spectrum, 2), vertical=True),
                "Bode and polar": splitter("orders bode", (bode, 3), (side, 2)),
            }
        )

    def drawings(self, page: int) -> list[Drawing[Any]]:
        assert self.subject is not None
        quantity = quantity_for(self.subject.recording.channel, self.quantity.value())
        max_order, order = self.max_order.value(), self.order.value() or 1
        for field, on_page in ((self.by_order, 0), (self.max_order, 0), (self.order, 1)):
            self.form.show_row(field, page == on_page)
        if page == 0:
            return [
                Drawing(
                    self.map, partial(_map, self.by_order.value(), max_order, quantity), self.map.show_map
                ),
                Drawing(self.spectrum, partial(_spectrum, max_order, quantity), self._show_spectrum),
            ]

        @lru_cache(maxsize=1)
        def bode(turning: Turning) -> _Bode:
            tracks = order_tracks(turning.part.channel, turning.profile, [order], quantity=quantity)
            if _sweeps(turning):
                return _Bode(tracks, resonances(tracks), SPEED, tracks.rpm)
            return _Bode(tracks, (), TIME, turning.start_s + tracks.time_s)

        return [
            Drawing(self.amplitude, lambda turning: bode(turning).amplitude(), self.amplitude.show_series),
            Drawing(self.lag, lambda turning: bode(turning).lag(), self.lag.show_series),
            Drawing(self.polar, lambda turning: bode(turning).polar(), self._show_polar),
            Drawing(self.speed, _speed, self.speed.show_series),
        ]

    def _show_spectrum(self, result: tuple[Spectrum, float, list[Line]]) -> None:
        spectrum, rpm, lines = result
        self.spectrum.set_scale(SpectrumScale(orders=True), rpm)
        self.spectrum.show_spectrum(spectrum)
        self.spectrum.reset_view()
        self.spectrum.set_families({"shaft": lines})

    def _show_polar(self, bode: _Bode) -> None:
        tracks = bode.tracks
        values = tracks.vectors[0]
        spots = [
            Spot(f"{x.rpm:.0f} rpm", values[np.argmin(np.abs(tracks.rpm - x.rpm))], MARK) for x in bode.found
        ]
        if bode.across is SPEED and np.isfinite(values[-1]):
            spots.append(Spot(f"{tracks.rpm[-1]:.0f} rpm", values[-1], SECOND))
        self.polar.show_vectors(
            bode.name,
            lambda display: display.level(tracks.unit),
            paths=[Path(bode.name, values)],
            spots=spots,
        )
