"""Levels in bands of the spectrum: the plain baseline beside the papers' features."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from workbench.core import units
from workbench.core.recording import Samples
from workbench.dsp.resample import PASSBAND
from workbench.dsp.spectrum import taper
from workbench.features.stateless import WindowFeatures

_TOP = PASSBAND / 2
_RANGE = 1e-10
"""Bands weaker than this share of the whole hold only rounding errors."""
_NARROWEST_HZ = 4.0


def decibels(unit: str | None) -> str:
    """The unit of a level."""
    return f"dB re 1 {units.display(unit)}" if unit else "dB"


def band_levels_db(windows: Samples, edges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each window's rms level between neighbouring `edges`, which are fractions of the sample rate."""
    length = windows.shape[1]
    hann = taper("hann", length)
    lines = fft.rfft(windows * hann.astype(windows.dtype))
    power = np.square(np.abs(lines), dtype=np.float64) * (2 / length / np.sum(hann**2))
    # Line k covers k ± ½, and an edge takes its share of the line that it cuts.
    position = np.minimum(edges * length + 0.5, power.shape[1] - 1)
    cut = position.astype(int)
    total = np.cumsum(power, axis=1)
    below = total[:, cut] - power[:, cut] * (1 - (position - cut))
    return 10 * np.log10(np.maximum(np.diff(below), _RANGE * total[:, -1:] + np.finfo(float).tiny))


def octave_edges(narrowest: float) -> NDArray[np.float64]:
    """Third octaves down from the top of the passband, none narrower than that share of the rate."""
    edges = [_TOP]
    while (lower := min(edges[-1] * 2 ** (-1 / 3), edges[-1] - narrowest)) >= narrowest / 2:
        edges.append(lower)
    return np.array(edges[::-1]) if len(edges) > 1 else np.array([0, _TOP])


class LogSpectrum(WindowFeatures):
    """The level in dB of `lines` equal bands."""

    def __init__(self, lines: int = 256, sample_rate_hz: float = 12000.0, unit: str | None = None) -> None:
        self.lines = lines
        self.sample_rate_hz = sample_rate_hz
        self.unit = unit

    def _edges(self) -> NDArray[np.float64]:
        return np.linspace(0, _TOP, self.lines + 1)

    def _compute(self, windows: Samples) -> Samples:
        return band_levels_db(windows, self._edges())

    def _names(self) -> list[str]:
        edges_hz = self._edges() * self.sample_rate_hz
        return [f"{hz:.5g} Hz ({decibels(self.unit)})" for hz in (edges_hz[:-1] + edges_hz[1:]) / 2]


class OctaveLevels(LogSpectrum):
    """The level in dB of each third octave."""

    def __init__(self, sample_rate_hz: float = 12000.0, unit: str | None = None) -> None:
        self.sample_rate_hz = sample_rate_hz
        self.unit = unit

    def _edges(self) -> NDArray[np.float64]:
        return octave_edges(_NARROWEST_HZ / self.sample_rate_hz)
