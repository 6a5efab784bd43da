"""The scalogram of the part of a channel that is on screen."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench import dsp
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, portion, silent
from workbench.core.recording import Channel
from workbench.dsp.spectrum import calibration
from workbench.dsp.wavelet_families import MORLET, margin_samples

ROWS = 96
HIGHEST_SHARE = 0.45
LOWEST_SHARE = 1 / 1000
MOST_SLOW_SAMPLES = 2**20
"""For the families that go through PyWavelets."""


@dataclass(frozen=True, eq=False)
class ScalogramView:
    magnitudes: NDArray[np.floating]
    start_s: float
    stop_s: float
    frequencies_hz: NDArray[np.float64]
    unit: str | None


def view_frequencies_hz(channel: Channel, *, log: bool = True) -> NDArray[np.float64]:
    """Up to near half the sample rate, from the lowest frequency of which the record holds eight periods."""
    highest_hz = HIGHEST_SHARE * channel.rate_hz
    lowest_hz = min(max(LOWEST_SHARE * channel.rate_hz, 8 / channel.duration_s), highest_hz / 2)
    if log:
        return np.geomspace(lowest_hz, highest_hz, ROWS)
    return np.linspace(max(lowest_hz, highest_hz / ROWS), highest_hz, ROWS)


def scalogram_view(
    channel: Channel,
    span: slice,
    columns: int,
    *,
    wavelet: str = MORLET,
    log: bool = True,
    progress: Progress = silent,
) -> ScalogramView:
    """About `columns` columns over `span`. Its edges use the signal beyond them, but never across a gap."""
    if wavelet != MORLET and span.stop - span.start > MOST_SLOW_SAMPLES:
        raise WorkbenchError(
            f"Zoom in to {MOST_SLOW_SAMPLES / channel.rate_hz:.3g} s or less for this wavelet."
        )
    rate_hz, frequencies_hz = channel.rate_hz, view_frequencies_hz(channel, log=log)
    step = max(1, (span.stop - span.start) // columns)
    first, last = span.start // step, math.ceil(span.stop / step)
    margin = math.ceil(margin_samples(frequencies_hz[0], rate_hz, wavelet) / step)
    magnitudes = np.zeros((ROWS, last - first), np.float32)
    for start, stop in pairwise((0, *channel.gaps, len(channel.samples))):
        # Whole columns only: one that holds a gap stays empty.
        begins, ends = math.ceil(start / step), stop // step
        left, right = max(begins, first), min(ends, last)
        if left < right:
            before, after = max(begins, left - margin), min(ends, right + margin)
            share = portion(progress, (left - first) / (last - first), (right - first) / (last - first))
            samples = channel.samples[before * step : after * step]
            wide = dsp.scalogram(
                samples, rate_hz, frequencies_hz, after - before, wavelet=wavelet, progress=share
            )
            magnitudes[:, left - first : right - first] = wide[:, left - before : right - before]
    factor, unit = calibration(channel)
    return ScalogramView(
        factor * magnitudes, first * step / rate_hz, last * step / rate_hz, frequencies_hz, unit
    )
