"""Inspect with a recording open: the verdict, the plots and their settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from workbench.core.recording import Recording
from workbench.diagnosis.assess import NOT_MEASURED, Assessment, assess
from workbench.diagnosis.catalogue import measured_bearing
from workbench.diagnosis.result import Diagnosis, Finding
from workbench.gui.files.exporting import export_selection
from workbench.gui.inspect.desk import Desk
from workbench.gui.inspect.evidence import Evidence
from workbench.gui.inspect.fields import RecordingFields
from workbench.gui.inspect.peak_list import PeakList
from workbench.gui.inspect.timeline import Timeline
from workbench.gui.inspect.verdicts import Outcome, Verdicts
from workbench.gui.inspect.view import Span, Subject, View, turned_to
from workbench.gui.inspect.views import Shared
from workbench.gui.machines.filing import file_recording
from workbench.gui.machines.reporting import report_recording
from workbench.gui.widgets.listen import listen
from workbench.gui.widgets.panels import SidePanel, column, splitter
from workbench.gui.widgets.recording_list import RecordingList
from workbench.gui.widgets.tabs import Tabs
from workbench.gui.widgets.text import button
from workbench.gui.widgets.verdict import VerdictView
from workbench.gui.workspace import SavedState, Shell

_NO_VERDICT = "No verdict"
_MOST_OF_IT = 0.9
"""A finding in a stretch that is this share of the recording or more is shown in the whole."""


def _same_signals(one: Recording | None, other: Recording) -> bool:
    """Whether they differ only in what is said of them."""
    return one is not None and [id(x.samples) for x in one.channels] == [
        id(x.samples) for x in other.channels
    ]


def _stretch(recording: Recording, diagnosis: Diagnosis, finding: Finding | None) -> Span | None:
    """Where the finding shows, or None if that is throughout."""
    start_s, length_s = diagnosis.start_s, diagnosis.stop_s - diagnosis.start_s
    if finding is not None and finding is not diagnosis.findings[0]:
        if not finding.start_s:
            return None
        start_s = finding.start_s
    duration_s = recording.channel.duration_s
    if diagnosis.verdict == "healthy" or length_s >= _MOST_OF_IT * duration_s:
        return None
    return start_s, min(start_s + length_s, duration_s)


class Analysis(QWidget):
    """A verdict leads the plots to its channel and time, until the user has chosen their own."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.recording: Recording | None = None
        self.subject: Subject | None = None
        self._steered = False
        self._said: Outcome | None = None

    def build(self) -> Iterator[bool]:
        """Make the parts, pausing after each, so that the caller can let the window breathe."""
        shell = self._shell
        self.timeline = timeline = Timeline(shell.jobs, self)
        yield True
        self.evidence = evidence = Evidence(shell, timeline.scalogram, self)
        yield True
        self.verdicts, self.verdict = Verdicts(shell, self), VerdictView()
        self.recordings = RecordingList(shell, self._assessment)
        self.fields, self._views = RecordingFields(shell), SidePanel()
        yield True
        for section in (evidence.controls, evidence.envelope.section, timeline.section):
            self._views.add(section)
        self.peaks = PeakList(
            shell.jobs, (("Spectrum", evidence.spectrum), ("Envelope", evidence.envelope.plot))
        )
        self.settings = Tabs()
        for page, name in ((self.fields, "Recording"), (self._views, "Views"), (self.peaks, "Peaks")):
            self.settings.addTab(page, name)
        plots = {
            Shared.WAVEFORM: timeline.waveform,
            Shared.SCALOGRAM: timeline.scalogram,
            Shared.SPECTRUM: evidence.spectrum,
            Shared.ENVELOPE: evidence.envelope.plot,
            Shared.KURTOGRAM: evidence.envelope.kurtogram,
        }
        self.desk = Desk(shell, plots)
        middle, right = column(self.verdict, (self.desk, 1)), column((self.settings, 1), self._actions())
        column(splitter("columns", (self.recordings, 0), (middle, 1), (right, 0)), into=self)
        self.verdicts.ready.connect(self._judged)
        self.verdict.finding_chosen.connect(self._reveal)
        self.fields.channel_chosen.connect(self._steer)
        timeline.selected.connect(self._select)
        self.desk.built.connect(self._add_settings)
        self.desk.arranged.connect(self._follow_layout)
        for part in self.desk.parts.values():
            self._add_settings(part)
        self._follow_layout()

    def show_recording(self, recording: Recording | None) -> None:
        previous, self.recording = self.recording, recording
        if recording is previous:
            return
        edited = recording is not None and _same_signals(previous, recording)
        before, self._steered = self.subject if edited else None, self._steered and edited
        if recording is None or recording.channel.sample_rate_hz is None:
            self._ask_for_rate(recording)
            return
        shown = recording
        if before and previous and previous.chosen == recording.chosen and not self._steered:
            shown = turned_to(recording, before.recording.chosen)
        subject = Subject(shown, before.span_s if before and self._steered else None)
        self.verdicts.want(recording)
        self._present(self._with_verdict(subject))

    def listen(self, *, band: bool) -> None:
        if self.subject:
            listen(self._shell, self.subject.part.channel, self.evidence.envelope.band if band else None)

    def open_selection(self) -> None:
        if self.subject is None or self.subject.span_s is None:
            self._shell.notify("Drag across the waveform first, to select a part.")
            return
        part, (start_s, stop_s) = self.subject.part, self.subject.span_s
        self._shell.work.add([replace(part, name=f"{part.name} {start_s:.4g}–{stop_s:.4g} s", label=None)])

    def export_selection(self) -> None:
        if self.subject:
            export_selection(self._shell, self.subject.recording, self.timeline.waveform.selection)

    def save_state(self) -> SavedState:
        return {"spectrum": self.evidence.controls.save_state(), **self.timeline.save_state()}

    def restore_state(self, state: SavedState) -> None:
        self.evidence.controls.restore_state(state.get("spectrum", {}))
        self.timeline.restore_state(state)

    def showEvent(self, event: QShowEvent) -> None:
        self.verdicts.set_awake(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.verdicts.set_awake(False)

    def _actions(self) -> QWidget:
        hear, keep = QPushButton("Listen"), QPushButton("Selection")
        hear.setMenu(menu := QMenu(hear))
        menu.addAction("To the &signal", lambda: self.listen(band=False))
        menu.addAction("To the envelope's &band", lambda: self.listen(band=True))
        keep.setMenu(menu := QMenu(keep))
        menu.addAction("&Diagnose it as a recording of its own", self.open_selection)
        menu.addAction("&Export as CSV, WAV or MAT…", self.export_selection)
        buttons = (
            hear,
            keep,
            button("File under…", lambda: self._run(file_recording), tip="Keep it in a machine's history"),
            button("Report…", lambda: self._run(report_recording), tip="One page, as PDF"),
        )
        holder = QWidget()
        grid = QGridLayout(holder)
        for index, each in enumerate(buttons):
            grid.addWidget(each, *divmod(index, 2))
        return holder

    def _run(self, command: Callable[[Shell, Recording], object]) -> None:
        if self.recording is not None:
            command(self._shell, self.recording)

    def _ask_for_rate(self, recording: Recording | None) -> None:
        self.subject = None
        if recording is not None:
            self.fields.show_recording(recording)
        self.verdict.say("The sample rate is not stated", "Type it under Recording, on the right.")
        self.desk.show_subject(None)
        for plots in (self.timeline, self.evidence):
            plots.say("This needs the sample rate.")

    def _present(self, subject: Subject) -> None:
        before, self.subject = self.subject, subject
        if before is None or before.recording is not subject.recording:
            self.fields.show_recording(subject.recording)
        findings = subject.diagnosis.findings if subject.diagnosis else ()
        self.fields.offer.offer(measured_bearing(subject.recording.drive_train, findings))
        for part in (self.desk, self.timeline, self.evidence, self.peaks):
            part.show_subject(subject)

    def _assessment(self, recording: Recording) -> Assessment | None:
        outcome = self.verdicts.of(recording)
        if isinstance(outcome, str):
            return replace(NOT_MEASURED, title=_NO_VERDICT)
        return assess(outcome) if outcome else None

    def _outcome(self) -> Outcome | None:
        recording = self.recording
        return (self.verdicts.of(recording) or self.verdicts.so_far(recording)) if recording else None

    def _judged(self) -> None:
        self.recordings.show_states()
        if self.subject and self._outcome() is not self._said:
            self._present(self._with_verdict(self.subject))

    def _with_verdict(self, subject: Subject) -> Subject:
        """Show the verdict if there is one, and give the subject that it leads to."""
        assert self.recording is not None
        outcome = self._said = self._outcome()
        if not isinstance(outcome, Diagnosis):
            self.verdict.say(_NO_VERDICT if outcome else f"Diagnosing {self.recording.name}…", outcome or "")
            return replace(subject, diagnosis=None, finding=None)
        notes = ["so far"] * (self.verdicts.of(self.recording) is None) + [
            "simulated"
        ] * self.recording.simulated
        self.verdict.show_diagnosis(outcome, note=", ".join(notes))
        if not self._steered:
            return self._leading_to(outcome, self.verdict.finding)
        here = (each for each in outcome.findings if each.channel == subject.recording.channel.name)
        return replace(subject, diagnosis=outcome, finding=next(here, None))

    def _leading_to(self, diagnosis: Diagnosis, finding: Finding | None) -> Subject:
        assert self.recording is not None
        names, name = (
            [each.name for each in self.recording.channels],
            finding.channel if finding else diagnosis.channel,
        )
        shown = turned_to(self.recording, names.index(name)) if name in names else self.recording
        return Subject(shown, _stretch(shown, diagnosis, finding), diagnosis, finding)

    def _reveal(self, finding: Finding) -> None:
        if self.subject and self.subject.diagnosis:
            subject = self._leading_to(self.subject.diagnosis, finding)
            self._present(subject)
            self.desk.explain(subject.recording.channel.kind, Shared[finding.plot.upper()])
            self.timeline.reveal()
            self.evidence.reveal(finding)

    def _steer(self) -> None:
        self._steered = True

    def _select(self, span_s: Span | None) -> None:
        if self.subject is not None:
            self._steer()
            self._present(replace(self.subject, span_s=span_s))

    def _add_settings(self, part: QWidget) -> None:
        if isinstance(part, View) and part.section:
            self._views.add(part.section).hide()

    def _follow_layout(self) -> None:
        """Work out, and offer the settings of, only what is on show."""
        shown, evidence = self.desk.shown, self.evidence
        spectra = [part for part in shown if part in (Shared.SPECTRUM, Shared.ENVELOPE)]
        self.timeline.want_scalogram(Shared.SCALOGRAM in shown)
        self.timeline.section.setVisible(Shared.WAVEFORM in shown)
        evidence.envelope.want_kurtogram(Shared.KURTOGRAM in shown)
        evidence.envelope.section.setVisible(Shared.ENVELOPE in shown)
        evidence.controls.setVisible(bool(spectra))
        if spectra:
            self.peaks.follow(evidence.spectrum if spectra[0] == Shared.SPECTRUM else evidence.envelope.plot)
        for part, view in self.desk.parts.items():
            if isinstance(view, View) and view.section:
                view.section.setVisible(part in shown)
