"""Reading a signal at uneven positions, through a low-pass filter that follows their spacing."""

import math
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from workbench.core.recording import Samples

_CROSSINGS = 8
"""The sinc's zero crossings on each side."""
_PHASES = 2048
_KAISER_BETA = 7.0
_FILTERS_PER_OCTAVE = 48
_WIDEST_SPACING = 2**14
"""Positions lie further apart than this only where a shaft stands still."""
_BATCH = 2**18
"""Products that are summed at once, and so stay in the processor's cache."""
_BLOCK = 16


@cache
def _sinc() -> NDArray[np.float32]:
    offsets = np.linspace(-_CROSSINGS, _CROSSINGS, 2 * _CROSSINGS * _PHASES + 1)
    return np.pad(np.sinc(offsets) * np.kaiser(len(offsets), _KAISER_BETA), 1).astype(np.float32)


@lru_cache(maxsize=128)
def _filter(grade: int) -> NDArray[np.float32]:
    """The weights of the samples around a position: a row for each fraction of a sample, from 0 to 1."""
    spacing = 2 ** (grade / _FILTERS_PER_OCTAVE)
    reach = math.ceil(_CROSSINGS * spacing)
    fractions = np.linspace(0, 1, math.ceil(_PHASES / spacing) + 1)
    crossings = (np.arange(1 - reach, reach + 1) - fractions[:, None]) / spacing
    weights = _sinc().take(((crossings + _CROSSINGS) * _PHASES + 1.5).astype(int), mode="clip")
    return weights / weights.sum(axis=1, keepdims=True)


def _read_rows(rows: Samples, starts: NDArray[np.int_], weights: NDArray[np.float32]) -> NDArray:
    """Each block of positions is a small matrix, which all rows share."""
    count, taps = weights.shape
    firsts = starts[::_BLOCK]
    offsets = starts - firsts.repeat(_BLOCK)[:count]
    width = int(offsets.max()) + taps
    matrices = np.zeros(len(firsts) * _BLOCK * width, np.float32)
    sliding_window_view(matrices, taps, writeable=True)[np.arange(count) * width + offsets] = weights
    padded = np.concatenate([rows, np.zeros((len(rows), width), np.float32)], axis=1)
    frames = sliding_window_view(padded, width, axis=1).transpose(1, 2, 0)[firsts]
    return (matrices.reshape(-1, _BLOCK, width) @ frames).reshape(-1, len(rows))[:count].T


def _read(samples: Samples, positions: NDArray[np.float64], weights: NDArray[np.float32]) -> NDArray:
    taps, wholes = weights.shape[1], positions.astype(int)
    start, stop = wholes[0] + 1 - taps // 2, wholes[-1] + 1 + taps // 2
    near = samples[..., max(start, 0) : stop].astype(np.float32, copy=False)
    if any(beyond := (max(-start, 0), max(stop - samples.shape[-1], 0))):
        near = np.pad(near, [(0, 0)] * (near.ndim - 1) + [beyond], "symmetric")
    chosen = weights.take(((positions - wholes) * (len(weights) - 1) + 0.5).astype(int), axis=0)
    if near.ndim > 1:
        return _read_rows(near, wholes - wholes[0], chosen)
    return np.einsum("ij,ij->i", sliding_window_view(near, taps)[wholes - wholes[0]], chosen)


def read_at(samples: Samples, positions: NDArray[np.float64]) -> NDArray[np.float32]:
    """The signal, or each row of several, at rising, fractional sample numbers.

    Up to 0.72 of the lower of the two Nyquist frequencies, it is true to 0.1%, and aliases are 70 dB down.
    """
    values = np.empty((*samples.shape[:-1], len(positions)), np.float32)
    for first in range(0, len(positions), _BATCH):
        places, out = positions[first : first + _BATCH], values[..., first : first + _BATCH]
        places = np.clip(places, 0, samples.shape[-1] - 1)
        spacings = np.gradient(places) if len(places) > 1 else np.ones(1)
        grades = np.rint(_FILTERS_PER_OCTAVE * np.log2(spacings.clip(1, _WIDEST_SPACING), dtype=np.float32))
        for start, stop in pairwise([0, *(1 + np.flatnonzero(np.diff(grades))), len(places)]):
            weights = _filter(int(grades[start]))
            step = max(1, _BATCH // weights.shape[1])
            for part in (slice(at, min(at + step, stop)) for at in range(start, stop, step)):
                out[..., part] = _read(samples, places[part], weights)
    return values
