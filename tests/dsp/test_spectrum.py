import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from workbench.core.errors import MissingSetting, WorkbenchError
from workbench.core.recording import Channel
from workbench.dsp.spectrum import WINDOWS, SpectrumSettings, amplitude_spectrum, velocity_rms_mm_s

RATE_HZ = 10_240.0


def sine(hz, rms=1.0, seconds=2.0):
    return rms * np.sqrt(2) * np.sin(2 * np.pi * hz * np.arange(int(seconds * RATE_HZ)) / RATE_HZ + 1)


@pytest.mark.parametrize("window", WINDOWS)
def test_it_agrees_with_welch(window):
    samples = np.random.default_rng(0).standard_normal(8 * 4096)
    settings = SpectrumSettings(fmax_hz=4000, lines=1600, window=window)
    ours = amplitude_spectrum(Channel("x", samples, RATE_HZ), settings)
    hz, power = signal.welch(
        samples, RATE_HZ, window.replace("rectangular", "boxcar"), 4096, scaling="spectrum"
    )
    assert ours.averages == 15
    assert ours.frequencies_hz == pytest.approx(hz[:1601])
    assert ours.amplitudes[1:] == pytest.approx(np.sqrt(power[1:1601]), rel=1e-4)


@given(
    st.floats(12, 990),
    st.sampled_from([("g", 1 / 9.80665), ("m/s²", 1.0), ("V", 0.02 / 9.80665), ("mV", 20 / 9.80665)]),
    st.sampled_from([0.0, 1.0, 2500.0]),
)
def test_a_sines_velocity_is_within_one_percent(hz, unit_and_scale, offset):
    unit, scale = unit_and_scale
    channel = Channel("x", offset + scale * sine(hz, 0.003 * 2 * np.pi * hz), RATE_HZ, unit, 20.0)
    assert velocity_rms_mm_s(channel) == pytest.approx(3, rel=0.01)


MOTIONS = {"µm": 10.0, "mm/s": 0.01 * 100 * np.pi, "g": 1e-5 * (100 * np.pi) ** 2 / 9.80665}


@pytest.mark.parametrize("have", MOTIONS)
@pytest.mark.parametrize(
    ("quantity", "unit"), [("displacement", "µm"), ("velocity", "mm/s"), ("acceleration", "g")]
)
def test_each_motion_is_had_from_each(have, quantity, unit):
    spectrum = amplitude_spectrum(
        Channel("x", sine(50, MOTIONS[have]), RATE_HZ, have), SpectrumSettings(quantity, fmax_hz=800)
    )
    assert spectrum.unit == unit
    assert spectrum.amplitudes.max() == pytest.approx(MOTIONS[unit], rel=1e-3)


def test_no_block_spans_a_gap():
    samples = np.concatenate([sine(100), 50 + sine(100)])
    spectrum = amplitude_spectrum(Channel("x", samples, RATE_HZ, gaps=(len(samples) // 2,)))
    assert spectrum.rms(0, 5000) == pytest.approx(1, rel=1e-3)


def test_averages_count_from_the_start():
    channel = Channel("x", np.concatenate([sine(100), sine(100, 9)]), RATE_HZ)
    spectrum = amplitude_spectrum(channel, SpectrumSettings(lines=400, averages=4))
    assert (spectrum.averages, spectrum.rms(0, 500)) == pytest.approx((4, 1), rel=0.01)


def test_a_long_record_is_sampled_from_end_to_end():
    samples = np.tile(sine(100, seconds=1).astype(np.float32), 1000)
    samples[len(samples) // 2 :] = 0
    spectrum = amplitude_spectrum(Channel("x", samples, RATE_HZ))
    assert spectrum.analysed_s < 900
    assert spectrum.rms(0, 500) == pytest.approx(np.sqrt(0.5), rel=0.01)


@pytest.mark.parametrize(("unit", "setting"), [(None, "unit"), ("Pa", "unit"), ("V", "sensitivity")])
def test_a_unit_is_never_guessed(unit, setting):
    channel = Channel("x", sine(50), RATE_HZ, unit)
    assert velocity_rms_mm_s(channel) is None
    with pytest.raises(MissingSetting) as raised:
        amplitude_spectrum(channel, SpectrumSettings("velocity"))
    assert raised.value.setting == setting


@pytest.mark.parametrize("bad", [{"lines": 0}, {"fmax_hz": float("nan")}, {"window": "kaiser"}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(WorkbenchError):
        SpectrumSettings(**bad)
