"""The side panel that edits a site, a machine and a point."""

from dataclasses import replace
from sqlite3 import Connection

from PySide6.QtWidgets import QCheckBox, QLineEdit

from workbench.core import units
from workbench.core.settings import ReadSettings
from workbench.gui.machines.link import HistoryLink
from workbench.gui.widgets.bearing_choice import BearingChoice
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.machine_fields import MachineFields
from workbench.gui.widgets.panels import SidePanel
from workbench.gui.widgets.text import Notice, button, tooltip
from workbench.store import measurements, register
from workbench.store.entries import DIRECTIONS, Asset, Point, Site

Entries = tuple[Site, Asset | None, Point | None]

_SENSOR_FIELDS = ("sample_rate_hz", "unit", "sensitivity_mv_per_g")


class Details(SidePanel):
    """A change is saved as soon as its field is left."""

    def __init__(self, link: HistoryLink) -> None:
        super().__init__()
        self._link = link
        self._entries: Entries | None = None
        self.notice = self.add(Notice())
        self._site = self.section("Site")
        self.site_name = self._site.add("Name", QLineEdit())
        self.plate = self.add(MachineFields())
        self.machine_name = QLineEdit()
        self.machine_name.setAccessibleName("Machine name")
        self.plate.form.insertRow(1, "Name", self.machine_name)
        self.setTabOrder(self.site_name, self.machine_name)
        self.setTabOrder(self.machine_name, self.plate.power)
        self.rpm = self.plate.add("Speed (rpm)", NumberField("unknown", low=0.001))
        self.drive_bearing = self.plate.add("DE bearing", BearingChoice())
        self.non_drive_bearing = self.plate.add("NDE bearing", BearingChoice())
        self._point = point = self.section("Point")
        self.point_name = point.add("Name", QLineEdit())
        self.end = point.add("End", Choice([("Drive (DE)", "drive"), ("Non-drive (NDE)", "non-drive")]))
        self.direction = point.add(
            "Direction", Choice([("Unknown", None), *((d.title(), d) for d in DIRECTIONS)])
        )
        self.sensor = point.add("Sensor", QLineEdit())
        self.channel = point.add("Channel", QLineEdit())
        self.channel.setPlaceholderText("the first")
        self.rate = point.add("Rate (Hz)", NumberField("from the file", low=0.001))
        self.unit = point.add("Unit", Choice())
        self.sensitivity = point.add("mV per g", NumberField("from the file", low=1e-9))
        self.correct = point.add("", QCheckBox("Correct filed recordings too"))
        self.correct.setToolTip(
            tooltip("Tick this before mending a wrong rate, unit or sensitivity. Leave it for a new sensor.")
        )
        self.automatic = point.add("Baseline", button("Make automatic", self._clear_baseline))
        for field in (self.site_name, self.machine_name, self.point_name, self.sensor, self.channel):
            field.setMaxLength(register.LONGEST_NAME)
            field.editingFinished.connect(self._save)
        for changing in (
            self.plate,
            self.rpm,
            self.drive_bearing,
            self.non_drive_bearing,
            self.rate,
            self.sensitivity,
        ):
            changing.changed.connect(self._save)
        for choice in (self.end, self.direction, self.unit):
            choice.chosen.connect(self._save)

    def show_entries(self, entries: Entries) -> None:
        """Fields are filled only when the entries differ, which leaves alone one that is being typed in."""
        if entries == self._entries:
            return
        self._entries = site, machine, point = entries
        self.site_name.setText(site.name)
        self.plate.setVisible(machine is not None)
        self._point.setVisible(point is not None)
        if machine:
            self.machine_name.setText(machine.name)
            self.plate.set_value(machine.nameplate)
            self.rpm.set_value(machine.rpm)
            self.drive_bearing.set_value(machine.drive_bearing)
            self.non_drive_bearing.set_value(machine.non_drive_bearing)
        if point:
            self.point_name.setText(point.name)
            self.end.set_value(point.end)
            self.direction.set_value(point.direction)
            self.sensor.setText(point.sensor)
            self.channel.setText(point.settings.channel or "")
            self.rate.set_value(point.settings.sample_rate_hz)
            offered = dict.fromkeys(filter(None, [*units.UNITS, point.settings.unit]))
            self.unit.set_options(
                [("From the file", None), *((units.display(unit), unit) for unit in offered)]
            )
            self.unit.set_value(point.settings.unit)
            self.sensitivity.set_value(point.settings.sensitivity_mv_per_g)
            self.correct.setChecked(False)
            self._point.show_row(self.automatic, point.baseline_id is not None)
        for name in (self.site_name, self.machine_name, self.point_name):
            name.setCursorPosition(0)

    def _typed(self, site: Site, machine: Asset | None, point: Point | None) -> Entries:
        channel = self.channel.text().strip() or None
        return (
            replace(site, name=self.site_name.text()),
            machine
            and replace(
                machine,
                name=self.machine_name.text(),
                nameplate=self.plate.value(),
                rpm=self.rpm.value(),
                drive_bearing=self.drive_bearing.value(),
                non_drive_bearing=self.non_drive_bearing.value(),
            ),
            point
            and replace(
                point,
                name=self.point_name.text(),
                end=self.end.value(),
                direction=self.direction.value(),
                sensor=self.sensor.text().strip(),
                settings=ReadSettings(
                    channel, self.rate.value(), self.unit.value(), self.sensitivity.value()
                ),
            ),
        )

    def _save(self) -> None:
        if self._entries is not None:
            self._write(self._entries, self._typed(*self._entries))

    def _clear_baseline(self) -> None:
        if self._entries and (point := self._entries[2]):
            self._write(self._entries, (*self._entries[:2], replace(point, baseline_id=None)))
            self._point.show_row(self.automatic, False)

    def _write(self, old: Entries, new: Entries) -> None:
        if new == old:
            return
        (site, machine, point), correcting = new, self.correct.isChecked()
        self._entries = new
        self.notice.clear()

        def change(db: Connection) -> None:
            if site != old[0]:
                register.save_site(db, site)
            if machine and machine != old[1]:
                register.save_machine(db, machine)
            if point and old[2] and point != old[2]:
                register.save_point(db, point)
                was, now = vars(old[2].settings), vars(point.settings)
                if correcting and (
                    changes := {key: now[key] for key in _SENSOR_FIELDS if now[key] not in (None, was[key])}
                ):
                    measurements.correct_sensor(db, point.id, changes)

        self._link.write(change, failed=self.notice.say)
