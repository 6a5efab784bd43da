"""What is known about the current recording, as a form."""

from dataclasses import replace
from typing import Any

from workbench.core import units
from workbench.core.recording import Recording
from workbench.gui.widgets.bearing_choice import BearingChoice
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.machine_fields import MachineFields
from workbench.gui.widgets.panels import SidePanel
from workbench.gui.widgets.recording_choice import RecordingChoice
from workbench.gui.widgets.speed_field import SpeedField
from workbench.gui.widgets.text import button
from workbench.gui.workspace import Shell


class RecordingFields(SidePanel):
    """An edit puts a changed recording in the open work. The file itself is never touched."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._work = shell, shell.work
        shaft = self.section("Shaft and bearing")
        self.speed = shaft.add("Speed (rpm)", SpeedField(shell, lambda: self._work.current))
        self.bearing = shaft.add("Bearing", BearingChoice())
        self.baseline = shaft.add("Baseline", RecordingChoice(self._work))
        self.baseline.setToolTip("An earlier, healthy recording of the same point")
        self._signal = self.section("Signal")
        self.channel = self._signal.add("Channel", Choice())
        self.rate = self._signal.add("Rate (Hz)", NumberField("not stated", low=1e-6))
        self.unit = self._signal.add("Recorded in", Choice())
        self.unit.setToolTip("What the numbers in the file mean. This does not convert them.")
        self.sensitivity = self._signal.add("mV per g", NumberField("not stated", low=1e-6))
        self.machine = self.add(MachineFields())
        tip = "Give every open recording this bearing and machine, and this speed if it has none"
        self.share = self.add(button("Use for all recordings", self._share, tip=tip))

        self.speed.changed.connect(lambda rpm: self._edit(rpm=rpm))
        self.bearing.changed.connect(lambda bearing: self._edit(bearing=bearing))
        self.baseline.chosen.connect(
            lambda other: self._edit(baseline=other and replace(other, baseline=None))
        )
        self.channel.chosen.connect(self._choose_channel)
        self.machine.changed.connect(lambda machine: self._edit(machine=machine))
        self.rate.changed.connect(lambda rate_hz: self._edit_channel(sample_rate_hz=rate_hz))
        self.unit.chosen.connect(lambda unit: self._edit_channel(unit=unit))
        self.sensitivity.changed.connect(lambda value: self._edit_channel(sensitivity_mv_per_g=value))

    def show_recording(self, recording: Recording) -> None:
        channel = recording.channel
        self.speed.set_value(recording.rpm)
        self.bearing.set_value(recording.bearing)
        self.baseline.set_value(recording.baseline)
        self.channel.set_options((each.name, index) for index, each in enumerate(recording.channels))
        self.channel.set_value(recording.chosen)
        self.rate.set_value(channel.sample_rate_hz)
        offered = dict.fromkeys((None, *units.UNITS, channel.unit))
        self.unit.set_options((units.display(unit) if unit else "Not stated", unit) for unit in offered)
        self.unit.set_value(channel.unit)
        self.sensitivity.set_value(channel.sensitivity_mv_per_g)
        self._signal.show_row(self.sensitivity, units.quantity(channel.unit) == "voltage")
        self.machine.set_value(recording.machine)

    def _edit(self, **changes: Any) -> None:
        if current := self._work.current:
            self._work.replace({current: replace(current, **changes)})

    def _edit_channel(self, **changes: Any) -> None:
        if current := self._work.current:
            self._edit(channels=current.with_channel(replace(current.channel, **changes)).channels)

    def _choose_channel(self, index: int) -> None:
        """The baseline follows to its channel of the same name: another direction is no baseline."""
        if current := self._work.current:
            baseline, name = current.baseline, current.channels[index].name
            if baseline is not None:
                names = [channel.name for channel in baseline.channels]
                baseline = replace(baseline, chosen=names.index(name)) if name in names else None
            self._edit(chosen=index, baseline=baseline)

    def _share(self) -> None:
        if current := self._work.current:
            shared = {
                each: replace(
                    each,
                    rpm=current.rpm if each.rpm is None else each.rpm,
                    bearing=current.bearing or each.bearing,
                    machine=current.machine,
                )
                for each in self._work.recordings
            }
            self._work.replace(shared)
            self._shell.notify(f"All {len(shared)} recordings now have these settings.")
