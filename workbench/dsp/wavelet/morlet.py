"""The Morlet transform, by short inverse FFTs of each wavelet's own band.

A row at frequency f holds nothing outside 0 to 2f. Shifted down by f, it needs only 2f samples a second, and
a spline gives those between. Rows within an octave share that spacing, and the forward FFT of each block.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import fft

from workbench.core.recording import Samples
from workbench.dsp.wavelet.families import OMEGA

_KNOTS_AT_ONCE = 2**17
"""Keeps one inverse FFT and what follows it in the processor's cache."""
_SHORT = 2**13
"""Up to this many samples, the forward FFTs of the octaves would be a quarter of all the work."""

Spectra = Callable[[int, int, int, int], NDArray[np.complex64]]


@dataclass(frozen=True, eq=False)
class Octave:
    """Rows whose coefficients are computed `step` samples apart, in blocks that overlap by `lead` knots."""

    rows: NDArray[np.int64]
    step: int
    lead: int
    centres: NDArray[np.int64]
    """The FFT bin that each row is shifted down by."""
    gains: NDArray[np.float32]
    """(row, bin), from half a block of knots below the centre."""
    weights: NDArray[np.float32]
    """(4, step): the spline's weights of four knots, at each sample between the middle two."""

    @property
    def hop(self) -> int:
        """The samples that one block yields."""
        return (self.gains.shape[1] - 2 * self.lead) * self.step


def response(frequencies: NDArray, centres: NDArray) -> NDArray:
    """The gain of wavelets at `centres`. It peaks at 2, because a real sine has half its amplitude there."""
    deviations = OMEGA * (frequencies / centres - 1)
    return np.where(np.abs(deviations) < OMEGA, 2 * np.exp(-0.5 * np.minimum(deviations**2, OMEGA**2)), 0)


def _spline_weights(step: int) -> NDArray[np.float32]:
    if step == 1:
        return np.array([[0], [1], [0], [0]], np.float32)
    t = np.arange(step) / step
    u = 1 - t
    return (np.array([u**3, 4 - 3 * t**2 * (1 + u), 4 - 3 * u**2 * (1 + t), t**3]) / 6).astype(np.float32)


def _quick_size(least: int) -> int:
    """A length that is mostly twos, whose FFT is quicker than that of a power of three."""
    return 16 * fft.next_fast_len(-(-least // 16), real=True)


def _lead(step: int) -> int:
    """A band that the Nyquist frequency cuts short rings for longer than a Gaussian does."""
    return 256 if step == 1 else 20


def _own_blocks(step: int, length: int) -> tuple[int, int]:
    """The lead and the size, in knots, of the blocks that suit one octave best."""
    lead, most = _lead(step), 4096 if step == 1 else int(np.clip(2**16 // step, 128, 1024))
    blocks = -(-length // (step * (most - 2 * lead)))
    return lead, most if blocks > 8 else _quick_size(-(-length // (step * blocks)) + 2 * lead)


def _shared_block(step: int, length: int, steps: Iterable[int]) -> tuple[int, int]:
    """Those of one block over the whole signal, whose forward FFT four neighbouring octaves share."""
    sharing = [each for each in steps if (each.bit_length() - 1) // 4 == (step.bit_length() - 1) // 4]
    margin, widest = max(each * _lead(each) for each in sharing), max(sharing)
    return margin // step, _quick_size(-(-(length + 2 * margin) // widest)) * widest // step


def _octave(rows: NDArray, cycles: NDArray, step: int, lead: int, size: int) -> Octave:
    centres = np.rint(cycles * size * step).astype(np.int64)
    offsets = np.arange(size) - size // 2
    gains = response((centres[:, None] + offsets) / (size * step), cycles[:, None]) / (size * step)
    if step == 1:
        gains[2 * (centres[:, None] + offsets) == size] /= 2
    else:
        gains /= np.sinc(offsets / size) ** 4  # Undoes the spline's smoothing.
    return Octave(rows, step, lead, centres, gains.astype(np.float32), _spline_weights(step))


@lru_cache(maxsize=8)
def octaves(cycles_per_sample: tuple[float, ...], length: int) -> list[Octave]:
    """The plan for a signal of `length` samples, highest octave first."""
    cycles = np.array(cycles_per_sample)
    steps = 2 ** np.floor(np.log2(0.5 / cycles)).astype(np.int64)
    members = {int(step): np.flatnonzero(steps == step) for step in np.unique(steps)}
    blocks = partial(_shared_block, steps=members) if length <= _SHORT else _own_blocks
    return [_octave(rows, cycles[rows], step, *blocks(step, length)) for step, rows in members.items()]


@njit(cache=True, nogil=True, fastmath=True)
def _bands(spectra: NDArray[np.complex64], centres: NDArray[np.int64], gains: NDArray[np.float32]) -> NDArray:
    """Each row's band of each spectrum, weighted, with its centre moved to bin 0."""
    size = gains.shape[1]
    half = size // 2
    bands = np.zeros((len(spectra), len(centres), size), np.complex64)
    for block in range(len(spectra)):
        for row, centre in enumerate(centres):
            below, above = min(half, centre), min(size - half, spectra.shape[1] - centre)
            for source, gain, target in (
                (
                    spectra[block, centre - below : centre],
                    gains[row, half - below :],
                    bands[block, row, size - below :],
                ),
                (spectra[block, centre : centre + above], gains[row, half:], bands[block, row, 0:]),
            ):
                for at in range(len(source)):
                    target[at] = np.complex64(complex(source[at].real * gain[at], source[at].imag * gain[at]))
    return bands


@njit(cache=True, nogil=True)
def _mirrored(parts: NDArray[np.float32], start: int, size: int, count: int, hop: int) -> NDArray[np.float32]:
    length = parts.shape[1]
    period = max(1, 2 * length - 2)
    blocks = np.empty((len(parts), count, size), np.float32)
    for signal, block in np.ndindex(len(parts), count):
        done = 0
        while done < size:
            at, target = (start + block * hop + done) % period, blocks[signal, block, done:]
            if at < length:
                source, run = parts[signal, at:], min(length - at, size - done)
                for place in range(run):
                    target[place] = source[place]
            else:
                run = min(period - at, size - done)
                for place in range(run):
                    target[place] = parts[signal, np.uint64(period - at - place)]
            done += run
    return blocks


def mirrored(signals: Samples, start: int, size: int, count: int = 1, hop: int = 0) -> NDArray[np.float32]:
    """Blocks (signal, block, sample) from `start` on, mirrored past the signals' ends, less any offset."""
    length, stop = signals.shape[1], start + size + (count - 1) * hop
    low, high = max(0, min(start, 2 * length - stop - 1)), max(stop, 1 - start)
    parts = signals[:, low:high]
    parts = np.subtract(parts, parts[:, :1], dtype=np.result_type(parts, np.float32))
    return _mirrored(np.ascontiguousarray(parts, np.float32), start - low, size, count, hop)


def block_spectra(samples: Samples) -> Spectra:
    """Gives the FFTs of the signal's `mirrored` blocks, and keeps the last for the next octave."""

    @lru_cache(maxsize=2)
    def spectra(start: int, size: int, count: int, hop: int) -> NDArray[np.complex64]:
        return fft.rfft(mirrored(samples[None], start, size, count, hop)[0])

    return spectra


def knots(
    spectra_of: Spectra, octave: Octave, start: int, stop: int
) -> Iterator[tuple[int, NDArray[np.complex64]]]:
    """Spline knots (block, row, knot) that cover samples `start` to `stop`, each with its first sample."""
    hop, margin = octave.hop, octave.lead * octave.step
    count = -(-(stop - start) // hop)
    spectra = spectra_of(start - margin, hop + 2 * margin, count, hop)
    together = max(1, _KNOTS_AT_ONCE // octave.gains.size)
    for block in range(0, count, together):
        bands = _bands(spectra[block : block + together], octave.centres, octave.gains)
        yield start + block * hop, fft.ifft(bands, norm="forward", overwrite_x=True)


@lru_cache(maxsize=4)
def _window_gains(cycles_per_sample: tuple[float, ...], size: int) -> NDArray[np.float32]:
    gains = response(fft.rfftfreq(size), np.array(cycles_per_sample)[:, None])
    gains[:, -1] /= 2
    return gains.astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def _folded(spectra: NDArray[np.complex64], gains: NDArray[np.float32], size: int) -> NDArray:
    """Weighted spectra wrapped onto `size` bins, whose inverse FFT is an exact subset of the samples."""
    folded = np.zeros((len(spectra), len(gains), size), np.complex64)
    for window in range(len(spectra)):
        for row in range(len(gains)):
            target = folded[window, row]
            for first in range(0, spectra.shape[1], size):
                source, gain = spectra[window, first : first + size], gains[row, first:]
                for at in range(len(source)):
                    target[at] += np.complex64(
                        complex(source[at].real * gain[at], source[at].imag * gain[at])
                    )
    return folded


def sampled(windows: Samples, cycles_per_sample: NDArray, step: int, margin: int) -> NDArray[np.float32]:
    """Magnitudes (window, row, column) at every `step`th sample of short windows, mirrored by `margin`."""
    columns, lead = -(-windows.shape[1] // step), -(-margin // step)
    size = fft.next_fast_len(columns + 2 * lead, real=True)
    spectra = fft.rfft(mirrored(windows, -lead * step, size * step)[:, 0]) / step
    folded = _folded(spectra, _window_gains(tuple(cycles_per_sample), size * step), size)
    return np.abs(fft.ifft(folded, overwrite_x=True)[..., lead : lead + columns])
