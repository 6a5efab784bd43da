"""The simulated motor's sliders."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from workbench.gui.widgets.fields import Slider
from workbench.gui.widgets.panels import Section
from workbench.simulate import Motor

SLIDERS = {
    "speed_rpm": ("Speed (rpm)", 0, 4000),
    "unbalance_mass_g": ("Unbalance (grams)", 0, 20),
    "outer_race_g": ("Outer race (g)", 0, 2),
    "inner_race_g": ("Inner race (g)", 0, 2),
    "ball_g": ("Ball (g)", 0, 2),
    "cage_g": ("Cage (g)", 0, 2),
    "noise_g": ("Noise (g rms)", 0, 0.5),
}


class MotorPanel(Section):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Simulated motor")
        self.motor = Motor()
        self.sliders: dict[str, Slider] = {}
        for name, (title, low, high) in SLIDERS.items():
            slider = self.sliders[name] = self.add("", Slider(title, low, high, getattr(self.motor, name)))
            slider.moved.connect(partial(self._move, name))

    def _move(self, name: str, value: float) -> None:
        self.motor = replace(self.motor, **{name: value})  # type: ignore[arg-type]
        self.changed.emit()
