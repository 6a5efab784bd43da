import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import fftconvolve

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.dsp import scalogram
from workbench.dsp.wavelet.families import WAVELETS, margin_samples

RATE = 12000


def noise(length, seed=0):
    return np.random.default_rng(seed).normal(size=length)


def sine(frequency_hz, length, amplitude=1.0):
    return amplitude * np.sin(2 * np.pi * frequency_hz * np.arange(length) / RATE + 0.3)


def by_equation_5(signal, frequency_hz):
    """The inner product with a shifted, scaled Morlet wavelet, in time, on the mirrored signal."""
    scale = 6 * RATE / (2 * np.pi * frequency_hz)
    reach = int(7 * scale)
    t = np.arange(-reach, reach + 1) / scale
    wavelet = np.exp(6j * t - t**2 / 2) * 2 / (scale * np.sqrt(2 * np.pi))
    return np.abs(fftconvolve(np.pad(signal, reach, mode="reflect"), wavelet.conj()[::-1], "valid"))


def error(ours, reference):
    """The largest difference, as a share of its row's peak."""
    return (np.abs(ours - reference).max(axis=1) / reference.max(axis=1)).max()


def column_maxima(full, columns):
    return np.maximum.reduceat(full, np.arange(columns) * full.shape[1] // columns, axis=1)


@pytest.mark.parametrize("length", [50, 1000, 4097, 8192, 8193, 300_001])
def test_every_sample_matches_the_papers_equation(length):
    signal, frequencies = noise(length), [3100, 250, 2999, 1500, 1501, 700, 47 if length > 50 else 400]
    reference = np.array([by_equation_5(signal, frequency) for frequency in frequencies])
    assert error(scalogram(signal, RATE, frequencies), reference) < 3e-3


def test_it_matches_pywavelets_morlet():
    signal, frequencies = noise(8192), np.geomspace(60, 450, 12)
    centre = 6 / (2 * np.pi)
    scales = centre * RATE / frequencies
    theirs, _ = pywt.cwt(signal, scales, f"cmor2.0-{centre}", method="fft", precision=18)
    # PyWavelets' samples lie up to half a step off ours, and its wavelets are not scaled to unit gain.
    theirs = np.abs(theirs) * 2 / np.sqrt(scales)[:, None]
    assert error(scalogram(signal, RATE, frequencies)[:, 1000:-1000], theirs[:, 1000:-1000]) < 0.02


@pytest.mark.parametrize("wavelet", list(WAVELETS)[1:])
def test_other_families_are_pywavelets_rows_rescaled(wavelet):
    signal, family = noise(6000), pywt.ContinuousWavelet(wavelet)
    scale = (family.center_frequency or pywt.central_frequency(family)) * RATE / 500
    theirs = np.abs(pywt.cwt(signal, scale, family, method="fft", precision=16)[0][:, 1000:-1000])
    ours = scalogram(signal, RATE, [500], wavelet=wavelet)[:, 1000:-1000]
    assert error(ours / ours.max(), theirs / theirs.max()) < 0.02


@pytest.mark.parametrize("wavelet", WAVELETS)
@pytest.mark.parametrize("frequency_hz", [31, 997, 3500])
def test_a_sine_reads_its_amplitude(wavelet, frequency_hz):
    row = scalogram(sine(frequency_hz, 30_000, 2.5) + 100, RATE, [frequency_hz], 5, wavelet=wavelet)[0]
    assert row[2] == pytest.approx(2.5, rel=5e-3)


def test_a_sine_near_the_nyquist_frequency_reads_its_amplitude_throughout():
    row = scalogram(sine(5500, 30_000), RATE, [5500])[0]
    assert row[2000:-2000] == pytest.approx(1, rel=0.01)


def impacts(length):
    signal = 0.01 * noise(length)
    signal[np.random.default_rng(1).integers(length, size=length // 3000)] += 5
    return signal


@pytest.mark.parametrize("columns", [1, 7, 300, 2048, 50_000])
@pytest.mark.parametrize("kind", ["noise", "impacts", "harmonics"])
def test_columns_are_maxima_of_the_full_scalogram(kind, columns):
    length, frequencies = 70_001, np.geomspace(30, 5900, 40)
    harmonics = sum(sine(93.75 * order, length) for order in (1, 2, 4, 16, 32)) + 0.01 * noise(length)
    signal = {"noise": noise(length), "impacts": impacts(length), "harmonics": harmonics}[kind]
    reference = column_maxima(scalogram(signal, RATE, frequencies), columns)
    assert error(scalogram(signal, RATE, frequencies, columns), reference) < 0.02


@given(st.integers(1, 3000), st.integers(1, 400), st.floats(100, 6000), st.sampled_from(["morlet", "cgau4"]))
def test_any_length_and_columns_agree_with_the_full_scalogram(length, columns, frequency_hz, wavelet):
    signal = noise(length, length)
    full = scalogram(signal, RATE, [frequency_hz], wavelet=wavelet)
    ours = scalogram(signal, RATE, [frequency_hz], columns, wavelet=wavelet)
    assert ours == pytest.approx(column_maxima(full, columns), abs=0.02 * float(full.max()) + 1e-6)


@pytest.mark.parametrize("wavelet", ["morlet", "mexh"])
def test_columns_that_span_two_tasks_are_merged(wavelet):
    signal = impacts(600_000)
    reference = column_maxima(scalogram(signal, RATE, [90, 4000], wavelet=wavelet), 11)
    assert error(scalogram(signal, RATE, [90, 4000], 11, wavelet=wavelet), reference) < 0.01


@pytest.mark.parametrize("wavelet", WAVELETS)
def test_a_slice_with_its_margin_matches_the_whole(wavelet):
    signal, margin = noise(20_000), margin_samples(100, RATE, wavelet)
    whole = scalogram(signal, RATE, [100, 900], wavelet=wavelet)[:, 9000:11_000]
    part = scalogram(signal[9000 - margin : 11_000 + margin], RATE, [100, 900], wavelet=wavelet)
    assert error(part[:, margin:-margin], whole) < 0.01


def test_whole_numbers_lists_and_read_only_views_are_accepted():
    counts = (noise(4000) * 9000).clip(-32768, 32767).astype(np.int16)
    reference = scalogram(counts.astype(float), RATE, [500])
    frozen = np.repeat(counts.astype(np.float32), 2)[::2]
    frozen.flags.writeable = False
    for signal in (counts, counts.tolist(), frozen):
        assert error(scalogram(signal, RATE, [500]), reference) < 1e-5


def test_memory_does_not_grow_with_the_signal():
    def peak_bytes(length):
        signal = np.resize(noise(1000).astype(np.float32), length)
        tracemalloc.start()
        scalogram(signal, 25_600, [20, 3000], 500)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak_bytes(1000)
    assert peak_bytes(2**24) < 2**24 * 4 / 2


def test_progress_rises_to_one_and_can_cancel():
    seen = []
    scalogram(noise(600_000), RATE, [100, 1000], 10, progress=lambda fraction, _: seen.append(fraction))
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == 1

    def cancel(fraction, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        scalogram(noise(600_000), RATE, [100, 1000], 10, progress=cancel)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"samples": []}, "one channel"),
        ({"samples": np.ones((2, 9))}, "one channel"),
        ({"samples": [0, np.nan]}, "finite"),
        ({"sample_rate_hz": 0}, "sample rate"),
        ({"frequencies_hz": [0]}, "to 6000 Hz"),
        ({"frequencies_hz": [6001]}, "to 6000 Hz"),
        ({"columns": 0}, "columns"),
        ({"wavelet": "haar"}, "no wavelet named haar"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(WorkbenchError, match=cause):
        scalogram(**{"samples": noise(99), "sample_rate_hz": RATE, "frequencies_hz": [100], **change})


def test_the_package_and_the_list_of_families_import_nothing_heavy():
    code = "import sys, workbench.dsp.wavelet.families; sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
