"""The tabs under the timeline: spectra, the kurtogram and the coHOG of one window."""

from typing import Any

from PySide6.QtWidgets import QTabWidget

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.recording import Channel, Recording
from workbench.diagnosis.result import Finding
from workbench.dsp.spectrum import Spectrum, amplitude_spectrum
from workbench.gui.inspect.timeline import Timeline
from workbench.gui.widgets.envelope_view import EnvelopeView
from workbench.gui.widgets.panels import splitter
from workbench.gui.widgets.recording_choice import RecordingChoice
from workbench.gui.widgets.spectrum_controls import SpectrumControls
from workbench.gui.workspace import Shell
from workbench.plots.cohog import VectorPlot, WindowImagePlot
from workbench.plots.spectrum import SpectrumPlot

SPECTRA, KURTOGRAM, COHOG = range(3)


class Evidence(QTabWidget):
    """Shows the timeline's selection, or the whole recording when nothing is selected."""

    def __init__(self, shell: Shell, timeline: Timeline) -> None:
        super().__init__()
        self._jobs, self._timeline = shell.jobs, timeline
        self._recording: Recording | None = None
        self.controls = SpectrumControls()
        self.compare = self.controls.add("Compare", RecordingChoice(shell.work, "The baseline"))
        self.spectrum = SpectrumPlot()
        self.controls.attach(self.spectrum)
        self.envelope = EnvelopeView(shell.jobs, "inspect", self.controls, timeline.scalogram)
        self.window_plots: tuple[WindowImagePlot | VectorPlot, ...] = ()
        self._pages = (
            splitter("spectra", (self.spectrum, 1), (self.envelope.plot, 1)),
            splitter("kurtogram", (self.envelope.kurtogram, 1)),
            splitter("cohog"),
        )
        for page, name in zip(self._pages, ("Spectra", "Kurtogram", "coHOG"), strict=True):
            self.addTab(page, name)
        self.setDocumentMode(True)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
        self.currentChanged.connect(self._turned)
        self.controls.changed.connect(self._draw_spectrum)
        self.controls.unit.chosen.connect(timeline.set_unit)
        self.compare.chosen.connect(lambda: self.refresh())
        timeline.waveform.selection_changed.connect(lambda: self.refresh(moving=True))
        timeline.wavelet.chosen.connect(self._draw_window)

    def show_recording(self, recording: Recording) -> None:
        previous, self._recording = self._recording, recording
        self.controls.set_context(recording.rpm, recording.bearing, recording.machine)
        self.mark(None)
        self.envelope.suggest(None)
        if previous is None or (previous.channel, previous.baseline) != (
            recording.channel,
            recording.baseline,
        ):
            self.say("Working…")
            self._recording = recording
            self.refresh()

    def say(self, message: str) -> None:
        """Empty the plots, and say why."""
        self._recording = None
        for key in ("spectrum", "window"):
            self._jobs.cancel(f"inspect {key}")
        self.envelope.say(message)
        for plot in (self.spectrum, *self.window_plots):
            plot.set_message(message)

    def mark(self, finding: Finding | None, *, reveal: bool = False) -> None:
        """Mark a finding's lines. `reveal` also brings them into view, in the band where they were found."""
        plots = {"spectrum": self.spectrum, "envelope": self.envelope.plot}
        for name, plot in plots.items():
            plot.mark(finding.lines if finding and finding.plot == name else ())
        if finding and reveal:
            self._timeline.waveform.select(None)
            self.setCurrentIndex(SPECTRA)
            if finding.band:
                self.envelope.suggest(finding.band, insist=True)
            if finding.lines:
                plots[finding.plot].show_between(0, 1.5 * max(line.frequency_hz for line in finding.lines))

    def selected(self) -> Channel | None:
        span = self._timeline.waveform.selection
        channel = self._recording.channel if self._recording else None
        return channel.cut(span.start, span.stop) if channel and span else channel

    def refresh(self, *, moving: bool = False) -> None:
        if (channel := self.selected()) is not None:
            other, name = self._other()
            self.envelope.show_channel(channel, other, name, moving=moving)
            self._draw_spectrum()
            self._draw_window()

    def _other(self) -> tuple[Channel | None, str]:
        other = self.compare.value() or (self._recording and self._recording.baseline)
        if other is None or other.channel.sample_rate_hz is None:
            return None, ""
        return other.channel, other.name if self.compare.value() else "Baseline"

    def _turned(self, index: int) -> None:
        # The envelope spectrum stands beside the kurtogram too, to show what a change of band does.
        if index != COHOG and self.envelope.plot.parent() is not self._pages[index]:
            self._pages[index].addWidget(self.envelope.plot)
            self._pages[index].setSizes([self.width() // 2] * 2)
        if index == COHOG and not self.window_plots:
            self.window_plots = (WindowImagePlot(), WindowImagePlot(orientations=True), VectorPlot())
            for plot in self.window_plots:
                plot.set_message(self.spectrum.message or "Working…")
                self._pages[COHOG].addWidget(plot)
        self.envelope.want_kurtogram(index == KURTOGRAM)
        self._draw_window()

    def _draw_spectrum(self) -> None:
        if (channel := self.selected()) is None:
            return
        settings, (other, name) = self.controls.settings(channel), self._other()
        other_settings = self.controls.settings(other)
        title = "Selection" if self._timeline.waveform.selection else "Spectrum"

        def work(progress: Progress) -> tuple[Spectrum, Spectrum | None]:
            behind = amplitude_spectrum(other, other_settings) if other else None
            return amplitude_spectrum(channel, settings), behind

        def done(spectra: tuple[Spectrum, Spectrum | None]) -> None:
            self.spectrum.show_averaged(*spectra, name, title)

        self._jobs.submit("inspect spectrum", work, done, self.spectrum.set_message, interrupt=False)

    def _draw_window(self) -> None:
        if self._recording is None or self.currentIndex() != COHOG:
            return
        channel, wavelet = self._recording.channel, self._timeline.wavelet.value()
        wanted = (self._timeline.waveform.selection or slice(0, 0)).start

        def work(progress: Progress) -> tuple[int, Any]:
            from workbench.features.cohog import explain
            from workbench.features.images import WINDOW

            parts = [part for part in channel.segments() if part.stop - part.start >= WINDOW]
            if not parts:
                raise WorkbenchError(f"coHOG needs {WINDOW} unbroken samples.")
            starts = (min(max(wanted, part.start), part.stop - WINDOW) for part in parts)
            start = min(starts, key=lambda each: abs(each - wanted))
            return start, explain(channel.samples[start : start + WINDOW], channel.rate_hz, wavelet)

        def done(result: tuple[int, Any]) -> None:
            for plot in self.window_plots:
                plot.show_window(result[1])
            self.window_plots[0].set_title(
                f"8-bit image of the window at {result[0] / channel.rate_hz:.3f} s"
            )

        def failed(message: str) -> None:
            for plot in self.window_plots:
                plot.set_message(message)

        self._jobs.submit("inspect window", work, done, failed, interrupt=False)
