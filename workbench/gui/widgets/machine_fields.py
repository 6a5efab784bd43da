"""The nameplate and the mounting."""

from PySide6.QtCore import Signal

from workbench.core.machine import Machine
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.panels import Section


class MachineFields(Section):
    changed = Signal(object)

    def __init__(self, heading: str = "Machine") -> None:
        super().__init__(heading)
        self.power = self.add("Power (kW)", NumberField("unknown", low=0.001))
        self.mounting = self.add(
            "Mounting", Choice((("Unknown", None), ("Rigid", "rigid"), ("Flexible", "flexible")))
        )
        self.poles = self.add("Poles", Choice([("Unknown", None), *((str(n), n) for n in range(2, 50, 2))]))
        self.line = self.add("Line (Hz)", NumberField("unknown", low=0.1))
        self.line.setAccessibleDescription("The supply frequency, or the drive's output frequency")
        for signal in (self.power.changed, self.mounting.chosen, self.poles.chosen, self.line.changed):
            signal.connect(lambda: self.changed.emit(self.value()))

    def value(self) -> Machine:
        return Machine(self.power.value(), self.mounting.value(), self.poles.value(), self.line.value())

    def set_value(self, machine: Machine) -> None:
        self.power.set_value(machine.power_kw)
        self.mounting.set_value(machine.mounting)
        self.poles.set_value(machine.poles)
        self.line.set_value(machine.line_hz)
