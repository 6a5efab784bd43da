"""Diagnosis and the analyst's spectra, beside the usual scipy recipes."""

import tracemalloc
from dataclasses import replace

import numpy as np
from scipy import signal

from tests.benchmarks.timing import Row, best, duration, faster, seconds, within
from workbench.diagnosis.diagnose import diagnose
from workbench.dsp.envelope import Band, Demodulator
from workbench.dsp.kurtogram import kurtogram
from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum
from workbench.simulate import Motor, simulate

RATE_HZ = 48_000.0
MOTOR = Motor(inner_race_g=0.8)


def scipy_envelope(samples, band):
    sections = signal.butter(8, [band.low_hz, band.high_hz], "band", fs=RATE_HZ, output="sos")
    envelope = np.abs(signal.hilbert(signal.sosfilt(sections, samples)))
    return np.sqrt(signal.periodogram(envelope, RATE_HZ, "hann", scaling="spectrum")[1])


def run():
    recording = replace(simulate(MOTOR, 10, RATE_HZ), baseline=simulate(Motor(), 10, RATE_HZ, seed=1))
    channel = recording.channel
    assert diagnose(recording).findings[0].fault == "inner_race"
    yield within("Diagnose 10 s at 48 kHz, with a baseline", best(lambda: diagnose(recording)), 1.0)
    short = simulate(MOTOR, 1, RATE_HZ)
    yield Row("Diagnose 1 s at 48 kHz", duration(best(lambda: diagnose(short))))

    demodulator = Demodulator(channel)
    dragged = [Band(500, high_hz) for high_hz in np.linspace(1500, 24_000, 40)]
    times_s = [seconds(lambda band=band: demodulator.spectrum(band)) for band in dragged]
    yield within("Envelope spectrum of a dragged band, 10 s at 48 kHz", times_s, 0.05)
    band = Band(2000, 4500)
    ours = demodulator.spectrum(band).amplitudes
    assert np.abs(ours - scipy_envelope(channel.samples, band)[: len(ours)]).max() < 0.05 * ours.max()
    peer_s = best(lambda: scipy_envelope(channel.samples, band))
    ours_s = best(lambda: Demodulator(channel).spectrum(band))
    yield faster("Envelope spectrum from the samples", ours_s, "scipy filter and hilbert", peer_s, 2)
    yield Row("Kurtogram, 10 s at 48 kHz", duration(best(lambda: kurtogram(demodulator))))

    settings, samples = SpectrumSettings(lines=3200), channel.samples
    peer = np.sqrt(signal.welch(samples, RATE_HZ, nperseg=6400, scaling="spectrum")[1])
    assert np.allclose(amplitude_spectrum(channel, settings).amplitudes[1:-1], peer[1:-1], rtol=0.01)
    peer_s = best(lambda: signal.welch(samples, RATE_HZ, nperseg=6400, scaling="spectrum"), 7)
    yield faster(
        "Averaged spectrum, 3200 lines",
        best(lambda: amplitude_spectrum(channel, settings), 7),
        "scipy welch",
        peer_s,
        2,
    )

    minute = simulate(MOTOR, 60, 25_600.0)
    hour = minute.with_channel(replace(minute.channel, samples=np.tile(minute.channel.samples, 60)))
    yield Row(
        "Averaged spectrum of an hour at 25.6 kHz",
        duration(best(lambda: amplitude_spectrum(hour.channel), 1)),
    )
    hour_s = best(lambda: diagnose(hour), 1)
    tracemalloc.start()
    diagnose(hour)
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Diagnose an hour at 25.6 kHz", f"{duration(hour_s)}, {peak_mb:.0f} MB beyond the samples")
