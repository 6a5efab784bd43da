"""Recording from the window: its settings, its buttons, and what becomes of each file."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QInputDialog

from workbench import files
from workbench.acquire import Feed, Recorder, RecordPlan
from workbench.acquire.recorder import MAX_PRE_TRIGGER_S
from workbench.core.errors import WorkbenchError
from workbench.core.folders import user_folder
from workbench.core.progress import Progress
from workbench.core.recording import HEALTHY, Recording
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.panels import Section
from workbench.gui.widgets.text import Notice, button, tooltip
from workbench.gui.workspace import Level, Shell

CLASS_SECONDS = 10.0
"""The length of a class's recording when none is set."""
PRE_TRIGGER_S = 0.5


def _unused_path(folder: Path, label: str | None, suffix: str) -> Path:
    stem = re.sub(r"[^\w-]+", "-", label or "recording").strip("-")[:60]
    stem = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


class RecordingPanel(Section):
    def __init__(self, shell: Shell) -> None:
        super().__init__("Recording")
        self._shell = shell
        self.seconds = self.add("Length (s)", NumberField("Until stopped", low=0.01, high=1e7))
        self.trigger = self.add("Trigger", NumberField("At once", low=1e-12, high=1e11))
        self.trigger.setStatusTip(
            "Start when the waveform goes this far from its mean, in the waveform's unit"
        )
        self.before = self.add("Before (s)", NumberField(f"{PRE_TRIGGER_S:g}", high=MAX_PRE_TRIGGER_S))
        self.format = self.add("Format", Choice([("WAV", ".wav"), ("CSV", ".csv")]))
        self.format.set_value(shell.settings.value("live/format"))
        self.format.chosen.connect(lambda suffix: shell.settings.setValue("live/format", suffix))
        self._folder = self.add("Folder", button("", self._choose_folder))
        self.trigger.changed.connect(self._refresh)
        self._refresh()

    def folder(self) -> Path:
        usual = user_folder("documents") / "Motor Workbench"
        return Path(str(self._shell.settings.value("live/folder", str(usual))))

    def plan(self, label: str | None, context: Recording) -> RecordPlan:
        """A plan under a new name, for the channel and the speed in `context`."""
        try:
            self.folder().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WorkbenchError(f"{self.folder()}: cannot be used: {error.strerror}.") from error
        seconds, level = self.seconds.value() or (CLASS_SECONDS if label else None), self.trigger.value()
        before_s = self.before.value()
        if before_s is None:
            before_s = min(PRE_TRIGGER_S, (seconds or 2) / 4)
        path = _unused_path(self.folder(), label, self.format.value())
        return RecordPlan(path, seconds, level, before_s if level else 0, context.chosen, label, context.rpm)

    def _choose_folder(self) -> None:
        if folder := dialogs.ask_folder(self._shell, "Keep recordings in"):
            self._shell.settings.setValue("live/folder", str(folder))
            self._refresh()

    def _refresh(self) -> None:
        self.show_row(self.before, self.trigger.value() is not None)
        self._folder.setText(f"{self.folder().name[:16].replace('&', '&&')}…")
        self._folder.setToolTip(tooltip(str(self.folder())))


class RecordingDesk(QObject):
    """`current` gives the running feed, and a recording that holds what the user has said of the machine."""

    busy_changed = Signal()

    def __init__(self, shell: Shell, current: Callable[[], tuple[Feed, Recording]], parent: QObject) -> None:
        super().__init__(parent)
        self._shell, self._current = shell, current
        self.recorder: Recorder | None = None
        self.panel = RecordingPanel(shell)
        self.record = button("● Record", self.toggle, tip="Start or stop recording (Ctrl+R)")
        self.as_class = button("Record as class…", self._ask_class, tip="Add a labelled recording for Train")
        self.notice = Notice(closable=True)
        self.inspect = button("Inspect", lambda: self._read(self._inspect))
        self.file = button("File under machine…", lambda: self._read(self._file))
        for position, each in enumerate((self.inspect, self.file), 2):
            self.notice.row.insertWidget(position, each)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow)

    def toggle(self) -> None:
        if self.recorder:
            self.recorder.stop()
        else:
            self.start()

    def start(self, label: str | None = None) -> None:
        feed, self._context = self._current()
        try:
            plan = self.panel.plan(label, self._context)
            self.recorder, self._path = Recorder(feed, plan).start(), plan.path
        except WorkbenchError as error:
            self._say(str(error), "error")
            return
        self._timer.start()
        self._follow()
        self._show_busy()

    def finish(self) -> None:
        """Return once the file is whole."""
        if self.recorder:
            self.recorder.stop()
            self.recorder.wait()

    def _ask_class(self) -> None:
        used = {each.label for each in self._shell.work.recordings if each.label}
        known = sorted({HEALTHY, "faulty", *used}, key=lambda label: (label in used, label != HEALTHY, label))
        question = f"Record {self.panel.seconds.value() or CLASS_SECONDS:g} s of the machine as class:"
        label, accepted = QInputDialog.getItem(self._shell.window, "Record as class", question, known)
        if accepted and label.strip() and self.as_class.isEnabled():
            self.start(label.strip())

    def _show_busy(self) -> None:
        self.record.setText("■ Stop recording" if self.recorder else "● Record")
        self.panel.setEnabled(not self.recorder)
        self.busy_changed.emit()

    def _say(self, message: str, level: Level, *, has_file: bool = False) -> None:
        self.notice.say(message, level)
        self.inspect.setVisible(has_file)
        self.file.setVisible(has_file)

    def _follow(self) -> None:
        assert self.recorder is not None
        plan, outcome = self.recorder.plan, self.recorder.outcome
        if outcome.state != "finished":
            length = f"{outcome.seconds:.1f}{f' of {plan.seconds:g}' if plan.seconds else ''} s"
            waiting = f"Waiting for the level to reach {plan.trigger_level:g}." if plan.trigger_level else ""
            doing = f"Recording {length} to {plan.path.name}. {outcome.losses}."
            self._say(doing if outcome.layout else waiting or "Waiting for samples.", "info")
            return
        self._timer.stop()
        self.recorder = None
        self._show_busy()
        if not outcome.samples:
            self._say(
                f"{outcome.error or ''} Nothing was recorded.".strip(), "error" if outcome.error else "info"
            )
            return
        saved = f"Saved {outcome.seconds:.3g} s as {plan.path.name}. {outcome.losses}."
        if plan.label:
            self._read(lambda recording: self._shell.work.add([recording]))
            saved += " It is open in Train."
        level: Level = "error" if outcome.error else "warning" if outcome.losses.gaps else "info"
        self._say(f"{outcome.error or ''} {saved}".strip(), level, has_file=True)

    def _read(self, then: Callable[[Recording], object]) -> None:
        path, context = self._path, self._context
        if already_open := next((each for each in self._shell.work.recordings if each.path == path), None):
            then(already_open)
            return

        def read(progress: Progress) -> Recording:
            recording = files.read_recording(path, progress=progress)
            return replace(
                recording, bearing=context.bearing, machine=context.machine, baseline=context.baseline
            )

        self._shell.jobs.submit(f"live-read-{path}", read, then, title=f"Reading {path.name}")

    def _inspect(self, recording: Recording) -> None:
        if recording not in self._shell.work.recordings:
            self._shell.work.add([recording])
        self._shell.work.select(recording)
        self._shell.show("inspect")

    def _file(self, recording: Recording) -> None:
        from workbench.gui.machines.filing import file_recording

        file_recording(self._shell, recording)
