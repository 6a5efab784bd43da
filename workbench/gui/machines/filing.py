"""Filing recordings under a measurement point."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox

from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.gui.machines.forms import Form, TimeField
from workbench.gui.machines.link import link_of
from workbench.gui.widgets.text import Text
from workbench.gui.workspace import Shell
from workbench.store import bin, measurements, register
from workbench.store.entries import DEFAULT_SITE, Imported, Names, Node
from workbench.store.timeline import load_timeline

EXAMPLE = ("Example (simulated)", "Cooling fan", "DE horizontal")
"""The place of the simulated history. It is never offered for the user's own recordings."""
_LEVELS = ("site", "machine", "point")


class PlaceForm(Form):
    """Asks for a site, a machine and a point. Typing a new name makes a new one."""

    def __init__(
        self,
        shell: Shell,
        sites: Sequence[Node],
        names: Names,
        title: str,
        verb: str,
        submit: Callable[[], object],
    ) -> None:
        super().__init__(shell, title, verb, submit)
        self._sites = sites
        self.boxes = [self.fields.add(level.title(), QComboBox()) for level in _LEVELS]
        for depth, (box, name) in enumerate(zip(self.boxes, names, strict=True)):
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            if edit := box.lineEdit():
                edit.setPlaceholderText("Choose one, or type a new name")
            self._offer(depth)
            box.setCurrentText(name or box.currentText())
        for depth, box in enumerate(self.boxes[:-1], 1):
            box.currentTextChanged.connect(lambda _, depth=depth: self._offer_below(depth))
        next((box for box in self.boxes if not box.currentText()), self.boxes[1]).setFocus()

    def _offer(self, depth: int) -> None:
        nodes = self._sites
        for box in self.boxes[:depth]:
            key = register.name_key(box.currentText())
            nodes = next((each.children for each in nodes if register.name_key(each.name) == key), ())
        self.boxes[depth].clear()
        self.boxes[depth].addItems(sorted((each.name for each in nodes), key=str.casefold))
        if len(nodes) != 1:
            self.boxes[depth].setCurrentIndex(-1)

    def _offer_below(self, depth: int) -> None:
        for below in range(depth, len(self.boxes)):
            self._offer(below)

    def names(self) -> Names:
        site, machine, point = (box.currentText() for box in self.boxes)
        return site, machine, point


def _with_sites(shell: Shell, show: Callable[[Sequence[Node]], object]) -> None:
    history = link_of(shell).history

    def load(_: Progress) -> Sequence[Node]:
        history.claim()
        with history.reading() as db:
            return [site for site in register.tree(db) if site.name != EXAMPLE[0]]

    shell.jobs.submit("machine names", load, show, title="Opening the machine history")


def _stated_time(recording: Recording) -> tuple[datetime, str]:
    """When it was recorded, or the best proposal and what that rests on."""
    from workbench.store.batches import time_in_name

    if recording.time:
        return recording.time, ""
    if time := time_in_name(recording.path.name if recording.path else recording.name):
        return time, "The time is from the file's name."
    if recording.path and recording.path.exists():
        changed = datetime.fromtimestamp(recording.path.stat().st_mtime)
        return changed, "The file states no time. This is when it was last changed: check it."
    return datetime.now(), "The recording states no time. This is the time now: check it."


def file_recording(shell: Shell, recording: Recording) -> None:
    """Ask where a recording belongs, starting from the last answer, and file it there."""
    link = link_of(shell)

    def file(names: Names, time: datetime) -> str:
        with link.history.writing() as db:
            point = register.named_point(db, *names)
        filed = measurements.file_recording(link.history, point.id, replace(recording, time=time))
        link.wanted = "point", point.id
        if filed.outcome == "known":
            return f"{names[1]}, {point.name} already has this recording."
        if filed.outcome == "deleted":
            with link.history.writing() as db:
                bin.undelete(db, "measurement", filed.measurement_id)
        timeline = load_timeline(link.history, point.id)
        judgement = timeline.judgements[
            [each.id for each in timeline.measurements].index(filed.measurement_id)
        ]
        return f"Filed under {names[1]}, {point.name}: {judgement.state}. {judgement.reason}"

    def ask(sites: Sequence[Node]) -> None:
        def submit() -> None:
            names, time = form.names(), when.value()
            for level, name in zip(_LEVELS, names, strict=True):
                shell.settings.setValue(f"filing/{level}", name)
            link.run("Filing", lambda _: file(names, time), filed, form.failed)

        def filed(message: str) -> None:
            form.succeeded()
            shell.notify(message)

        site, machine, point = (str(shell.settings.value(f"filing/{level}", "")) for level in _LEVELS)
        names = site or ("" if sites else DEFAULT_SITE), machine, point
        form = PlaceForm(shell, sites, names, f"File {recording.name} under a point", "File", submit)
        time, remark = _stated_time(recording)
        when = form.fields.add("Recorded", TimeField(time))
        if remark:
            form.fields.add("", Text(remark, "muted"))
        form.open()

    _with_sites(shell, ask)


def import_recordings(shell: Shell, source: Path, names: Names, done: Callable[[Imported], object]) -> None:
    """Ask which point a table's or a folder's recordings belong to, and file them."""
    link = link_of(shell)

    def file(names: Names, by_file_date: bool, progress: Progress) -> Imported:
        from workbench.store import importing

        return importing.import_recordings(link.history, source, names, progress, by_file_date)

    def ask(sites: Sequence[Node]) -> None:
        def submit() -> None:
            chosen, by_file_date = form.names(), dates.isChecked()
            form.succeeded()
            link.run("Importing", lambda progress: file(chosen, by_file_date, progress), done)

        start = names if names[0] or sites else (DEFAULT_SITE, "", "")
        form = PlaceForm(shell, sites, start, f"Import {source.name}", "Import", submit)
        form.fields.add("", Text("A table's own site, machine and point columns come first.", "muted"))
        dates = form.fields.add("", QCheckBox("Where nothing states a time, take the file's last change"))
        form.open()

    _with_sites(shell, ask)
