"""Shaft speed, from a tachometer channel or from the shaft's own lines in the spectrum."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Samples
from workbench.dsp.levels import excerpt
from workbench.dsp.peaks import over_noise, snap
from workbench.dsp.spectrum import Spectrum, SpectrumSettings, amplitude_spectrum

MAINS_HZ = (50.0, 60.0)
SPEED_TOLERANCE = 0.035
"""How far a nameplate or typed speed may be from the true one."""

_HARMONICS = 8
_STANDS_OUT = 12.0
"""Noise reaches this multiple of its mean power once in 160,000 lines."""


def _pulse_times(samples: Samples) -> NDArray[np.float64]:
    """Where the signal rises through two thirds of its range after falling below one third, in samples."""
    low, high = float(samples.min()), float(samples.max())
    lower, upper = low + (high - low) / 3, high - (high - low) / 3
    decided = np.flatnonzero((samples < lower) | (samples > upper))
    above = samples[decided] > upper
    edges = decided[1:][above[1:] & ~above[:-1]]
    return edges - (samples[edges] - upper) / (samples[edges] - samples[edges - 1])


def tachometer_rpm(channel: Channel, pulses_per_turn: int = 1) -> float:
    """The speed from a channel of pulses, or from one whose unit or name says that it is in rpm."""
    if pulses_per_turn < 1:
        raise WorkbenchError("A tachometer gives at least one pulse per turn.")
    if re.search(r"rpm|r/min|1/min", channel.unit or channel.name, re.IGNORECASE) and len(channel.samples):
        return abs(float(np.median(channel.samples[:: 1 + len(channel.samples) // 2**20])))
    samples = channel.samples[excerpt(channel)]
    periods = np.diff(_pulse_times(samples)) if len(samples) else np.empty(0)
    usual = float(np.median(periods)) if len(periods) > 1 else 0.0
    regular = periods[np.abs(periods - usual) <= 0.1 * usual + 1]
    if usual < 4 or len(regular) < 0.8 * len(periods):
        raise WorkbenchError(f"Channel {channel.name} holds neither regular pulses nor a speed in rpm.")
    return 60 * channel.rate_hz / float(regular.mean()) / pulses_per_turn


def on_mains(frequencies_hz: NDArray[np.float64], resolution_hz: float) -> NDArray[np.bool_]:
    """Which frequencies cannot be told from a harmonic of either mains frequency."""
    reach_hz = 0.5 * resolution_hz + 0.0007 * frequencies_hz
    offsets_hz = [np.abs(frequencies_hz - np.maximum(np.round(frequencies_hz / f), 1) * f) for f in MAINS_HZ]
    return np.minimum(*offsets_hz) <= reach_hz


def fine_spectrum(channel: Channel, fmax_hz: float) -> Spectrum:
    """One unaveraged spectrum of the channel's `excerpt`, as measured."""
    span = excerpt(channel)
    return amplitude_spectrum(
        channel.cut(span.start, span.stop), SpectrumSettings(fmax_hz=fmax_hz, lines=2**30)
    )


def shaft_hz_in(spectrum: Spectrum, near_hz: float, tolerance: float = SPEED_TOLERANCE) -> float | None:
    """The speed near `near_hz` whose harmonics best fit an unaveraged spectrum, if they stand out.

    Low harmonics weigh most, since bearing lines can pass for higher ones. Mains lines weigh little,
    since they are harmonics of the synchronous speed, which is just above an induction motor's own.
    """
    step_hz = spectrum.resolution_hz
    count = min(_HARMONICS, int(spectrum.frequencies_hz[-1] / (near_hz * (1 + tolerance))))
    if count < 1 or near_hz < 4 * step_hz:
        return None
    ratios = over_noise(spectrum.amplitudes**2, max(41, round(near_hz / step_hz)))
    orders = np.arange(1, count + 1)
    steps = math.ceil(4 * count * tolerance * near_hz / step_hz)
    offsets = np.linspace(-tolerance, tolerance, 2 * steps + 1)
    places_hz = near_hz * (1 + offsets[:, None]) * orders
    heights = np.interp(places_hz, spectrum.frequencies_hz, ratios)
    weights = np.where(on_mains(places_hz, 3 * step_hz), 0.4, 1.0) / np.sqrt(orders)
    scores = (weights * np.log(np.maximum(heights / 4, 1))).sum(axis=1) * (
        1 - 0.3 * np.abs(offsets) / tolerance
    )
    best = int(scores.argmax())
    seen = orders[heights[best] > _STANDS_OUT]
    if 1 not in seen and not (2 in seen and len(seen) > 2):
        return None
    found_hz = np.array([snap(spectrum, hz, 0.75 * step_hz).frequency_hz for hz in places_hz[best, seen - 1]])
    trust = seen**2 * np.minimum(heights[best, seen - 1], 1000) * weights[best, seen - 1] ** 4
    return float(np.average(found_hz / seen, weights=trust))


def refine_rpm(channel: Channel, rpm: float, tolerance: float = SPEED_TOLERANCE) -> float | None:
    """The speed that the shaft's lines show near a stated one, or None if they do not stand out."""
    if rpm <= 0:
        return None
    shaft_hz = shaft_hz_in(fine_spectrum(channel, (_HARMONICS + 1) * rpm / 60), rpm / 60, tolerance)
    return shaft_hz and 60 * shaft_hz
