"""A steady run in detail: 1× and the orbit, two channels against each other, one shaft's average turn."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Recording
from workbench.dsp.cepstrum import cepstrum
from workbench.dsp.phase import (
    CrossSpectrum,
    Turn,
    Vector,
    cross_spectrum,
    orbit,
    order_vector,
    synchronous_average,
)
from workbench.gui.inspect.orders import NO_PHASE
from workbench.gui.inspect.turning import Drawing, Turning, TurningView, quantity_for
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.panels import column, splitter
from workbench.gui.workspace import Shell
from workbench.plots.markers import Marker
from workbench.plots.polar import PolarPlot, Spot
from workbench.plots.series import FREQUENCY, Measure, OrbitPlot, Series, SeriesPlot
from workbench.plots.theme import MARK, PALETTE, SECOND

_COHERENT = 0.7
"""Under this coherence a phase means little, and is left out."""
_CROSS_ORDERS = 12
_MOST_VECTORS = 6
_STEADY = 1.1


def _pair(turning: Turning, other: int | None) -> tuple[Channel, Channel]:
    if other is None:
        raise WorkbenchError("This needs a second channel.")
    return turning.part.channel, turning.part.channels[other]


def _require_steady(turning: Turning) -> None:
    low, high = turning.profile.rpm_range
    if high > _STEADY * low:
        raise WorkbenchError(f"The speed moves from {low:.0f} to {high:.0f} rpm. Select a steadier stretch.")


def _vectors(quantity: units.Quantity | None, turning: Turning) -> dict[str, Vector]:
    """Of the channel on show, and of the others that can share its scale."""
    _require_steady(turning)
    if not turning.profile.marked:
        raise WorkbenchError(NO_PHASE)
    shown = turning.part.channel
    alike = [
        x for x in turning.part.channels if (x.kind, x.calibration[1]) == (shown.kind, shown.calibration[1])
    ]
    channels = list(dict.fromkeys([shown, *alike]))[:_MOST_VECTORS]
    return {x.name: order_vector(x, turning.profile, quantity=quantity) for x in channels}


def _signal(name: str, turn: Turn) -> Measure:
    return Measure(name, lambda display: display.signal(turn.unit))


def _orbit(other: int | None, orders: int, turning: Turning) -> tuple[Series, bool]:
    _require_steady(turning)
    first, second = sorted(_pair(turning, other), key=lambda x: x.direction == "vertical")
    across, up = orbit(first, second, turning.profile, orders=orders)
    title = "Orbit of 1×" if orders == 1 else f"Orbit of 1× to {orders}×"
    series = Series(title, _signal(first.name, across), _signal(second.name, up), across.samples, up.samples)
    return series, turning.profile.marked


def _cross_series(cross: CrossSpectrum, names: Sequence[str], turning: Turning) -> tuple[Series, Series]:
    shaft_hz = turning.profile.mean_rpm / 60
    across = Measure(
        FREQUENCY.name, FREQUENCY.scale, (0, min(_CROSS_ORDERS * shaft_hz, cross.frequencies_hz[-1]))
    )
    readings = {k: cross.at(k * shaft_hz) for k in (1, 2, 3)}
    lags = [
        Marker(k * shaft_hz, f"{k}× {lag:.0f}°", MARK) for k, (lag, x) in readings.items() if x >= _COHERENT
    ]
    shares = [Marker(k * shaft_hz, f"{k}× {share:.2f}", MARK) for k, (_, share) in readings.items()]
    hz, clear = cross.frequencies_hz, cross.coherence >= _COHERENT
    lag, coherence = Measure.plain("Lag", "°", (-180, 240)), Measure.plain("Coherence", "0 to 1", (0, 1.2))
    title = f"Lag of {names[1]} behind {names[0]}, where they are coherent"
    return (
        Series(title, across, lag, hz[clear], cross.lags_deg[clear], lags, dots=True),
        Series(f"Coherence · {cross.averages} averaged", across, coherence, hz, cross.coherence, shares),
    )


def _average(shaft: str, turning: Turning) -> Series:
    turning_with = next(x for x in turning.part.machine.forcings() if (x.source, x.shaft) == ("shaft", shaft))
    if turning_with.slip:
        raise WorkbenchError(
            f"A belt slips, so the angle of shaft {shaft} does not follow from the first one's."
        )
    turn = synchronous_average(turning.part.channel, turning.profile.scaled(turning_with.order))
    up = _signal((units.quantity(turn.unit) or "amplitude").title(), turn)
    across = Measure.plain("Angle", "°", (0, 360))
    return Series(
        f"Synchronous average of {shaft} · {turn.averages} turns", across, up, turn.angles_deg, turn.samples
    )


def _cepstrum(turning: Turning) -> Series:
    _require_steady(turning)
    machine, shaft_hz = turning.part.machine, turning.profile.mean_rpm / 60
    periods_s = {name: 1 / (order * shaft_hz) for name, order in machine.shaft_orders().items()}
    found = cepstrum(turning.part.channel, longest_s=3.5 * max(periods_s.values()))
    # The first quefrencies hold the spectrum's general shape, and would dwarf the rest.
    late = found.quefrencies_s > min(0.05 / shaft_hz, found.quefrencies_s[-1] / 4)
    markers = [Marker(1000 * period_s, f"1× {name}", SECOND) for name, period_s in periods_s.items()]
    sizes_db = found.amplitudes_db[late]
    across, up = (
        Measure.plain("Quefrency", "ms"),
        Measure.plain("Ripple", "dB", (0, 1.2 * sizes_db.max() or 1)),
    )
    return Series("Cepstrum", across, up, 1000 * found.quefrencies_s[late], sizes_db, markers)


class PhaseView(TurningView):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Phase")

    def build(self) -> Iterator[bool]:
        self.polar, self.orbit = PolarPlot("1×"), OrbitPlot()
        yield True
        self.lag, self.coherence = SeriesPlot("Phase"), SeriesPlot("Coherence")
        yield True
        self.average, self.cepstrum = SeriesPlot("Synchronous average"), SeriesPlot("Cepstrum")
        self.lag.line_up(self.coherence)
        self.coherence.view.setXLink(self.lag.view)
        self.other = self.form.add("Against", Choice())
        self.orders = self.form.add("Orbit of", Choice((("1×", 1), ("1× to 4×", 4), ("1× to 10×", 10))))
        self.shaft = self.form.add("Shaft", Choice())
        for choice in (self.other, self.orders, self.shaft):
            choice.chosen.connect(self.refresh)
        self.add_pages(
            {
                "1× and orbit": splitter("phase orbit", (self.polar, 1), (self.orbit, 1)),
                "Two channels": column((self.lag, 1), (self.coherence, 1)),
                "Average and cepstrum": column((self.average, 1), (self.cepstrum, 1)),
            }
        )

    def offer(self, recording: Recording) -> None:
        super().offer(recording)
        others = [
            (each.name, index)
            for index, each in enumerate(recording.channels)
            if index != recording.chosen and each.kind != "tachometer"
        ]
        self.other.set_options(others)
        self.shaft.set_options((shaft.name, shaft.name) for shaft in recording.machine.shafts)

    def drawings(self, page: int) -> list[Drawing[Any]]:
        assert self.subject is not None
        other = self.other.value()
        for field, pages in (
            (self.quantity, [0]),
            (self.other, [0, 1]),
            (self.orders, [0]),
            (self.shaft, [2]),
        ):
            self.form.show_row(field, page in pages)

        @lru_cache(maxsize=1)
        def cross(turning: Turning) -> tuple[Series, Series]:
            pair = _pair(turning, other)
            spectrum = cross_spectrum(*pair, resolution_hz=max(turning.profile.mean_rpm, 1) / 60 / 16)
            return _cross_series(spectrum, [each.name for each in pair], turning)

        quantity = quantity_for(self.subject.recording.channel, self.quantity.value())
        pages_drawn: list[list[Drawing[Any]]] = [
            [
                Drawing(self.polar, partial(_vectors, quantity), self._show_vectors),
                Drawing(self.orbit, partial(_orbit, other, self.orders.value()), self._show_orbit),
            ],
            [
                Drawing(self.lag, lambda turning: cross(turning)[0], self.lag.show_series),
                Drawing(self.coherence, lambda turning: cross(turning)[1], self.coherence.show_series),
            ],
            [
                Drawing(self.average, partial(_average, self.shaft.value()), self.average.show_series),
                Drawing(self.cepstrum, _cepstrum, self.cepstrum.show_series),
            ],
        ]
        return pages_drawn[page]

    def _show_orbit(self, result: tuple[Series, bool]) -> None:
        self.orbit.show_orbit(result[0], marked=result[1])

    def _show_vectors(self, vectors: dict[str, Vector]) -> None:
        unit = next(iter(vectors.values())).unit
        spots = [
            Spot(name, vector.value, colour, stem=True, scatter=2 * vector.scatter)
            for (name, vector), colour in zip(vectors.items(), np.roll(PALETTE, -2).tolist(), strict=False)
        ]
        self.polar.show_vectors("1× against the tachometer", lambda display: display.level(unit), spots=spots)
