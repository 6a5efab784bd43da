"""The classic statistics of a waveform. Those that are ratios or levels are taken as logarithms."""

import numpy as np

from workbench.core.recording import Samples
from workbench.features.spectrum import decibels
from workbench.features.stateless import WindowFeatures

_TINY = 1e-30


def moments(centred: Samples) -> tuple[Samples, Samples, Samples]:
    """The rms, skewness and kurtosis of each row."""
    squares = centred * centred
    power = squares.mean(axis=1) + _TINY
    third, fourth = (np.einsum("ij,ij->i", squares, other) / centred.shape[1] for other in (centred, squares))
    return np.sqrt(power), third / power**1.5, fourth / power**2


class TimeStatistics(WindowFeatures):
    """Size, peakiness and pitch. The slope stresses the high frequencies, where impacts show first."""

    def __init__(self, unit: str | None = None) -> None:
        self.unit = unit

    def _compute(self, windows: Samples) -> Samples:
        centred = windows - windows.mean(axis=1, keepdims=True, dtype=np.float64)
        rms, skewness, kurtosis = moments(centred)
        slope_rms, _, slope_kurtosis = moments(np.diff(centred, prepend=centred[:, :1]))
        sizes = np.abs(centred)
        peak, mean = sizes.max(axis=1), sizes.mean(axis=1) + _TINY
        ratios = (rms, np.ptp(centred, axis=1), peak / rms, peak / mean, rms / mean, slope_rms / rms)
        return np.column_stack(
            [
                20 * np.log10(np.column_stack(ratios) + _TINY),
                np.log(np.c_[kurtosis, slope_kurtosis] + _TINY),
                skewness,
            ]
        )

    def _names(self) -> list[str]:
        return [
            *(f"{name} ({decibels(self.unit)})" for name in ("rms", "peak to peak")),
            *(
                f"{name} (dB)"
                for name in ("crest factor", "impulse factor", "shape factor", "slope over rms")
            ),
            "kurtosis (ln)",
            "kurtosis of the slope (ln)",
            "skewness (no unit)",
        ]
