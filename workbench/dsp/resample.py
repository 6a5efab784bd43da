"""Changing a signal's sample rate without aliasing."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from workbench.core.recording import Channel, Samples

PASSBAND = 0.9
"""The share of the lower Nyquist frequency that passes unchanged. Above that frequency nothing passes."""

SAME_RATE = 1e-3
"""Rates that differ by less than this share are one rate: clocks and rounded time columns differ as much."""

_REJECTION_DB = 90.0


@lru_cache(maxsize=8)
def _low_pass(factor: int) -> NDArray[np.float64]:
    from scipy import signal

    taps, beta = signal.kaiserord(_REJECTION_DB, (1 - PASSBAND) / factor)
    return signal.firwin(taps | 1, (1 + PASSBAND) / 2 / factor, window=("kaiser", beta))


def resample(samples: Samples, from_hz: float, to_hz: float) -> Samples:
    """An unbroken signal at another rate, or the same array if the rates agree within `SAME_RATE`."""
    if abs(to_hz / from_hz - 1) < SAME_RATE or len(samples) < 2:
        return samples
    from scipy import signal

    ratio = Fraction(to_hz / from_hz).limit_denominator(round(2000 * max(1.0, from_hz / to_hz / 10)))
    up, down = ratio.as_integer_ratio()
    # An offset would leak through the filter's ripple as a tone, and a mirrored end makes no step.
    offset = samples.mean(dtype=np.float64)
    changed = signal.resample_poly(
        samples - offset, up, down, window=_low_pass(max(up, down)), padtype="symmetric"
    )
    return (changed + offset).astype(samples.dtype)


def resample_channel(channel: Channel, to_hz: float) -> Channel:
    """The channel at another rate. Each stretch between gaps is filtered by itself."""
    if abs(to_hz / channel.rate_hz - 1) < SAME_RATE or not len(channel.samples):
        return replace(channel, sample_rate_hz=to_hz)
    parts = [resample(channel.samples[part], channel.rate_hz, to_hz) for part in channel.segments()]
    gaps = tuple(np.cumsum([len(part) for part in parts[:-1]], dtype=int).tolist())
    return replace(channel, samples=np.concatenate(parts), sample_rate_hz=to_hz, gaps=gaps)
