"""The averaged spectrum with its peak hold, the envelope spectrum and the kurtogram, of the newest signal."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox

from workbench.acquire.feed import HISTORY_S, Signal
from workbench.core.recording import Channel, Recording
from workbench.dsp.spectrum import Spectrum, amplitude_spectrum
from workbench.gui.live.recurring import Recurring
from workbench.gui.widgets.envelope_view import EnvelopeView
from workbench.gui.widgets.panels import splitter
from workbench.gui.widgets.recording_choice import RecordingChoice
from workbench.gui.widgets.spectrum_controls import SpectrumControls
from workbench.gui.workspace import Shell
from workbench.plots.scalogram import ScalogramPlot
from workbench.plots.spectrum import SpectrumPlot

USUAL_LINES, USUAL_AVERAGES = 800, 4
"""At an Fmax of 1000 Hz these span two seconds, so that the spectrum follows the machine."""
ENVELOPE_S, ENVELOPE_EVERY_S = 2.0, 0.5
LEAST_SAMPLES = 256


def _held(*spectra: Spectrum | None) -> Spectrum:
    """The highest of each line. Spectra of a stretch too short for the chosen lines are left out."""
    known = [each for each in spectra if each is not None]
    finest = min(known, key=lambda each: each.resolution_hz)
    alike = [each.amplitudes for each in known if each.resolution_hz == finest.resolution_hz]
    return replace(finest, amplitudes=np.maximum.reduce(alike))


class MovingSpectra:
    def __init__(self, shell: Shell, scalogram: ScalogramPlot) -> None:
        self._job = Recurring("live-spectrum", every_s=0.12, share=0.1)
        self.controls = SpectrumControls()
        self.controls.lines.set_value(USUAL_LINES)
        self.controls.averages.set_value(USUAL_AVERAGES)
        self.compare = self.controls.add("Compare", RecordingChoice(shell.work, "The baseline"))
        self.hold = self.controls.add("", QCheckBox("Peak hold"))
        self.plot = SpectrumPlot()
        self.controls.attach(self.plot)
        self.envelope = EnvelopeView(shell.jobs, "live", self.controls, scalogram)
        self.kurtogram = self.envelope.section.add("", QCheckBox("Show the kurtogram"))
        self.widget = splitter(
            "spectra", (self.plot, 1), (self.envelope.kurtogram, 1), (self.envelope.plot, 1)
        )
        self.envelope.kurtogram.hide()
        self.kurtogram.toggled.connect(self._show_kurtogram)
        # The plot has room for one curve behind the spectrum.
        self.hold.clicked.connect(lambda: self.compare.set_value(None))
        self.compare.chosen.connect(lambda: self.hold.setChecked(False))
        for signal in (self.controls.changed, self.hold.clicked, self.compare.chosen):
            signal.connect(self.restart)
        self.restart()

    def restart(self) -> None:
        self._job.restart()
        self._behind: Spectrum | None = None
        self._envelope_at = (-1, 0.0)

    def follow(self, signal: Signal, context: Recording) -> None:
        total = signal.ring.total
        if total < LEAST_SAMPLES:
            return
        if self._job.poll(total):
            self._analyse(signal, context)
        position, when_s = self._envelope_at
        if total != position and time.monotonic() - when_s > ENVELOPE_EVERY_S:
            self._envelope_at = (total, time.monotonic())
            other, name = self._other(context)
            if other is not None:
                # Over the same length, so that the two floors of noise compare.
                other = other.cut(0, round(ENVELOPE_S * other.rate_hz))
            channel = signal.latest(ENVELOPE_S, context.chosen).channel
            self.envelope.show_channel(channel, other, name, moving=True)

    def _other(self, context: Recording) -> tuple[Channel | None, str]:
        other = self.compare.value() or context.baseline
        return (other.channel, other.name) if other and other.channel.sample_rate_hz else (None, "")

    def _analyse(self, signal: Signal, context: Recording) -> None:
        settings, holding, behind = (
            self.controls.settings(context.channel),
            self.hold.isChecked(),
            self._behind,
        )
        block_s = settings.lines / min(settings.fmax_hz or np.inf, signal.rate_hz / 2)
        seconds = min(HISTORY_S, block_s * (1 + (settings.averages or np.inf)) / 2)
        other, name = self._other(context)
        other_settings = replace(self.controls.settings(other), averages=None)

        def work() -> tuple[Spectrum, Spectrum | None]:
            spectrum = amplitude_spectrum(signal.latest(seconds, context.chosen).channel, settings)
            if not holding:
                return spectrum, behind or (amplitude_spectrum(other, other_settings) if other else None)
            newest = amplitude_spectrum(signal.latest(block_s, context.chosen).channel, settings)
            return spectrum, _held(behind, newest, spectrum)

        def done(spectra: tuple[Spectrum, Spectrum | None]) -> None:
            spectrum, self._behind = spectra
            self.plot.show_averaged(spectrum, self._behind, "Peak hold" if holding else name)

        self._job.run(signal.ring.total, work, done, self.plot.set_message)

    def _show_kurtogram(self, shown: bool) -> None:
        self.plot.setVisible(not shown)
        self.envelope.kurtogram.setVisible(shown)
        self.widget.setSizes([self.widget.width() // 2] * 3)
        self.envelope.want_kurtogram(shown)
