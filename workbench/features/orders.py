"""Amplitudes at multiples of shaft speed, which is where unbalance, misalignment and looseness show."""

import math

import numpy as np

from workbench.core import units
from workbench.core.recording import Channel, Samples
from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum
from workbench.features.spectrum import decibels
from workbench.features.stateless import WindowFeatures

_BANDS = {"1×": (1,), "2×": (2,), "3×": (3,), "4–10×": (4, 5, 6, 7, 8, 9, 10)}
_SPEED_ERROR = 0.03
"""A nameplate speed is off by as much as an induction motor slips."""
_SPEED_POWERS = {"acceleration": 2, "velocity": 1}


class OrderAmplitudes(WindowFeatures):
    """Levels in dB at 1×, 2×, 3× and the next seven orders together, and the speed in dB.

    An unbalance U pulls with U·ω², so an acceleration is divided by ω² and a velocity by ω. What is left
    changes little with speed, and the last feature lets a classifier allow for the rest.
    """

    def __init__(self, sample_rate_hz: float = 12000.0, rpm: float = 1800.0, unit: str | None = None) -> None:
        self.sample_rate_hz = sample_rate_hz
        self.rpm = rpm
        self.unit = unit

    def _speed_power(self) -> int:
        return _SPEED_POWERS.get(units.quantity(self.unit) or "", 0)

    def _powers(self, window: Samples) -> list[float]:
        shaft_hz = self.rpm / 60
        settings = SpectrumSettings(lines=len(window))
        spectrum = amplitude_spectrum(Channel("window", window, self.sample_rate_hz), settings)

        def power(order: int) -> float:
            reach_hz = _SPEED_ERROR * order * shaft_hz + 1.5 * spectrum.resolution_hz
            return spectrum.rms(order * shaft_hz - reach_hz, order * shaft_hz + reach_hz) ** 2

        return [sum(map(power, orders)) for orders in _BANDS.values()]

    def _compute(self, windows: Samples) -> Samples:
        speed_db = 20 * math.log10(self.rpm / 60)
        powers = np.array([self._powers(window) for window in windows])
        levels_db = 10 * np.log10(powers + 1e-12 * powers.max(axis=1, keepdims=True) + 1e-300)
        levels_db -= self._speed_power() * speed_db
        return np.column_stack([levels_db, np.full(len(windows), speed_db)])

    def _names(self) -> list[str]:
        per_speed = ("", "/Hz", "/Hz²")[self._speed_power()]
        return [*(f"{name} ({decibels(self.unit)}{per_speed})" for name in _BANDS), "speed (dB re 1 Hz)"]
