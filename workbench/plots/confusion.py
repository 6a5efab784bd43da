"""The confusion matrix: what each true class was called."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics

from workbench.learn.evaluation.scores import Scores
from workbench.plots.base import Table
from workbench.plots.cells import Cell, CellPlot
from workbench.plots.frame import plot_font
from workbench.plots.theme import BAD, SIGNAL, Theme


class ConfusionPlot(CellPlot):
    """Each class's recall ends its row, and its precision ends its column.

    Where the names do not fit under the columns, rows and columns are numbered.
    """

    chosen = Signal(object)
    """The true class and the answer of the cell that is chosen, or None once it is chosen again."""

    def __init__(self, title: str = "Confusion matrix (windows)", *, theme: Theme | None = None) -> None:
        self.scores: Scores | None = None
        super().__init__(title, "Called", "True class", theme=theme)
        self.sigDeviceRangeChanged.connect(lambda: self.restyle())
        self.cell_chosen.connect(self._take)

    def draw(self, scores: Scores) -> None:
        self.scores = scores
        self.set_message("")
        self.restyle()

    def restyle(self) -> None:
        if self.scores is None:
            return
        counts, labels = self.scores.confusion, self.scores.labels
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        right = np.eye(len(labels), dtype=bool)[..., None]
        wrong = np.where(counts > 0, 0.2 + 0.6 * np.sqrt(shares), 0)
        colours = np.where(right, self.tinted(SIGNAL, 0.75 * shares), self.tinted(BAD, wrong))
        metrics, room = QFontMetrics(plot_font()), round(0.3 * self.width())
        rows = [metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, room) for label in labels]
        columns = [*rows, "Recall %"]
        if (max(map(metrics.horizontalAdvance, columns)) + 6) * (
            len(labels) + 2
        ) > self.width() - 2 * metrics.height():
            roomy = metrics.horizontalAdvance("Recall") * (len(labels) + 1) < self.width() - room
            columns = [*map(str, range(1, len(labels) + 1)), "Recall" if roomy else "R %"]
            rows = [f"{name}  {number}" for name, number in zip(rows, columns, strict=False)]
        texts = np.where((counts > 0) | (len(labels) < 4), counts.astype(str), "").tolist()
        classes = self.scores.classes
        texts = [[*row, _whole_percent(each["recall"])] for row, each in zip(texts, classes, strict=True)]
        texts.append([*(_whole_percent(each["precision"]) for each in classes), ""])
        framed = np.full((len(texts), len(texts), 3), np.array(QColor(self.theme.background).getRgb())[:3])
        framed[:-1, :-1] = colours
        self.set_cells(texts, framed, [*rows, "Precision %"], columns)

    def readout(self, x: float, y: float) -> str:
        if (
            self.scores is None
            or (cell := self.cell_at(x, y)) is None
            or min(cell) == len(self.scores.labels)
        ):
            return ""
        if max(cell) == len(self.scores.labels):
            each = self.scores.classes[min(cell)]
            return (
                f"{each['label']}: precision {_percent(each['precision'])}, recall {_percent(each['recall'])}"
            )
        counts, (true, called) = self.scores.confusion, (self.scores.labels[each] for each in cell)
        return f"{counts[cell]} of {counts[cell[0]].sum()} windows of {true} were called {called}"

    def table(self) -> Table:
        classes, counts = (self.scores.classes, self.scores.confusion.tolist()) if self.scores else ([], [])
        rows = [
            [each["label"], *row, each["precision"], each["recall"]]
            for each, row in zip(classes, counts, strict=True)
        ]
        return ("True class", *(f"Called {each['label']}" for each in classes), "Precision", "Recall"), rows

    def _take(self, cell: Cell) -> None:
        counted = self.scores is not None and max(cell) < len(self.scores.labels)
        self.mark(cell if counted and cell != self.marked else None)
        self.chosen.emit(self.marked)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _whole_percent(share: float | None) -> str:
    """Only a perfect score reads 100."""
    return "–" if share is None else str(min(round(100 * share), 99 + (share == 1)))
