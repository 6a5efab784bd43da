"""The scalogram: a signal's wavelet magnitudes over time and frequency."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.recording import Samples
from workbench.core.threads import quick_map, thread_map
from workbench.dsp.wavelet import magnitudes, morlet
from workbench.dsp.wavelet.families import MORLET, margin_samples

LOWEST_CYCLES_PER_SAMPLE = 1e-6

_STRETCH = 2**18
"""The samples that one task takes. It bounds the memory in use, and the wait after a cancel."""
_WORTH_THREADS = 2**20
"""Below this many magnitudes, starting threads costs more than it saves."""

Peaks = tuple[NDArray[np.int64], int, NDArray[np.float32]]
"""Rows, a first column, and the maxima that one task found from there on."""
Task = Callable[[], Peaks | None]


def scalogram(
    samples: ArrayLike,
    sample_rate_hz: float,
    frequencies_hz: ArrayLike,
    columns: int | None = None,
    *,
    wavelet: str = MORLET,
    progress: Progress = silent,
) -> NDArray[np.float32]:
    """Wavelet magnitudes (frequency, sample), scaled so that a sine of amplitude A reads A.

    This is Eq. 5 of the bearing paper. The signal is mirrored at its ends.

    Parameters
    ----------
    samples, sample_rate_hz
        An evenly sampled signal.
    frequencies_hz
        One for each row, in any order, up to half the sample rate.
    columns
        If given, column c is the maximum over samples ``c * n // columns`` up to ``(c + 1) * n // columns``,
        and memory does not grow with the signal.
    wavelet
        A key of `families.WAVELETS`. The default is a Morlet with ω₀ = 6.
    progress
        Called with the fraction done and a message. It may raise to cancel.

    Returns
    -------
    Peak amplitudes in the signal's unit, with a row per frequency and a column per sample or per `columns`.
    """
    signal, cycles = _checked(samples, sample_rate_hz, frequencies_hz, columns)
    margin_samples(1.0, 1.0, wavelet)
    length = len(signal)
    width = min(columns or length, length)
    edges = np.arange(width + 1) * length // width if width < length else None
    out = (
        np.empty((len(cycles), length), np.float32)
        if edges is None
        else np.zeros((len(cycles), width), np.float32)
    )
    if wavelet == MORLET:
        spectra = morlet.block_spectra(signal)
        tasks = [
            partial(_morlet_stretch, spectra, octave, start, stop, edges, out)
            for octave in morlet.octaves(tuple(cycles.tolist()), length)
            for start, stop in _stretches(length, octave.hop)
        ]
    else:
        tasks = [
            partial(_family_stretch, signal, wavelet, float(frequency), row, start, stop, edges, out)
            for row, frequency in enumerate(cycles)
            for start, stop in _stretches(length, 2 * margin_samples(frequency, 1.0, wavelet))
        ]
    _run(tasks, out, threaded=length * len(cycles) >= _WORTH_THREADS, progress=progress)
    return out[:, np.arange(columns) * length // columns] if columns and columns > length else out


def _checked(
    samples: ArrayLike, sample_rate_hz: float, frequencies_hz: ArrayLike, columns: int | None
) -> tuple[Samples, NDArray[np.float64]]:
    """The signal as floats, and the frequencies in cycles per sample."""
    signal, frequencies = np.asarray(samples), np.atleast_1d(np.asarray(frequencies_hz, float))
    if signal.ndim != 1 or not signal.size or signal.dtype.kind not in "fiub":
        raise WorkbenchError("A scalogram needs one channel of real samples, at least one long.")
    if not np.isfinite([signal.min(), signal.max()]).all():
        raise WorkbenchError("A scalogram needs samples that are all finite.")
    if not 0 < sample_rate_hz < np.inf:
        raise WorkbenchError(f"The sample rate must be a number above zero, not {sample_rate_hz:g}.")
    cycles = frequencies / sample_rate_hz
    if cycles.ndim != 1 or not np.all((cycles >= LOWEST_CYCLES_PER_SAMPLE) & (cycles <= 0.5 + 1e-9)):
        raise WorkbenchError(
            f"At {sample_rate_hz:g} samples a second, a scalogram's frequencies must be a list from "
            f"{sample_rate_hz * LOWEST_CYCLES_PER_SAMPLE:g} to {sample_rate_hz / 2:g} Hz."
        )
    if columns is not None and (not isinstance(columns, int | np.integer) or columns < 1):
        raise WorkbenchError(f"A scalogram needs a whole number of columns, at least one, not {columns}.")
    return signal, np.minimum(cycles, 0.5)


def _stretches(length: int, block: int) -> Iterator[tuple[int, int]]:
    size = block * max(1, _STRETCH // block)
    return ((start, min(start + size, length)) for start in range(0, length, size))


def _run(tasks: Sequence[Task], out: NDArray[np.float32], *, threaded: bool, progress: Progress) -> None:
    """Tasks may share a column, so their maxima are merged here, on one thread."""
    for done, peaks in enumerate((thread_map if threaded else quick_map)(lambda task: task(), tasks), 1):
        if peaks is not None:
            rows, first, values = peaks
            part = rows, slice(first, first + values.shape[1])
            out[part] = np.maximum(out[part], values)
        progress(done / len(tasks), "Computing the scalogram")


def _edges_within(edges: NDArray[np.int64], start: int, stop: int) -> tuple[int, NDArray[np.int64]]:
    """The first column that samples `start` to `stop` touch, and the edges of all that they touch."""
    first, last = np.searchsorted(edges, (start, stop - 1), side="right")
    return int(first - 1), edges[first - 1 : last + 1]


def _morlet_stretch(
    spectra: morlet.Spectra, octave: morlet.Octave, start: int, stop: int, edges: NDArray | None, out: NDArray
) -> Peaks | None:
    layout = octave.weights, octave.lead, octave.hop
    if edges is None:
        for at, knots in morlet.knots(spectra, octave, start, stop):
            magnitudes.magnitudes(knots, *layout, at, octave.rows, out)
        return None
    # A wide column holds many peaks, so a coarse search finds one as high as the highest.
    knots_per_column = edges[1] / octave.step
    stride = max(1, octave.step // (2 if knots_per_column >= 32 else 4 if knots_per_column >= 4 else 8))
    first, edges = _edges_within(edges, start, stop)
    peaks = np.zeros((len(octave.rows), len(edges) - 1), np.float32)
    for at, knots in morlet.knots(spectra, octave, start, stop):
        magnitudes.raise_peaks(knots, *layout, at, edges, stride, peaks)
    return octave.rows, first, np.sqrt(peaks)


def _family_stretch(
    signal: Samples,
    wavelet: str,
    cycles_per_sample: float,
    row: int,
    start: int,
    stop: int,
    edges: NDArray | None,
    out: NDArray,
) -> Peaks | None:
    from workbench.dsp.wavelet import (
        other_families,  # PyWavelets and scipy.signal take most of a second to import.
    )

    values = other_families.row(signal[None], wavelet, cycles_per_sample, start, stop)[0]
    if edges is None:
        out[row, start:stop] = values
        return None
    first, edges = _edges_within(edges, start, stop)
    return np.array([row]), first, np.maximum.reduceat(values, np.maximum(edges[:-1] - start, 0))[None]
