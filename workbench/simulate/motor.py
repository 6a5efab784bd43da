"""The simulated machine: a mass on springs, shaken by its rotor, with one bearing that can ring."""

import math
from dataclasses import dataclass, field, fields

from workbench.core.bearing import Bearing
from workbench.core.errors import WorkbenchError
from workbench.core.units import STANDARD_GRAVITY

MOUNT_DAMPING = 0.2


@dataclass(frozen=True)
class Motor:
    """The defaults are a sound four-pole motor. Sizes in g are peak values at the sensor."""

    speed_rpm: float = 1772.0
    speed_wander: float = 0.0003
    """Slow swing of the speed, as a fraction of it."""
    unbalance_mass_g: float = 2.0
    unbalance_radius_mm: float = 50.0
    misalignment_mm: float = 0.005
    looseness_g: float = 0.0
    electrical_g: float = 0.002
    outer_race_g: float = 0.0
    inner_race_g: float = 0.0
    ball_g: float = 0.0
    cage_g: float = 0.0
    noise_g: float = 0.03
    """The rms of white noise."""
    bearing: Bearing = field(default_factory=lambda: Bearing.from_geometry(9, 7.94, 39.04, name="6205"))
    slip: float = 0.005
    """How far the cage lags pure rolling, and the scatter of the time between impacts, as a fraction."""
    resonance_hz: float = 3200.0
    resonance_damping: float = 0.04
    mass_kg: float = 40.0
    mount_hz: float = 7.0
    coupling_n_per_mm: float = 200.0
    line_hz: float = 60.0

    def __post_init__(self) -> None:
        for name in (each.name for each in fields(self) if each.name != "bearing"):
            if not 0 <= getattr(self, name) < math.inf:
                raise WorkbenchError(f"The simulator's {name} must be zero or more.")
        if self.slip > 0.1 or self.speed_wander > 0.5 or not (self.mass_kg and self.mount_hz):
            raise WorkbenchError("The simulator needs a mass, a mount, slip up to 10% and wander up to 50%.")

    @property
    def unbalance_g_mm(self) -> float:
        """U = m·r, Eq. 1 of the unbalance paper."""
        return self.unbalance_mass_g * self.unbalance_radius_mm

    def response_g(self, force_n: float, frequency_hz: float) -> float:
        """The acceleration that a sinusoidal force gives the machine on its mounts."""
        ratio = frequency_hz / self.mount_hz
        gain = ratio**2 / math.hypot(1 - ratio**2, 2 * MOUNT_DAMPING * ratio)
        return force_n / self.mass_kg * gain / STANDARD_GRAVITY

    def shaft_lines_g(self) -> dict[float, float]:
        """The amplitude at each order of shaft speed.

        Unbalance pulls with U·ω². An offset coupling flexes mainly twice per turn. A loose part knocks
        once per turn, unevenly, which gives a long row of harmonics and weaker half orders.
        """
        shaft_hz = self.speed_rpm / 60
        flexing_n = self.coupling_n_per_mm * self.misalignment_mm
        unbalance_n = self.unbalance_g_mm * 1e-6 * (2 * math.pi * shaft_hz) ** 2
        forces_n = {1.0: math.hypot(unbalance_n, 0.05 * flexing_n), 2.0: flexing_n, 3.0: 0.35 * flexing_n}
        lines = {order: self.response_g(force, order * shaft_hz) for order, force in forces_n.items()}
        if self.looseness_g:
            for half in range(1, 21):
                share = 0.25 if half % 2 else 1.0
                lines[half / 2] = lines.get(half / 2, 0.0) + share * self.looseness_g * min(1.0, half / 6)
        return lines

    def slipping_orders(self) -> dict[str, float]:
        """Impacts per turn. A lagging cage passes the outer race less often, and the inner race more."""
        orders = self.bearing.fault_orders()
        lost = self.slip * orders.get("outer_race", 0.0)
        return {
            part: order + lost if part == "inner_race" else order * (1 - self.slip)
            for part, order in orders.items()
        }
