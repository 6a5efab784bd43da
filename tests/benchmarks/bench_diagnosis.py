"""Diagnosis and the analyst's spectra, beside the usual scipy recipes."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from tests.benchmarks.timing import DATA, Row, best, duration, faster, seconds, within
from workbench.diagnosis.diagnose import diagnose, first_look
from workbench.dsp.envelope.band import Band
from workbench.dsp.envelope.demodulation import Demodulator
from workbench.dsp.kurtogram import kurtogram
from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum
from workbench.simulate import Motor, simulate

RATE_HZ = 48_000.0
MOTOR = Motor(inner_race_g=0.8)
ROOT, RELEASE = Path(__file__).parents[2], "c5f2ee6"
TIME_CHANNELS = """
import sys, timeit
from dataclasses import replace
from workbench.diagnosis.diagnose import diagnose
from workbench.simulate import Motor, simulate

motor = Motor(inner_race_g=float(sys.argv[2]))
each = [simulate(motor, 10, 48_000.0, seed) for seed in range(int(sys.argv[1]))]
recording = replace(each[0], channels=tuple(replace(x.channel, name=f"a{i}") for i, x in enumerate(each)))
print(min(timeit.repeat(lambda: diagnose(recording), number=1, repeat=5)))
"""
COMMAND_AND_PEAK = r"""
import re
from workbench.cli.main import main

main()
print(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1])
"""


def scipy_envelope(samples, band):
    sections = signal.butter(8, [band.low_hz, band.high_hz], "band", fs=RATE_HZ, output="sos")
    envelope = np.abs(signal.hilbert(signal.sosfilt(sections, samples)))
    return np.sqrt(signal.periodogram(envelope, RATE_HZ, "hann", scaling="spectrum")[1])


def python(folder, *arguments):
    """What Python prints with the package that is in `folder`."""
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout


def beside_the_last_release():
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.run(
            ["git", "archive", RELEASE, "workbench"], cwd=ROOT, capture_output=True, check=False
        )
        if archive.returncode:
            yield Row("Beside version 0.1.0", "needs the repository's history")
            return
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        for kind, fault_g in (("sound", 0.0), ("faulty", 0.8)):
            ours_s, old_s = (
                float(python(x, "-c", TIME_CHANNELS, n, fault_g)) for x, n in ((ROOT, 3), (old, 1))
            )
            work = f"Diagnose three {kind} channels of 10 s at 48 kHz"
            yield faster(work, ours_s, "one channel in 0.1.0", old_s, 1)

        def command_beside(work, times, turns, *arguments):
            command = ("-m", "workbench", "diagnose", *arguments, "--json")
            times_s = [[seconds(lambda x=x: python(x, *command)) for x in (ROOT, old)] for _ in range(turns)]
            ours_s, old_s = np.min(times_s, axis=0).tolist()
            return faster(work, ours_s, "0.1.0", old_s, times)

        one, path = simulate(MOTOR, 10, 25_600.0), Path(old) / "one.wav"
        soundfile.write(path, one.channel.samples, 25_600, "FLOAT")
        yield command_beside("`diagnose` on one file of 10 s", 1, 5, path, "--unit", "g", "--rpm", one.rpm)
        if (table := DATA / "cwru" / "records.csv").exists():
            yield command_beside("`diagnose --dataset` on CWRU's 61 records", 3, 3, "--dataset", table)


def write_troubled_hour(path, gains, tachometer):
    """A speed that swings by 8%, impacts that come and go every 50 s, and an unbalance every 70 s."""
    rng = np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", 25_600, len(gains) + tachometer, "FLOAT") as file:
        for minute in range(60):
            time_s = 60 * minute + np.arange(60 * 25_600) / 25_600
            turns = 24.7 * time_s + 12.7 * np.sin(2 * np.pi * time_s / 40)
            samples = (0.03 + 0.06 * (time_s % 70 < 15)) * np.sin(2 * np.pi * turns)
            samples += 0.012 * np.sin(4 * np.pi * turns)
            strikes = np.diff(np.floor(3.57 * turns), append=np.floor(3.57 * turns[-1])) * (time_s % 50 < 15)
            samples += signal.lfilter([0.4, -0.4], [1, -0.99, 0.93], strikes)
            sensors = [gain * samples + rng.normal(0, 0.03, len(turns)) for gain in gains]
            file.write(np.column_stack(sensors + [0.9 * (turns % 1 < 0.1)] * tachometer))


def troubled_hour(channels, gains, tachometer):
    with tempfile.TemporaryDirectory() as folder:
        write_troubled_hour(path := Path(folder) / "hour.wav", gains, tachometer)
        speed = ("--tachometer", len(gains) + 1) if tachometer else ("--rpm", 1480)
        options = ("--unit", "g", *speed, "--bpfo", 3.57, "--json")
        start_s = time.perf_counter()
        printed = python(ROOT, "-c", COMMAND_AND_PEAK, "diagnose", path, *options).decode()
        taken_s = time.perf_counter() - start_s
    assert '"outer_race"' in printed
    work = f"`diagnose` on an hour of {channels}, with a changing speed and 120 events"
    yield within(work, taken_s, 3600 / 300)
    times = 1024 * int(printed.split()[-1]) / (4 * 3600 * 25_600 * (len(gains) + tachometer))
    yield Row("Peak memory of that whole process", f"{times:.2f}× its samples", "at most 2×", times <= 2)


def run():
    yield from beside_the_last_release()
    if sys.platform == "linux":
        yield from troubled_hour("one channel", [1.0], tachometer=False)
        yield from troubled_hour("three channels and a tachometer", [1.0, 0.7, 0.4], tachometer=True)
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
    yield within("Judge every second of an hour at 25.6 kHz", hour_s, 3600 / 300)
    yield within("First verdict on that hour", best(lambda: first_look(hour), 1), 1.0)
    samples_mb = hour.channel.samples.nbytes / 1e6
    measured = f"{peak_mb:.0f} MB beyond its {samples_mb:.0f} MB of samples"
    yield Row("Memory for that hour", measured, "as much again", peak_mb <= samples_mb)
