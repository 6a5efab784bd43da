"""The sizes of the lines that the shaft and the supply make."""

import math
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.recording import Channel
from workbench.dsp.peaks import running_median
from workbench.dsp.spectrum import EVERY_LINE, SpectrumSettings, amplitude_spectrum, can_integrate
from workbench.dsp.speed import MAINS_HZ

HARMONICS = tuple(map(float, range(1, 11)))
HALF_ORDERS = (0.5, 1.5, 2.5, 3.5)
TWICE_LINE = -1.0
"""The key of twice line frequency, among the orders."""

_WANDER = 0.01
_CLEAR = 2.5
"""A line counts when its rms is this many times that of the noise under it."""


@dataclass(frozen=True)
class Tone:
    """`level` is the rms of all that lies there. `size` is the line's own, or zero if lost in noise."""

    frequency_hz: float
    size: float
    level: float


class ShaftLines:
    """Lines in mm/s. With no unit they are weighted as if the signal were an acceleration, and only
    their ratios mean anything."""

    def __init__(self, channel: Channel, shaft_hz: float, line_hz: float | None) -> None:
        self.calibrated = can_integrate(channel)
        fmax_hz = max((HARMONICS[-1] + 1) * shaft_hz, 2.2 * (line_hz or max(MAINS_HZ)))
        spectrum = amplitude_spectrum(
            channel,
            SpectrumSettings(fmax_hz=fmax_hz, lines=EVERY_LINE, unit="mm/s" if self.calibrated else None),
        )
        self.step_hz = spectrum.resolution_hz
        self._frequencies_hz = spectrum.frequencies_hz
        weights = 1.0 if self.calibrated else 1 / np.maximum(spectrum.frequencies_hz, self.step_hz)
        self._power = (spectrum.amplitudes * weights) ** 2 / spectrum.noise_bins
        self._noise = running_median(self._power, max(15, round(0.6 * shaft_hz / self.step_hz))) / math.log(2)

        supplies_hz = (line_hz,) if line_hz else MAINS_HZ
        self.tones = {order: self.tone(order * shaft_hz, _WANDER) for order in HARMONICS + HALF_ORDERS}
        hum = max((self.tone(2 * hz, 0.002) for hz in supplies_hz), key=lambda tone: tone.size)
        self.tones[TWICE_LINE] = hum
        self.shared: set[float] = set()
        """The orders that lie too near the supply's first or second harmonic to be told from it."""
        for order in HARMONICS + HALF_ORDERS:
            for supply_hz in (k * hz for hz in supplies_hz for k in (1, 2)):
                self._separate(order, supply_hz)

    def tone(self, frequency_hz: float, wander: float = 0.0, rival_hz: float = math.inf) -> Tone:
        """The line at a frequency, from the spectrum's lines that are nearer to it than to a rival."""
        offsets_hz = np.abs(self._frequencies_hz - frequency_hz)
        near = offsets_hz <= max(2 * self.step_hz, wander * frequency_hz)
        near &= offsets_hz < np.abs(self._frequencies_hz - rival_hz)
        power, noise = float(self._power[near].sum()), float(self._noise[near].sum())
        size = math.sqrt(power - noise) if power > _CLEAR**2 * noise else 0.0
        return Tone(frequency_hz, size, math.sqrt(max(power, noise)))

    def _separate(self, order: float, supply_hz: float) -> None:
        """Share out a shaft line and a supply line that overlap. A very close pair goes to the larger."""
        shaft_hz = self.tones[order].frequency_hz
        apart_hz = abs(shaft_hz - supply_hz)
        if apart_hz > 4 * self.step_hz + _WANDER * shaft_hz:
            return
        shaft, supply = self.tone(shaft_hz, _WANDER, supply_hz), self.tone(supply_hz, 0.002, shaft_hz)
        if apart_hz < 3 * self.step_hz:
            if apart_hz < max(0.7 * self.step_hz, 0.001 * supply_hz):
                self.shared.add(order)
            both, to_shaft = self.tones[order], order in self.shared or shaft.level >= supply.level
            shaft = replace(both, size=both.size if to_shaft else 0.0)
            supply = Tone(supply_hz, 0.0 if to_shaft else both.size, both.level)
        self.tones[order] = shaft
        if supply_hz == self.tones[TWICE_LINE].frequency_hz:
            self.tones[TWICE_LINE] = supply
