"""All that is drawn of a running signal, and the settings of those views."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from PySide6.QtCore import QTimer
from PySide6.QtCore import Signal as QtSignal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.acquire.feed import Signal
from workbench.core.recording import Recording
from workbench.diagnosis.result import Diagnosis, Finding, Line
from workbench.gui.live.currents import MovingCurrents
from workbench.gui.live.machine_panel import MachinePanel
from workbench.gui.live.model_view import ModelView
from workbench.gui.live.phase import MovingPhase
from workbench.gui.live.spectra import MovingSpectra
from workbench.gui.live.timeline import MovingTimeline
from workbench.gui.live.verdict import MovingVerdict, judged_s
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.listen import listen
from workbench.gui.widgets.panels import Section, SidePanel, column, splitter
from workbench.gui.widgets.tabs import Tabs
from workbench.gui.widgets.text import em
from workbench.gui.workspace import SavedState, Shell

LAST_SECONDS = 10.0
BREATH_MS = 10
"""Between the steps of building a page, which together would hold the window too long."""


class LiveViews(QWidget):
    """`machine_panel`, `views_panel`, `channel` and `phase.line` are for the caller to lay out."""

    channel_shown = QtSignal(int)

    def __init__(
        self, shell: Shell, timeline: MovingTimeline, spectra: MovingSpectra, model: ModelView
    ) -> None:
        super().__init__()
        self._shell = shell
        self.signal: Signal | None = None
        self._context: Recording | None = None
        self.timeline, self.spectra, self.model = timeline, spectra, model
        self.verdict, self.phase = MovingVerdict(), MovingPhase()
        self._turns: Iterator[MovingSpectra | ModelView | MovingVerdict] = cycle(
            (spectra, model, spectra, self.verdict)
        )
        time_plots = splitter(
            "time", (self.timeline.waveform, 1), (self.timeline.scalogram, 1), vertical=True
        )
        upper = splitter("model", (time_plots, 1), (self.model, 1))
        plots = splitter("plots", (upper, 1), (self.spectra.widget, 1), vertical=True)
        upper.setSizes([500, 450])
        plots.setSizes([500, 460])
        self.currents: MovingCurrents | None = None
        self._tachometer_rpm: float | None = None
        self.pages = Tabs()
        self.pages.setTabBarAutoHide(True)
        self.pages.addTab(plots, "Signal")
        column(self.verdict.banner, (self.pages, 1), into=self)

        self.machine_panel, self.views_panel = MachinePanel(shell, self.last_seconds), SidePanel()
        shown = self.views_panel.add(Section("Signal"))
        self.channel = Choice()
        self.channel.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.channel.setMaximumWidth(em(self, 10))
        self.channel.setAccessibleName("Channel on view")
        shown.add("Time span", self.timeline.span)
        hear = shown.add("", QPushButton("Listen to the last seconds"))
        hear.setMenu(menu := QMenu(hear))
        menu.addAction("The &signal", lambda: self.listen(band=False))
        menu.addAction("The envelope's &band", lambda: self.listen(band=True))
        self.views_panel.add(self.spectra.controls)
        self.views_panel.add(self.spectra.envelope.section)
        self.channel.chosen.connect(self._restart)
        self.machine_panel.baseline.chosen.connect(self.spectra.restart)
        self.machine_panel.changed.connect(self._describe)
        self.verdict.diagnosed.connect(self._show_evidence)
        self.verdict.banner.finding_chosen.connect(self._show_finding)

    def context(self) -> Recording:
        """The signal's layout, with the channel on view and what the user has said of the machine."""
        assert self._context is not None
        return self._context

    def context_of(self, signal: Signal) -> Recording | None:
        """The context, once this is the signal on view."""
        return self._context if self.signal and self.signal.layout is signal.layout else None

    def last_seconds(self) -> Recording | None:
        if self.signal is None:
            return None
        recent = replace(self.signal, layout=self.context()).latest(
            max(LAST_SECONDS, judged_s(self.context()))
        )
        return replace(recent, name=f"Live {recent.time:%H:%M:%S}")

    def listen(self, *, band: bool) -> None:
        if recent := self.last_seconds():
            listen(self._shell, recent.channel, self.spectra.envelope.band if band else None)

    def take(self, signal: Signal) -> None:
        """Show this signal from the next frame. A frozen copy of the present one carries on from it."""
        before, self.signal = self.signal.layout if self.signal else None, signal
        layout = signal.layout
        if layout is before:
            return
        names = [each.name for each in layout.channels]
        self.channel.set_options(zip(names, range(len(names)), strict=True))
        is_same = before and before.name == layout.name and [each.name for each in before.channels] == names
        if not (is_same and layout.channels[self.channel.value()] in layout.judged):
            self.channel.set_value(layout.chosen)
        self.machine_panel.take_source(layout)
        self._tachometer_rpm = None
        self.verdict.start_from(0)
        self.verdict.withdraw("Listening…")
        self._restart()

    def follow(self) -> None:
        if (signal := self.signal) is None:
            return
        context = self.context()
        # The slower views take turns, since a frame that redrew them all would hold the window.
        turn = next(self._turns)
        if not self.pages.currentIndex():
            self.timeline.follow(signal, context)
            turn.follow(signal, context)
        elif self.currents and turn is not self.verdict:
            self.currents.follow(signal, context, self.verdict.steady_from, self._tachometer_rpm)
        else:
            self.verdict.follow(signal, context)
        self.phase.follow(signal, context)
        diagnosis = self.verdict.banner.diagnosis
        self.model.set_verdict(diagnosis.verdict if diagnosis else None)

    def machine_changed(self) -> None:
        """What has come so far is not to be diagnosed with what follows."""
        self.verdict.start_from(self.signal.ring.total if self.signal else 0)

    def moved(self) -> None:
        """The sensors are on another point."""
        self.machine_changed()
        self.verdict.withdraw("Listening…")
        self.spectra.restart()

    def save_state(self) -> SavedState:
        return {"spectrum": self.spectra.controls.save_state(), "span_s": self.timeline.span.value()}

    def restore_state(self, state: SavedState) -> None:
        if "spectrum" in state:  # The controls' own defaults average too long to follow a machine.
            self.spectra.controls.restore_state(state["spectrum"])
        self.timeline.span.set_value(state.get("span_s"))
        self.timeline.restart()

    def _describe(self) -> None:
        if self.signal is None:
            return
        context = replace(self.machine_panel.described(self.signal.layout), chosen=self.channel.value())
        self._context = context
        self.spectra.controls.set_context(context.rpm, context.bearing, context.machine)
        self.verdict.restart()

    def _restart(self) -> None:
        for view in (self.timeline, self.spectra, self.phase):
            view.restart()
        self.spectra.envelope.suggest(None)
        self._describe()
        self._offer_currents()
        self.channel_shown.emit(self.channel.value())

    def _offer_currents(self) -> None:
        """Their page is there while there are any, and is the first to show if there is nothing else."""
        context = self.context()
        if not context.of_kind("current"):
            self.pages.removeTab(1)
            return
        if self.currents is None:
            QTimer.singleShot(BREATH_MS, self, self._build_currents)
            return
        self.currents.restart()
        if self.pages.count() == 1:
            self.pages.addTab(self.currents.view, "Current")
            self.currents.view.set_message("Listening…")
            self.pages.setCurrentIndex(context.channel.kind == "current")
        elif context.channel.kind != "current":
            self.pages.setCurrentIndex(0)

    def _build_currents(self) -> None:
        self.currents = self.currents or MovingCurrents(self._shell)
        QTimer.singleShot(BREATH_MS, self, self._offer_currents)

    def _show_finding(self, finding: Finding) -> None:
        self.channel.setCurrentText(finding.channel)
        self.pages.setCurrentIndex(self.context().channel.kind == "current")
        self._mark(finding)

    def _show_evidence(self, diagnosis: Diagnosis) -> None:
        context, envelope = self.context(), self.spectra.envelope
        on_view = [each for each in diagnosis.findings if each.channel == context.channel.name]
        first = next(iter(on_view or diagnosis.findings), None)
        doubtful = diagnosis.doubtful_lines(context.channel.name)
        # With nothing to find, the best band is a matter of chance, and would jump about.
        if band := (first and first.band) or (None if doubtful else envelope.band) or diagnosis.band:
            envelope.suggest(band)
        self._mark(first, doubtful)
        rpm = diagnosis.speed.rpm if diagnosis.speed else context.rpm
        self._tachometer_rpm = rpm if context.tachometer and diagnosis.speed else None
        self.spectra.controls.set_context(rpm, context.bearing, context.machine)

    def _mark(self, finding: Finding | None, doubtful: tuple[Line, ...] = ()) -> None:
        self.spectra.plot.mark(finding.lines if finding and finding.plot == "spectrum" else ())
        self.spectra.envelope.plot.mark(finding.lines if finding and finding.plot == "envelope" else doubtful)
