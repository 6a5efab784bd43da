"""What the open model says of each new window: its class, and its trail on the boundary plot."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel

from workbench.acquire.feed import Signal
from workbench.core.progress import Progress
from workbench.core.recording import HEALTHY, Recording, Samples
from workbench.gui.live.recurring import Recurring
from workbench.gui.widgets.marks import class_icon
from workbench.gui.widgets.panels import column, row
from workbench.gui.widgets.text import Notice, Text, em, paint_as_surface, tooltip
from workbench.gui.workspace import Shell
from workbench.plots.boundary import BoundaryPlot

if TYPE_CHECKING:
    from workbench.diagnosis.result import Verdict
    from workbench.learn.explore.scene import Scene
    from workbench.learn.model.prediction import Prediction
    from workbench.learn.model.trained import Model

TRAIL = 30
LEAST_S = 0.25
"""Short windows are judged several at a time, so that the answer can be read."""
MOST_BACKLOG_S = 2.0
SPARE = 0.05
"""Of a window, for the resampler."""


def _scene(model: Model, progress: Progress) -> Scene:
    from workbench.learn.explore.scenes import model_scene

    return model_scene(model, progress)


def _why_it_differs(prediction: Prediction, verdict: Verdict | None) -> str:
    """The verdict and the model answer different questions. Empty if they agree."""
    if verdict == "healthy" and prediction.label != HEALTHY:
        return (
            "The verdict above holds levels against limits. The model knows no limits: it names the class "
            "whose examples are most alike."
        )
    if verdict == "fault" and prediction.label == HEALTHY:
        return "Go by the verdict above, which looks for every fault. The model knows only its own examples."
    return ""


class ModelView(QFrame):
    """It hides while there is no model."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        paint_as_surface(self)
        self._marker, self.answer, self.detail = QLabel(), Text(role="title", wrap=False), Text(role="muted")
        self.answer.setMinimumWidth(1)
        self.detail.setFixedHeight(em(self, 2.1))
        self.difference = Notice()
        self.plot = BoundaryPlot()
        heading = row(self._marker, self.answer)
        heading.layout().setStretch(1, 1)  # type: ignore[union-attr]
        words = column(heading, self.detail)
        words.setContentsMargins(10, 4, 6, 0)
        column(words, self.difference, (self.plot, 1), into=self)
        self.windows = 0
        """How many have been judged."""
        self._trail: deque[Samples] = deque(maxlen=TRAIL)
        self._layout: Recording | None = None
        self._position = 0
        self._drawn: Model | None = None
        self._verdict: Verdict | None = None
        self._job = Recurring("live-model", every_s=LEAST_S, share=0.5)
        shell.work.model_changed.connect(self._model_changed)
        self._model_changed()

    def follow(self, signal: Signal, context: Recording) -> None:
        """Judge the whole windows that have come since the last call."""
        model = self._shell.work.model
        if model is None or not self._job.poll(signal.ring.total):
            return
        window, total = int(np.ceil(model.window_s * signal.rate_hz)), signal.ring.total
        if signal.layout is not self._layout:
            self._layout, self._position = signal.layout, 0
            self._trail.clear()
        start = max(self._position, total - max(2 * window, round(MOST_BACKLOG_S * signal.rate_hz)))
        spare = round(SPARE * window)
        length = (total - start - spare) // window * window
        if length <= 0:
            return
        self._position = start + length
        part = signal.recording(start, start + length + spare, None if model.inputs else context.chosen)
        part = replace(part, name="The signal", rpm=context.rpm, bearing=context.bearing)
        self._job.run(total, lambda: model.predict(part), self._show, self._cannot)

    def set_verdict(self, verdict: Verdict | None) -> None:
        """What the banner above says of the same signal, if anything."""
        self._verdict = verdict

    def showEvent(self, event: QShowEvent) -> None:
        """The model changes at every move of Train's sliders, so its plot is drawn only when in view."""
        self._draw()

    def _model_changed(self) -> None:
        self._job.restart()
        self._layout = None
        self._trail.clear()
        self._say(None, "", "Start a source to see what the model says.")
        if self.parent() or self._shell.work.model is None:
            self.setHidden(self._shell.work.model is None)
        self._draw()

    def _draw(self) -> None:
        model = self._shell.work.model
        if model is not None and model is not self._drawn and self.isVisible():
            self._drawn = model
            self.plot.set_trail(np.empty((0, 2)))
            self._shell.jobs.submit("live-scene", lambda progress: _scene(model, progress), self.plot.draw)

    def _show(self, prediction: Prediction) -> None:
        self.windows += len(prediction.window_classes)
        if not len(prediction.points):
            self._trail.clear()
        self._trail.extend(prediction.points)
        self.plot.set_trail(np.reshape(self._trail, (-1, 2)))
        doubt = "Unlike the training data: treat it as a guess." if prediction.unfamiliar else ""
        newest = prediction.points[-1:]
        edge = (
            ""
            if np.array_equal(self.plot.on_map(newest), newest)
            else "It lies beyond the map, and is drawn at the edge."
        )
        detail = " ".join(
            filter(None, [f"{prediction.confidence:.0%} sure.", doubt, edge, *prediction.notes])
        )
        difference = _why_it_differs(prediction, self._verdict)
        if prediction.label == HEALTHY and (difference or prediction.unfamiliar):
            self._say("", f"Most like {HEALTHY}", detail, difference)  # Green is a promise.
        else:
            self._say(prediction.label, prediction.label, detail, difference)
        self.detail.set_level("warning" if prediction.unfamiliar else None)

    def _cannot(self, message: str) -> None:
        self._say(None, "Cannot tell", message)

    def _say(self, label: str | None, answer: str, detail: str, difference: str = "") -> None:
        # It stays while there are answers, or the map would jump each time the point crossed a boundary.
        if (difference or label is None) and difference != self.difference.text():
            self.difference.say(difference, "info")
        if answer != self.answer.text():
            self._marker.setPixmap(class_icon(label).pixmap(em(self, 1.3)))
            self.answer.setText(answer)
        self.detail.setText(detail)
        self.detail.setToolTip(tooltip(detail))
