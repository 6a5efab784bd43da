"""All that is drawn of a running signal, and the settings of those views."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from workbench.acquire.feed import Signal
from workbench.core.recording import Recording
from workbench.diagnosis.diagnose import diagnose
from workbench.diagnosis.result import Diagnosis
from workbench.gui.live.model_view import ModelView
from workbench.gui.live.recurring import Recurring
from workbench.gui.live.spectra import MovingSpectra
from workbench.gui.live.timeline import MovingTimeline
from workbench.gui.widgets.bearing_choice import BearingChoice
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.listen import listen
from workbench.gui.widgets.machine_fields import MachineFields
from workbench.gui.widgets.panels import Section, SidePanel, column, splitter
from workbench.gui.widgets.recording_choice import RecordingChoice
from workbench.gui.widgets.speed_field import SpeedField
from workbench.gui.widgets.text import SIGNS, Text, em, set_style_property, tooltip
from workbench.gui.widgets.verdict import LEVELS, levels_text
from workbench.gui.workspace import Shell

DIAGNOSED_S = 5.0
LEAST_DIAGNOSED_S = 1.0
LAST_SECONDS = 10.0


class Summary(QFrame):
    """The verdict and the levels, at a fixed height so that the plots below them stay still."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.levels = Text(role="heading", wrap=False), Text(role="muted")
        self.headline.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.levels.setFixedHeight(em(self, 2.1))
        self.levels.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setContentsMargins(12, 4, 8, 0)
        column(self.headline, self.levels, into=self)

    def say(self, headline: str) -> None:
        set_style_property(self, "tint", "info")
        self.headline.setText(headline)
        self.levels.clear()
        self.setToolTip("")

    def show_diagnosis(self, diagnosis: Diagnosis, simulated: bool) -> None:
        level = LEVELS[diagnosis.verdict]
        set_style_property(self, "tint", level)
        self.headline.setText(f"{SIGNS[level]} {diagnosis.headline}{' (simulated)' if simulated else ''}")
        self.levels.setText(" · ".join([levels_text(diagnosis), *diagnosis.caveats]))
        evidence = [finding.evidence for finding in diagnosis.findings]
        self.setToolTip(tooltip("\n".join([*evidence, *diagnosis.caveats, *diagnosis.suggestions])))


class LiveViews(QWidget):
    """`machine_panel` and `views_panel` are for the caller to lay out."""

    def __init__(
        self, shell: Shell, timeline: MovingTimeline, spectra: MovingSpectra, model: ModelView
    ) -> None:
        super().__init__()
        self._shell = shell
        self.signal: Signal | None = None
        self._steady_from = 0
        self._diagnosis = Recurring("live-diagnosis", every_s=1.0, share=0.1)
        self.summary, self.timeline, self.spectra, self.model = Summary(), timeline, spectra, model
        time_plots = splitter(
            "time", (self.timeline.waveform, 1), (self.timeline.scalogram, 1), vertical=True
        )
        upper = splitter("model", (time_plots, 1), (self.model, 1))
        plots = splitter("plots", (upper, 5), (self.spectra.widget, 3), vertical=True)
        upper.setSizes([500, 450])
        plots.setSizes([500, 280])
        column(self.summary, (plots, 1), into=self)

        self.machine_panel, self.views_panel = SidePanel(), SidePanel()
        shaft = self.machine_panel.section("Shaft and bearing")
        self.speed = shaft.add("Speed (rpm)", SpeedField(shell, self.last_seconds))
        self.bearing = shaft.add("Bearing", BearingChoice())
        self.baseline = shaft.add("Baseline", RecordingChoice(shell.work))
        self.baseline.setToolTip("An earlier, healthy recording of the same point")
        self.machine = self.machine_panel.add(MachineFields())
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
        self.baseline.chosen.connect(self._restart)
        for field in (self.speed, self.bearing, self.machine):
            field.changed.connect(self._context_changed)

    def context(self) -> Recording:
        """The signal's layout, with the channel on view and what the user has said of the machine."""
        assert self.signal is not None
        said = {"rpm": self.speed.value(), "bearing": self.bearing.value(), "machine": self.machine.value()}
        return replace(
            self.signal.layout, chosen=self.channel.value(), baseline=self.baseline.value(), **said
        )

    def last_seconds(self, seconds: float = LAST_SECONDS) -> Recording | None:
        if self.signal is None:
            return None
        recent = self.signal.latest(seconds)
        name = f"Live {recent.time:%H:%M:%S}"
        return replace(self.context(), name=name, channels=recent.channels, time=recent.time, label=None)

    def listen(self, *, band: bool) -> None:
        if recent := self.last_seconds():
            listen(self._shell, recent.channel, self.spectra.envelope.band if band else None)

    def take(self, signal: Signal) -> None:
        """Show this signal from the next frame. A frozen copy of the present one carries on from it."""
        before, self.signal = self.signal.layout if self.signal else None, signal
        layout = signal.layout
        if layout is before:
            return
        self._steady_from = 0
        self.channel.set_options((each.name, index) for index, each in enumerate(layout.channels))
        if before is None or before.name != layout.name:
            self.channel.set_value(layout.chosen)
            # What one source stated of its machine is not carried over to another.
            if layout.rpm or (before and (before.rpm or before.simulated)):
                self.speed.set_value(layout.rpm)
            if layout.bearing or (before and before.bearing):
                self.bearing.set_value(layout.bearing)
        self._restart()

    def follow(self) -> None:
        if (signal := self.signal) is None:
            return
        context, total = self.context(), signal.ring.total
        for view in (self.timeline, self.spectra, self.model):
            view.follow(signal, context)
        seconds = min(DIAGNOSED_S, (total - self._steady_from) / signal.rate_hz)
        if self._diagnosis.poll(total) and seconds >= LEAST_DIAGNOSED_S:
            recent = replace(context, channels=signal.latest(seconds, context.chosen).channels, chosen=0)
            self._diagnosis.run(total, partial(diagnose, recent), self._show_diagnosis, self.summary.say)

    def speed_changed_to(self, rpm: float) -> None:
        """The machine itself has changed speed, so what came before is not to be diagnosed at this one."""
        self._steady_from = self.signal.ring.total if self.signal else 0
        self.speed.set_value(rpm)
        self._context_changed()

    def _context_changed(self) -> None:
        self.spectra.controls.set_context(self.speed.value(), self.bearing.value(), self.machine.value())
        self._diagnosis.restart()

    def save_state(self) -> dict[str, Any]:
        return {"spectrum": self.spectra.controls.save_state(), "span_s": self.timeline.span.value()}

    def restore_state(self, state: dict[str, Any]) -> None:
        self.spectra.controls.restore_state(state.get("spectrum", {}))
        self.timeline.span.set_value(state.get("span_s"))
        self.timeline.restart()

    def _restart(self) -> None:
        self.timeline.restart()
        self.spectra.restart()
        self.spectra.envelope.suggest(None)
        self.summary.say("Listening…")
        self._context_changed()

    def _show_diagnosis(self, diagnosis: Diagnosis) -> None:
        context, spectra = self.context(), self.spectra
        self.summary.show_diagnosis(diagnosis, context.simulated)
        first = diagnosis.findings[0] if diagnosis.findings else None
        for name, plot in (("spectrum", spectra.plot), ("envelope", spectra.envelope.plot)):
            plot.mark(first.lines if first and first.plot == name else ())
        # With nothing to find, the best band is a matter of chance, and would jump about.
        if band := (first and first.band) or spectra.envelope.band or diagnosis.band:
            spectra.envelope.suggest(band)
        rpm = diagnosis.speed.rpm if diagnosis.speed else context.rpm
        spectra.controls.set_context(rpm, context.bearing, context.machine)
