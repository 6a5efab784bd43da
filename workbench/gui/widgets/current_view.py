"""The three plots of a motor's currents, for Inspect and Live."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workbench.core.recording import Recording
from workbench.diagnosis.result import Finding
from workbench.diagnosis.rules.current.measure import measure_current
from workbench.gui.widgets.panels import column, splitter
from workbench.gui.workspace import Shell
from workbench.plots.current import CurrentPicture, ParkPlot, PhasesPlot, SidebandPlot

_NO_SUPPLY = "No supply line. Close the clamp around one phase alone, while the motor runs."


def picture_of(recording: Recording, tachometer_rpm: float | None = None) -> CurrentPicture | None:
    reading = measure_current(recording, tachometer_rpm)
    return CurrentPicture.of(recording, reading) if reading else None


class CurrentView(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._jobs = shell.jobs
        self._undrawn: list[Callable[[], None]] = []
        self.sidebands, self.phases, self.park = SidebandPlot(), PhasesPlot(), ParkPlot()
        below = splitter("", (self.phases, 3), (self.park, 2))
        below.setSizes([3000, 2000])
        self._rows = splitter("", (self.sidebands, 5), (below, 4), vertical=True)
        self._phases_first: bool | None = None
        self.favour(None)
        column((self._rows, 1), into=self)
        self.set_message("Working…")

    def favour(self, finding: Finding | None) -> None:
        """Give most room to the plots that show it. The user's own division stays until those change."""
        phases_first = finding is not None and finding.fault == "current_imbalance"
        if phases_first != self._phases_first:
            self._phases_first = phases_first
            self._rows.setSizes([3000, 7000] if phases_first else [5000, 4000])

    def show_recording(self, recording: Recording, tachometer_rpm: float | None = None) -> None:
        """Measure in a job, then draw. While one runs, only the newest request waits."""
        self._jobs.submit(
            f"currents {id(self)}",
            lambda _: picture_of(recording, tachometer_rpm),
            self.show_picture,
            self.set_message,
            interrupt=False,
        )

    def show_picture(self, picture: CurrentPicture | None) -> None:
        if picture is None:
            self.set_message(_NO_SUPPLY)
            return
        self._undrawn = [partial(plot.draw, picture) for plot in (self.park, self.phases, self.sidebands)]
        self._draw_next()

    def _draw_next(self) -> None:
        """One plot at a time, between the window's other events."""
        if self._undrawn:
            self._undrawn.pop()()
            QTimer.singleShot(5, self, self._draw_next)

    def set_message(self, message: str) -> None:
        self._undrawn = []
        for plot in (self.sidebands, self.phases, self.park):
            plot.set_message(message)
