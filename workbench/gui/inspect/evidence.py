"""The spectrum, the envelope spectrum and the kurtogram of what is selected."""

import math
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.recording import Channel
from workbench.core.speed import SpeedProfile
from workbench.diagnosis.result import Finding
from workbench.dsp.angle import steadied
from workbench.dsp.spectrum import Spectrum, amplitude_spectrum
from workbench.dsp.tracking import speed_profile
from workbench.gui.inspect.view import Subject
from workbench.gui.widgets.envelope_view import EnvelopeView
from workbench.gui.widgets.recording_choice import RecordingChoice
from workbench.gui.widgets.spectrum_controls import SpectrumControls
from workbench.gui.workspace import Shell
from workbench.plots.scalogram import ScalogramPlot
from workbench.plots.spectrum import SpectrumPlot

_MOST_STEADIED = 2**22
"""Samples."""
_SAME_SPEED = 0.005
_FRAMED_ORDERS = 10
"""The least that is shown round a finding at low orders, so that its harmonics can be judged."""


def _moving_speed(subject: Subject) -> SpeedProfile | None:
    """The speed by which the diagnosis resampled, where it did so and the part on show has that mean."""
    speed = subject.diagnosis.speed if subject.diagnosis else None
    if speed and speed.varies and len(subject.part.channel.samples) <= _MOST_STEADIED:
        with suppress(WorkbenchError):
            profile = speed_profile(subject.part)
            return profile if abs(profile.mean_rpm / speed.rpm - 1) < _SAME_SPEED else None
    return None


def _highest_hz(finding: Finding | None) -> float:
    return max((line.frequency_hz for line in finding.lines), default=0.0) if finding else 0.0


def _signals(subject: Subject) -> tuple[Channel, Channel | None]:
    baseline = subject.recording.baseline
    return subject.recording.channel, baseline.channel if baseline else None


class Evidence(QObject):
    """Where the speed moves, its spectra are at the mean speed, as a finding's lines are."""

    def __init__(self, shell: Shell, scalogram: ScalogramPlot, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = shell.jobs
        self._subject: Subject | None = None
        self._profile: SpeedProfile | None = None
        self.controls = SpectrumControls()
        self.compare = self.controls.add("Compare", RecordingChoice(shell.work, "The baseline"))
        self.spectrum = SpectrumPlot()
        self.controls.attach(self.spectrum)
        self.envelope = EnvelopeView(shell.jobs, "inspect", self.controls, scalogram)
        self.controls.changed.connect(self._draw_spectrum)
        self.compare.chosen.connect(lambda: self._refresh())

    def show_subject(self, subject: Subject) -> None:
        before = self._subject
        if before and _signals(before) != _signals(subject):
            before = None
        if before is None:
            self.say("Working…")
        self._subject = subject
        # A dragged selection changes neither the marks nor the band.
        reached = (
            False if before and replace(before, span_s=subject.span_s) == subject else self._mark(subject)
        )
        if before is None or before.span_s != subject.span_s:
            self._profile = None
            self._refresh(moving=before is not None)
        elif reached:
            self._draw_spectrum()
        self._jobs.submit("inspect speed", lambda _: _moving_speed(subject), self._take_profile)

    def say(self, message: str) -> None:
        """Empty the plots, and say why."""
        self._subject = None
        for key in ("spectrum", "speed"):
            self._jobs.cancel(f"inspect {key}")
        self.envelope.say(message)
        self.spectrum.set_message(message)

    def reveal(self, finding: Finding) -> None:
        """Bring a finding's lines into view, in the band where they were found."""
        if finding.band:
            self.envelope.suggest(finding.band, insist=True)
        if finding.lines:
            plot = self.envelope.plot if finding.plot == "envelope" else self.spectrum
            plot.show_between(*finding.telling_range_hz, keep=True)

    def _mark(self, subject: Subject) -> bool:
        """Returns whether Fmax had to change for the finding's lines."""
        finding, diagnosis = subject.finding, subject.diagnosis
        self.controls.set_context(subject.rpm, None, subject.recording.drive_train)
        self.spectrum.mark(finding.lines if finding and finding.plot == "spectrum" else ())
        self.envelope.plot.mark(subject.envelope_lines)
        reached = self.controls.reach(_highest_hz(finding))
        self.spectrum.frame(self._close_up_hz(subject))
        self.envelope.suggest((finding and finding.band) or (diagnosis.band if diagnosis else None))
        return reached

    def _close_up_hz(self, subject: Subject) -> float | None:
        """Where the spectrum is to end, if up to Fmax the finding's lines would huddle at its left edge."""
        finding = subject.finding
        if not (finding and finding.plot == "spectrum" and finding.lines and subject.rpm):
            return None
        top_hz = max(2 * _highest_hz(finding), _FRAMED_ORDERS * subject.rpm / 60)
        fmax_hz = min(self.controls.fmax.value() or math.inf, subject.recording.channel.rate_hz / 2)
        return top_hz if top_hz <= fmax_hz / 2 else None

    def _take_profile(self, profile: SpeedProfile | None) -> None:
        if profile is not self._profile:
            self._profile = profile
            self._refresh()

    def _refresh(self, *, moving: bool = False) -> None:
        if self._subject is not None:
            self.envelope.show_channel(
                self._subject.part.channel, *self._other(), moving=moving, profile=self._profile
            )
            self._draw_spectrum()

    def _other(self) -> tuple[Channel | None, str]:
        """What stands behind the spectra, on its channel of the same name if it has one."""
        assert self._subject is not None
        recording, other = self._subject.recording, self.compare.value()
        channel = _signals(self._subject)[1]
        if other is not None:
            channel = next(
                (each for each in other.channels if each.name == recording.channel.name), other.channel
            )
        if channel is None or channel.sample_rate_hz is None:
            return None, ""
        return channel, other.name if other else "Baseline"

    def _draw_spectrum(self) -> None:
        if self._subject is None:
            return
        channel, (other, name) = self._subject.part.channel, self._other()
        settings, other_settings = self.controls.settings(channel), self.controls.settings(other)
        title = "Spectrum of the selection" if self._subject.span_s else "Spectrum"
        if profile := self._profile:
            title += f" at a steady {profile.mean_rpm:.0f} rpm"

        def work(progress: Progress) -> tuple[Spectrum, Spectrum | None]:
            behind = amplitude_spectrum(other, other_settings) if other else None
            even = steadied(channel, profile, true_velocity=settings.unit == "mm/s") if profile else channel
            return amplitude_spectrum(even, settings), behind

        def done(spectra: tuple[Spectrum, Spectrum | None]) -> None:
            self.spectrum.show_averaged(*spectra, name, title)

        self._jobs.submit("inspect spectrum", work, done, self.spectrum.set_message, interrupt=False)
