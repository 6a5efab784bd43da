"""The spectra of the squared envelopes of many bands, with the noise under them.

A line's depth is its amplitude over the envelope's mean. Sharp impacts that carry a share q of a band's
power give every harmonic a depth near 2q. A sound bearing's load swells smoothly as each ball passes,
which gives a first harmonic and little more.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from workbench.dsp.envelope.band import Band, Whitening
from workbench.dsp.envelope.demodulation import Demodulator
from workbench.dsp.kurtogram import impulsiveness

Values = NDArray[np.float64]
Rows = NDArray[np.int_]

SMEAR = 0.004
"""Slip and a wandering speed spread a line over about this fraction of its frequency, either way."""

_WHITENINGS: tuple[Whitening, ...] = ("none", "tones")
_FIRST_SIGMAS, _HARMONIC_SIGMAS = 4.0, 2.5
"""Noise passes the first and two of the others at one place in 3·10⁸; a search tries about 10⁵."""
_NARROWEST_HZ = 700.0
_EMPTY = 1e-4
"""A band this far below the whole signal holds only rounding errors."""
_CANDIDATES = 24
_PIECES = 5
_LANES, _BATCH = 4, 16
"""The transform takes four rows at once, in little more than the time of one."""


def bands(demodulator: Demodulator, fault_hz: float) -> list[Band]:
    """Half-overlapping bands of falling width, each wide enough for three harmonics of `fault_hz`."""
    nyquist_hz = demodulator.rate_hz / 2
    edges = [(nyquist_hz / 8, nyquist_hz)]
    for count in (2, 4, 8, 16):
        width_hz = nyquist_hz / count
        if width_hz >= max(3.4 * fault_hz, min(_NARROWEST_HZ, nyquist_hz / 4)):
            edges += [(i * width_hz / 2, (i + 2) * width_hz / 2) for i in range(2 * count - 1)]
    least = _EMPTY * demodulator.rms(Band(0, nyquist_hz))
    every = (Band(low_hz, high_hz, whitening) for low_hz, high_hz in edges for whitening in _WHITENINGS)
    return [band for band in every if demodulator.rms(band) > least]


def _batches(searched: Sequence[Band]) -> Iterator[slice]:
    """Bands of one width, and as many of the next as fill the transform's lanes."""
    widths_hz, first = [round(band.high_hz - band.low_hz, 3) for band in searched], 0
    while first < len(searched):
        alike = widths_hz[first : first + _BATCH].count(widths_hz[first])
        yield (batch := slice(first, first + _LANES * math.ceil(alike / _LANES)))
        first = batch.stop


def _without_knock(envelopes: NDArray[np.float32]) -> NDArray[np.float32]:
    """One hard knock would raise the noise everywhere. What repeats is in most fifths of the record."""
    starts = np.arange(_PIECES) * envelopes.shape[1] // _PIECES
    usual_peaks = np.sort(np.maximum.reduceat(envelopes, starts, axis=1))[:, [_PIECES // 2]]
    return np.minimum(envelopes, 3 * usual_peaks, out=envelopes)


class Modulations:
    """A row for each band, up to `fmax_hz`. Whole arrays of rows and frequencies are looked up at once."""

    def __init__(
        self, demodulator: Demodulator, searched: Sequence[Band], fmax_hz: float, shaft_hz: float
    ) -> None:
        self.bands, self.step_hz = searched, demodulator.resolution_hz
        count = max(2, int(fmax_hz / self.step_hz) + 1)
        self._width = min(max(41, round(1.5 * shaft_hz / self.step_hz)), count)
        self._stride = max(1, self._width // 2)
        self._power = np.zeros((len(searched), count), np.float32)
        # Under a Hann window about every second line is independent.
        windows = sliding_window_view(self._power, self._width, axis=1)
        windows = windows[:, :: self._stride, :: 1 + self._width // 128]
        self._medians: Values = np.zeros(windows.shape[:2])
        self.impulsiveness = np.empty(len(searched))
        for rows in _batches(searched):
            # An envelope has no lines beyond its band's width.
            tops_hz = [min(fmax_hz, band.high_hz - band.low_hz) for band in searched[rows]]
            envelopes = demodulator.squared_envelopes(searched[rows], max(tops_hz))
            self.impulsiveness[rows] = impulsiveness(envelopes)
            depths = demodulator.modulation(_without_knock(envelopes), max(tops_hz))
            depths /= np.maximum(envelopes.mean(axis=1, keepdims=True), 1e-30)
            for power, row, top_hz in zip(self._power[rows], depths, tops_hz, strict=True):
                kept = slice(max(2, int(top_hz / self.step_hz) + 1))
                np.square(row[kept], out=power[kept])
            filled = rows, slice(depths.shape[1] // self._stride + 1)
            self._medians[filled] = np.sort(windows[filled])[..., windows.shape[-1] // 2]

    def _noise(self, rows: Rows, lines: Rows) -> Values:
        """The mean power of the noise. The last term keeps a noiseless signal's rounding errors down."""
        last = self._medians.shape[1] - 1
        places = np.minimum(np.maximum((lines - (self._width - 1) / 2) / self._stride, 0), last)
        before = places.astype(int)
        low, high = self._medians[rows, before], self._medians[rows, np.minimum(before + 1, last)]
        return (low + (places - before) * (high - low)) / np.log(2) + 1e-10

    def _summed(self, rows: Rows, low: Rows, high: Rows) -> Values:
        """The power of the lines from `low` up to `high`."""
        flat, offsets = self._power.ravel(), rows * self._power.shape[1]
        starts, counts = (offsets + low).ravel(), (high - low).ravel()
        firsts = counts.cumsum() - counts
        lines = (starts - firsts).repeat(counts)
        lines += np.arange(len(lines))
        return np.add.reduceat(flat.take(lines), firsts).reshape(low.shape).astype(np.float64)

    def measure(self, rows: ArrayLike, frequencies_hz: ArrayLike) -> tuple[Values, Values]:
        """The depth of the line at each frequency, and its standard deviations above the noise."""
        rows, places = np.asarray(rows), np.asarray(frequencies_hz) / self.step_hz
        if not places.size:
            return places, places
        reach, last = (
            np.maximum(1.5, SMEAR * np.minimum(places, self._power.shape[1])),
            self._power.shape[1] - 1,
        )
        low = np.minimum(np.maximum(np.ceil(places - reach).astype(int), 1), last)
        high = np.minimum(np.maximum(np.floor(places + reach).astype(int), low), last) + 1
        power = np.where((places > 2) & (places < last), self._summed(rows, low, high), 0.0)
        noise = self._noise(rows, (low + high - 1) // 2) * (high - low)
        # Wilson and Hilferty's cube root turns the sum of the independent lines into a normal variable.
        variance = 1 / (9 * (0.4 + (high - low) / 1.94))
        sigmas = (np.cbrt(power / noise) - 1 + variance) / np.sqrt(variance)
        return np.sqrt(np.maximum(power - noise, 0) / 1.5), sigmas

    def depths(self, rows: ArrayLike, frequencies_hz: ArrayLike) -> Values:
        """The depth of each line, or zero where there is only noise."""
        depths, sigmas = self.measure(rows, frequencies_hz)
        return np.where(sigmas > _HARMONIC_SIGMAS, depths, 0.0)

    def peaks(self, low_hz: float, high_hz: float) -> tuple[Rows, Values]:
        """The row and the centre of each band's highest peaks in a range that clear the noise."""
        count = self._power.shape[1]
        first = max(3, int(low_hz / self.step_hz))
        stop = max(first, min(count - 2, int(high_hz / self.step_hz) + 2))
        if stop == first or not len(self.bands):
            return np.empty(0, int), np.empty(0)
        power, before, after = (self._power[:, first + shift : stop + shift] for shift in (0, -1, 1))
        least = 5 * self._medians[:, : stop // self._stride + 1].min(axis=1, keepdims=True) / np.log(2)
        tops = (power > least.astype(np.float32)) & (power > before) & (power >= after)
        rows, lines = np.divmod(np.flatnonzero(tops), stop - first)
        heights, lines = power[rows, lines], lines + first
        clear = np.flatnonzero(heights > 5 * self._noise(rows, lines))
        clear = clear[np.lexsort((-heights[clear], rows[clear]))]
        kept = clear[np.arange(len(clear)) - np.searchsorted(rows[clear], rows[clear]) < _CANDIDATES]
        rows, lines = rows[kept], lines[kept]

        reach = np.maximum(2, np.round(SMEAR * lines).astype(int))[:, None]
        offsets = np.arange(-reach.max(initial=0), reach.max(initial=0) + 1)
        near = self._power[rows[:, None], np.clip(lines[:, None] + offsets, 0, count - 1)] * (
            abs(offsets) <= reach
        )
        centres_hz = (lines + (near * offsets).sum(axis=1) / near.sum(axis=1)) * self.step_hz
        sure = self.measure(rows, centres_hz)[1] > _FIRST_SIGMAS
        return rows[sure], centres_hz[sure]

    def __len__(self) -> int:
        return len(self.bands)

    def __getitem__(self, row: int) -> "Modulation":
        return Modulation(self.bands[row], float(self.impulsiveness[row]), self, row)

    def __iter__(self) -> Iterator["Modulation"]:
        return (self[row] for row in range(len(self)))


@dataclass(frozen=True, eq=False)
class Modulation:
    """One band among `Modulations`. `impulsiveness` is its excess kurtosis."""

    band: Band
    impulsiveness: float
    among: Modulations
    row: int

    def measure(self, frequencies_hz: ArrayLike) -> tuple[Values, Values]:
        return self.among.measure(self.row, frequencies_hz)

    def depths(self, frequencies_hz: ArrayLike) -> Values:
        return self.among.depths(self.row, frequencies_hz)
