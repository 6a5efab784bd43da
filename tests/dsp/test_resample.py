import numpy as np
import pytest

from workbench.core.recording import Channel
from workbench.dsp.resample import resample, resample_channel


def sine(hz, rate_hz, seconds=1.0):
    return np.sin(2 * np.pi * hz * np.arange(round(seconds * rate_hz)) / rate_hz)


@pytest.mark.parametrize("from_hz", [48000, 48828, 20480, 19999.3, 97656, 1e6, 8000])
def test_a_tone_in_the_passband_keeps_its_size_and_frequency(from_hz):
    hz = 0.88 * min(from_hz, 12000) / 2
    changed = resample(sine(hz, from_hz) + 100, from_hz, 12000)
    assert len(changed) == pytest.approx(12000, abs=2)
    assert changed[500:-500].std() == pytest.approx(0.5**0.5, rel=2e-3)
    assert changed.mean() == pytest.approx(100, abs=1e-3)
    assert np.abs(np.fft.rfft(changed - 100, 12000)).argmax() == pytest.approx(hz, abs=1)


@pytest.mark.parametrize("hz", [6010, 7000, 11900, 23000])
def test_nothing_above_the_new_nyquist_frequency_folds_back(hz):
    assert np.abs(resample(sine(hz, 48828), 48828, 12000)[500:-500]).max() < 1e-4


def test_rates_that_differ_by_rounding_are_one_rate():
    samples = sine(50, 20000)
    assert resample(samples, 20000.4, 20000) is samples


def test_gaps_keep_their_place_and_nothing_leaks_across_them():
    channel = Channel("x", np.r_[np.zeros(4000), sine(100, 8000, 0.5)], 8000.0, gaps=(4000,))
    changed = resample_channel(channel, 2000.0)
    assert (changed.gaps, changed.sample_rate_hz, len(changed.samples)) == ((1000,), 2000.0, 2000)
    assert not changed.samples[:1000].any()
