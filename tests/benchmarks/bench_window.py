"""The window's start, Inspect's frame times, and the longest hold of the GUI thread."""

import subprocess
import sys
import time
from dataclasses import replace

import numpy as np

from tests.benchmarks.screen import Screen
from tests.benchmarks.timing import Row, best, duration, seconds, within
from workbench.core.recording import Channel, Recording
from workbench.simulate import Motor, examples, simulate

START = """
import os
from PySide6.QtWidgets import QApplication
app = QApplication([])
{}
app.processEvents()
window.grab()
os._exit(0)
"""
BARE = "import pyqtgraph; window = pyqtgraph.PlotWidget(); window.resize(1366, 768); window.show()"
OURS = "from workbench.gui import app as ours; ours.introduce(app); window = ours.open_window()"


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def start():
    pairs = [[seconds(python("-c", START.format(each))) for each in (OURS, BARE)] for _ in range(7)]
    ours, bare = np.min(pairs, axis=0)
    measured = f"{ours / bare:.2f}× the time ({duration(ours)}; a bare window {duration(bare)})"
    yield Row("Start to a usable window", measured, "at most 1.5×", ours <= 1.5 * bare)
    yield Row("`--help`", duration(best(python("-m", "workbench", "--help"))))


def band_drag(screen, analysis):
    screen.shell.work.add([simulate(Motor(outer_race_g=1), 10, 48_000)])
    screen.settle()
    band, times_s = analysis.timeline.scalogram.band, []
    for low_hz in np.linspace(500, 15_000, 60):
        started = time.perf_counter()
        band.setRegion((low_hz, low_hz + 6000))
        screen.until(lambda hz=low_hz: f"{hz:.0f} to" in analysis.evidence.envelope.plot.title)
        screen.paint()
        times_s.append(time.perf_counter() - started)
    yield within("Dragging the envelope band, 10 s at 48 kHz (95th percentile)", times_s, 0.05)


def long_record(screen, analysis, minutes):
    minute = simulate(Motor(outer_race_g=1), 60, 25_600).channel.samples
    recording = Recording("long", (Channel("x", np.tile(minute, minutes), 25_600, "g"),), rpm=1772)
    name, timeline = f"{minutes} minutes at 25.6 kHz", analysis.timeline
    started = time.perf_counter()
    screen.shell.work.set_recordings([recording])
    screen.until(lambda: not timeline.waveform.message)
    waveform_s = time.perf_counter() - started
    screen.settle()
    yield Row(
        f"{name}: waveform; every view", f"{duration(waveform_s)}; {duration(time.perf_counter() - started)}"
    )
    times_s = []
    for frame, width_s in enumerate(np.repeat(np.geomspace(50 * minutes, 0.02, 40), 5)):
        started, left_s = time.perf_counter(), 2 * minutes + width_s * (frame % 5) / 40
        timeline.waveform.view.setXRange(left_s, left_s + width_s, padding=0)
        screen.paint()
        times_s.append(time.perf_counter() - started)
        screen.wait(0.06 if frame % 5 == 4 else 0.005)
    yield within(f"{name}: a frame of panning or zooming (95th percentile)", times_s, 1 / 30)


def stalls(screen):
    shell = screen.shell
    many = [replace(examples.healthy_motor(), name=f"motor {n}", label=f"class {n % 5}") for n in range(500)]
    actions = {
        "loading the libraries after the start": lambda: None,
        "the first recording": lambda: shell.work.add([examples.faulty_motor()]),
        "the kurtogram": lambda: shell.show("inspect").analysis.evidence.setCurrentIndex(1),
        "coHOG": lambda: shell.show("inspect").analysis.evidence.setCurrentIndex(2),
        "500 more recordings": lambda: shell.work.add(many),
        "closing them": lambda: shell.work.set_recordings([]),
        **{
            f"the first visit to {n.title()}": lambda n=n: shell.show(n)
            for n in ("live", "train", "machines")
        },
    }
    for name, action in actions.items():
        yield within(f"Longest hold of the GUI thread: {name}", screen.longest_hold_s(action), 0.1)


def run():
    yield from start()
    with Screen() as screen:
        yield from stalls(screen)
        analysis = screen.shell.show("inspect").analysis
        analysis.evidence.setCurrentIndex(0)
        yield from band_drag(screen, analysis)
        for minutes in (6, 60):
            yield from long_record(screen, analysis, minutes)
