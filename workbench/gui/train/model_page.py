"""The model in use, and what it says of each open recording."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from workbench.core import units
from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.gui.files.opening import choose_files
from workbench.gui.jobs import CANCELLED
from workbench.gui.train.page import Page
from workbench.gui.train.results import ResultTable, export_sheet, toolbar
from workbench.gui.train.score_bar import percent
from workbench.gui.train.trainer import Trainer
from workbench.gui.train.waiting import Waiting
from workbench.gui.widgets.marks import class_icon
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.text import Text, button
from workbench.gui.workspace import Shell
from workbench.plots.theme import BAD, WARNING

if TYPE_CHECKING:
    from workbench.learn.model.prediction import Prediction
    from workbench.learn.model.trained import Model

JOB = "train apply"


def describe(model: Model) -> str:
    scores = model.scores or {}
    trained = ", ".join(f"{count} {label}" for label, count in model.trained_on.items())
    lines = [
        f"Trained on {'simulated ' * model.simulated}recordings ({trained}) at {model.rate_hz:.6g} Hz, in "
        f"{units.display(model.unit)}, with windows of {model.window_s:.3g} s."
    ]
    if "balanced_accuracy" in scores:
        beside = (scores.get("by_recording") or {}).get("balanced_accuracy")
        basis = f"by {scores['split']}"
        if scores.get("optimistic"):
            basis = f"on shuffled windows, which is optimistic (by recording: {percent(beside)})"
        lines.append(f"Balanced accuracy {percent(scores['balanced_accuracy'])} {basis}.")
    if scores.get("false_alarms") is not None:
        lines.append(f"False alarms {percent(scores['false_alarms'])}.")
    return " ".join([*lines, model.reason])


def _since(answer: Prediction) -> str:
    return "" if answer.onset_s is None else f" from {answer.onset_s:.2f} s"


class ModelPage(Page):
    """Recordings that the model was not trained on come first, led by those with no label that it knows."""

    def __init__(self, shell: Shell, trainer: Trainer) -> None:
        super().__init__(shell, trainer)
        self.heading, self.summary = Text(role="heading"), Text(role="muted")
        words = column(self.heading, self.summary)
        words.setContentsMargins(12, 8, 12, 0)
        more = button("Open recordings…", lambda: choose_files(shell), primary=True)
        self.back = button("Use the model trained here", self._use_trained)
        self.resume = button("Apply to the rest", self._refresh)
        self.export = button("Export…", self._export, tip="Save this table as CSV or Excel")
        self.table = ResultTable("Answers", ("Recording", "Answer", "Confidence", "Data", "Label", "Notes"))
        self.waiting, self._stack = Waiting(), QStackedWidget()
        self._results = column(
            words, toolbar(more, self.back, self.resume, None, self.export), (self.table, 1)
        )
        for widget in (self.waiting, self._results):
            self._stack.addWidget(widget)
        column(self._stack, into=self)
        self.answers: dict[Recording, Prediction | str] = {}
        self._model: Model | None = None
        self._order: list[Recording] = []
        shell.work.model_changed.connect(self._refresh)
        shell.work.recordings_changed.connect(self._refresh)
        self.table.itemActivated.connect(self._inspect)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _trained_on(self) -> tuple[Recording, ...]:
        trainer = self._trainer
        if self._model is not trainer.model:
            return ()
        recordings = trainer.experiment.data.recordings
        return (
            tuple(each for each in recordings if each.label in self._model.trained_on) if self._model else ()
        )

    def _refresh(self) -> None:
        self._shell.jobs.cancel(JOB)
        if not self.isVisible():
            return
        model, recordings = self._shell.work.model, self._shell.work.recordings
        known = self.answers if model is self._model else {}
        self._model, self.answers = model, {each: known[each] for each in recordings if each in known}
        self._stack.setCurrentWidget(self._results if model else self.waiting)
        if model is None:
            self.waiting.say("There is no model yet. Train one on labelled recordings, or open a saved one.")
            return
        self.heading.setText(model.method.title + " (from a file)" * (not self._trainer.publishes))
        self.summary.setText(describe(model))
        self.back.setVisible(not self._trainer.publishes and bool(self._trainer.experiment.data.recordings))
        self.resume.hide()
        trained = set(self._trained_on())
        self._order = sorted(recordings, key=lambda each: (each in trained, each.label in model.trained_on))
        self.table.clear()
        self._next()

    def _next(self) -> None:
        model = self._model
        assert model is not None
        for recording in self._order[self.table.topLevelItemCount() :]:
            if recording not in self.answers:
                self._ask(model, recording)
                break
            self._add(recording, self.answers[recording])
        self.export.setEnabled(bool(self.answers))

    def _ask(self, model: Model, recording: Recording) -> None:
        done, count = len(self.answers), len(self._order)

        def predict(progress: Progress) -> Prediction:
            return model.predict(
                recording, lambda share, _: progress((done + share) / count, "Applying the model")
            )

        def take(answer: Prediction | str) -> None:
            if answer == CANCELLED:
                self.resume.show()
                return
            self.answers[recording] = answer
            self._next()

        self._shell.jobs.submit(JOB, predict, take, take, title="Applying the model")

    def _add(self, recording: Recording, answer: Prediction | str) -> None:
        label = recording.label or ""
        if isinstance(answer, str):
            self.table.add([recording.name, "Refused", "", "", label, answer], answer).setForeground(
                1, QColor(BAD)
            )
            return
        data = (
            "Unfamiliar"
            if answer.unfamiliar
            else "Trained on"
            if recording in self._trained_on()
            else "Familiar"
        )
        notes = " ".join(
            ["Unlike the training data: treat it as a guess."] * answer.unfamiliar + [*answer.notes]
        )
        item = self.table.add(
            [recording.name, answer.label + _since(answer), f"{answer.confidence:.0%}", data, label, notes],
            notes,
        )
        item.setIcon(1, class_icon(answer.label))
        if answer.unfamiliar:
            item.setForeground(3, QColor(WARNING))

    def _use_trained(self) -> None:
        self._trainer.choose()
        if self._trainer.model is not None:
            self._shell.work.set_model(self._trainer.model)

    def _inspect(self, item: object) -> None:
        self._shell.work.select(self._order[self.table.currentIndex().row()])
        self._shell.show("inspect")

    def _export(self) -> None:
        rows: list[list[object]] = []
        for recording in filter(self.answers.__contains__, self._order):
            answer, where = (
                self.answers[recording],
                [str(recording.path or recording.name), recording.channel.name],
            )
            if isinstance(answer, str):
                rows.append([*where, None, None, None, answer, None])
            else:
                rows.append(
                    [
                        *where,
                        answer.label,
                        answer.confidence,
                        str(answer.unfamiliar).lower(),
                        " ".join(answer.notes),
                        answer.onset_s,
                    ]
                )
        export_sheet(
            self._shell,
            "predictions",
            ("file", "channel", "label", "confidence", "unfamiliar", "notes", "start_s"),
            rows,
        )
