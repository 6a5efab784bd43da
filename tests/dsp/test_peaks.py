import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.recording import Channel
from workbench.dsp.peaks import over_noise, snap
from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum


def spectrum_of(hz, window="hann"):
    samples = np.sqrt(2) * np.sin(2 * np.pi * hz * np.arange(1000) / 1000)
    return amplitude_spectrum(Channel("x", samples, 1000.0), SpectrumSettings(window=window))


@given(st.floats(20, 400))
def test_a_tone_between_lines_is_recovered(hz):
    peak = snap(spectrum_of(hz), hz + 2, 4)
    assert peak.frequency_hz == pytest.approx(hz, abs=0.005)
    assert peak.amplitude == pytest.approx(1, rel=0.002)


def test_a_flat_top_window_needs_no_correction():
    assert snap(spectrum_of(100.5, "flattop"), 100, 3).amplitude == pytest.approx(1, rel=0.002)


@pytest.mark.parametrize(("near_hz", "expected_hz"), [(-50, 0), (9000, 500), (104, 104)])
def test_with_no_peak_in_reach_the_nearest_line_is_taken(near_hz, expected_hz):
    assert snap(spectrum_of(100.3), near_hz, 1).frequency_hz == expected_hz


def test_sloping_noise_is_brought_to_the_exponential_law():
    power = np.random.default_rng(0).exponential(size=100_000) * np.geomspace(1, 1e4, 100_000)
    assert np.mean(over_noise(power, 1001) > 3) == pytest.approx(np.exp(-3), rel=0.05)
