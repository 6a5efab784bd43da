"""Saving a recording, or the selected part of it."""

from PySide6.QtWidgets import QCheckBox

from workbench.core import units
from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.dsp.conversion import LOW_HZ, recording_in_unit
from workbench.gui.files.frame import Dialog
from workbench.gui.jobs import CANCELLED
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.panels import Section
from workbench.gui.widgets.text import Text, button, em
from workbench.gui.workspace import Shell

FORMATS = ("CSV text (*.csv)", "WAV sound (*.wav)", "MATLAB (*.mat)")
USUAL_UNITS = ("g", "m/s^2", "mm/s", "in/s", "µm", "mil")


class ExportDialog(Dialog):
    def __init__(self, shell: Shell, recording: Recording, span: slice | None) -> None:
        super().__init__(shell, "Export")
        self._recording, channel = recording, recording.channel
        parts = [(f"All of it, {channel.duration_s:.4g} s", slice(None))]
        if span:
            start, stop, _ = span.indices(len(channel.samples))
            parts.insert(
                0, (f"The selection, {start / channel.rate_hz:.4g} to {stop / channel.rate_hz:.4g} s", span)
            )
        convertible = units.quantity(channel.unit) not in (None, "voltage") or (
            units.quantity(channel.unit) == "voltage" and channel.sensitivity_mv_per_g
        )
        others = [(units.display(unit), unit) for unit in USUAL_UNITS if convertible and unit != channel.unit]
        form = Section()
        self.part = form.add("Part", Choice(parts))
        self.format = form.add("Format", Choice((name, name) for name in FORMATS))
        self.unit = form.add(
            "Unit", Choice([(f"As recorded ({units.display(channel.unit)})", None), *others])
        )
        self.all_channels = form.add("", QCheckBox("With the other channels that have the same timing"))
        form.show_row(self.all_channels, len(recording.channels) > 1)
        self.body.addWidget(Text(recording.name, "title"))
        self.body.addWidget(form)
        if others:
            self.body.addWidget(
                Text(f"Integrating to velocity or displacement drops what is below {LOW_HZ:g} Hz.", "muted")
            )
        self.ok = button("Export…", self.accept, primary=True)
        self.add_buttons([], [button("Cancel", self.reject), self.ok], self.ok)
        self.setMinimumWidth(em(self, 24))
        self.finished.connect(self.deleteLater)

    def accept(self) -> None:
        shell, recording = self.shell, self._recording
        span, unit, all_channels = self.part.value(), self.unit.value(), self.all_channels.isChecked()
        if not (path := dialogs.ask_save(shell, "Export", f"{recording.name} export", self.format.value())):
            return

        def work(progress: Progress) -> None:
            from workbench.files.writing import excerpt, write_recording

            part = excerpt(recording, span, all_channels)
            write_recording(path, recording_in_unit(part, unit) if unit else part, progress)

        shell.jobs.submit(
            f"export {path}",
            work,
            lambda _: shell.notify(f"Exported {path.name}.", "good"),
            lambda message: shell.notify(message, "info" if message == CANCELLED else "error"),
            title="Exporting",
        )
        super().accept()


def export_selection(shell: Shell, recording: Recording, span: slice | None = None) -> ExportDialog:
    dialog = ExportDialog(shell, recording, span)
    dialog.open()
    return dialog
