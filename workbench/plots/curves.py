"""Curves that say how a classifier learns, and how it fails."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from workbench.plots.base import Plot, translucent
from workbench.plots.key import Entry, Key
from workbench.plots.theme import BAD, MARK, PALETTE, SECOND, SIGNAL, Theme, class_style

if TYPE_CHECKING:
    from workbench.learn.curves import DeltaCurve, LearningCurve, NoiseCurve, Roc
    from workbench.learn.evaluation import Evaluation
    from workbench.learn.projections import MeanVectors

_SCORE = "Balanced accuracy (%)"
_MOST_MARKED = 50
_MOST_NAMED = 12


class CurvePlot(Plot):
    """Named lines, with their key underneath."""

    NAMES = ("", "", "")
    """The title and the two axes."""

    def __init__(self, title: str | None = None, *, theme: Theme | None = None) -> None:
        super().__init__(self.NAMES[0] if title is None else title, *self.NAMES[1:], theme=theme)
        self.key = Key(self)
        self.show_grid()

    def begin(self, caption: str = "") -> None:
        self.item.clear()
        self.set_message("")
        self.key.set_content((), caption)
        self.view.enableAutoRange()

    def line(self, name: str, x: Any, y: Any, colour: str, symbol: str = "o", width: float = 2) -> None:
        marks = {"symbol": symbol, "symbolSize": 7, "symbolBrush": colour, "symbolPen": None}
        pen = pg.mkPen(colour, width=width)
        self.item.plot(x, y, name=name, pen=pen, antialias=True, **marks if len(x) <= _MOST_MARKED else {})
        self.key.set_content((*self.key.entries, Entry(name, symbol, colour)), self.key.caption)

    def restyle(self) -> None:
        self.key.arrange()


class LearningCurvePlot(CurvePlot):
    NAMES = ("Learning curve", "Training windows (count)", _SCORE)

    def draw(self, curve: LearningCurve) -> None:
        self.begin("The band is one standard deviation over the folds.")
        edges = (100 * np.clip(curve.test + sign * curve.spread, 0, 1) for sign in (-1, 1))
        low, high = (pg.PlotCurveItem(curve.windows, edge) for edge in edges)
        self.item.addItem(pg.FillBetweenItem(low, high, translucent(SIGNAL, 0.15)))
        self.line("on its training windows", curve.windows, 100 * curve.train, SECOND, "s")
        self.line("on held-out windows", curve.windows, 100 * curve.test, SIGNAL)


class DeltaCurvePlot(CurvePlot):
    NAMES = ("What δ hands to SRC", "Threshold δ (ELM output)", "Share (%)")

    def draw(self, curve: DeltaCurve) -> None:
        tested = int(np.sum(curve.elm >= 0))
        self.begin("A good δ catches the ELM's mistakes while it calls few windows noisy.")
        self.line(
            f"noisy: sent to SRC, of {tested} windows", curve.deltas, 100 * curve.noisy / tested, SECOND
        )
        if curve.mistakes:
            caught = 100 * curve.caught / curve.mistakes
            self.line(f"caught, of the ELM's {curve.mistakes} mistakes", curve.deltas, caught, BAD, "t1")
        else:
            self.key.set_content(
                self.key.entries, "The ELM made no mistakes here, so there are none to catch."
            )
        self.line("balanced accuracy", curve.deltas, 100 * curve.accuracy, SIGNAL, "s")
        self.marker = pg.InfiniteLine(pen=pg.mkPen(MARK, width=2))
        self.marker.hide()
        self.item.addItem(self.marker, ignoreBounds=True)

    def mark_values(self, values: Mapping[str, Any]) -> None:
        self.marker.setValue(values["delta"])
        self.marker.show()


class NoiseCurvePlot(CurvePlot):
    NAMES = ("Accuracy as noise is added", "Signal-to-noise ratio (dB)", _SCORE)

    def draw(self, curve: NoiseCurve) -> None:
        self.begin("Trained on the windows as recorded. At 0 dB the noise is as strong as the signal.")
        self.line("held-out windows with white noise", curve.snr_db, 100 * curve.scores, SIGNAL)
        self.view.invertX()
        self.view.setYRange(0, 100)


class RocPlot(CurvePlot):
    NAMES = ("ROC: each class against the rest", "False positives (%)", "True positives (%)")

    def draw(self, curves: Sequence[Roc]) -> None:
        self.begin("The dashed line is guessing.")
        self.item.addItem(pg.InfiniteLine(angle=45, pen=pg.mkPen(SECOND, style=Qt.PenStyle.DashLine)))
        for curve in curves:
            style, rates = class_style(curve.label), (curve.false_positive_rate, curve.true_positive_rate)
            name = f"{curve.label} (area {curve.area:.3f})"
            self.line(name, 100 * rates[0], 100 * rates[1], style.colour, style.symbol)


class MeanVectorsPlot(CurvePlot):
    """Long vectors are drawn one above another. Short ones mix units, so they are standardised."""

    NAMES = ("Mean feature vector of each class", "Feature (position in the vector)", "")

    def draw(self, vectors: MeanVectors) -> None:
        count, means = len(vectors.names), vectors.means
        positions, stacked = np.arange(1, count + 1), count > _MOST_MARKED
        if stacked:
            self.begin("Each class is drawn on the same scale, one above another.")
            lanes = np.arange(len(means))[::-1, None]
            values = 0.9 * (means - means.min()) / (np.ptp(means) or 1) + lanes
        else:
            self.begin()
            spread = np.sqrt(means.var(axis=0) + np.mean(vectors.deviations**2, axis=0))
            values = (means - means.mean(axis=0)) / np.where(spread > 0, spread, 1)
        self.set_axes(self.NAMES[1], "Mean (share of its range)" if stacked else "Mean (standard deviations)")
        named = [list(zip(positions.tolist(), vectors.names, strict=True))]
        self.item.getAxis("bottom").setTicks(named if count <= _MOST_NAMED else None)
        for label, row in zip(vectors.labels, values, strict=True):
            style = class_style(label)
            self.line(label, positions, row, style.colour, style.symbol, 1 if stacked else 2)


class ComparisonPlot(CurvePlot):
    NAMES = ("Methods on the same folds", "", "Score (%)")
    MEASURES = (("accuracy", "accuracy"), ("precision", "precision"), ("recall", "recall"), ("f1", "F1"))

    def draw(self, evaluations: Sequence[Evaluation]) -> None:
        self.begin(f"Tested on {evaluations[0].split.title}." if evaluations else "")
        self._evaluations, places = evaluations, np.arange(len(evaluations))
        entries = []
        for number, ((measure, name), colour) in enumerate(zip(self.MEASURES, PALETTE[1:], strict=False)):
            heights = [100 * getattr(each.scores, measure) for each in evaluations]
            x = places + 0.2 * (number - 1.5)
            self.item.addItem(
                pg.BarGraphItem(x=x, height=heights, width=0.18, brush=colour, pen=pg.mkPen(None))
            )
            entries.append(Entry(name, "s", colour))
        self.key.set_content(entries, self.key.caption)
        shared = len({each.method.features for each in evaluations}) == 1
        names = [each.method.classifier if shared else each.method.name for each in evaluations]
        self.item.getAxis("bottom").setTicks([list(enumerate(names))])
        self.item.showGrid(x=False)

    def table(self) -> Any:
        rows = [
            [each.method.name, *(getattr(each.scores, measure) for measure, _ in self.MEASURES)]
            for each in getattr(self, "_evaluations", ())
        ]
        return ("Method", *(name for _, name in self.MEASURES)), rows


class EpochsPlot(CurvePlot):
    NAMES = ("", "Iteration (batches)", "")

    def draw(self, curves: Mapping[str, tuple[ArrayLike, ArrayLike]], y_label: str) -> None:
        """Iterations and values by name, training first."""
        self.begin()
        self.set_axes(self.NAMES[1], y_label)
        for (name, (steps, values)), colour in zip(curves.items(), (SECOND, SIGNAL), strict=False):
            self.line(name, np.asarray(steps), np.asarray(values), colour, width=1 + (colour == SIGNAL))
