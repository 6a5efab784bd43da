"""A rolling-element bearing, described by its fault frequencies."""

import math
from dataclasses import dataclass
from typing import Self

from workbench.core.errors import WorkbenchError

ORDER_KEYS = ("bpfo", "bpfi", "bsf", "ftf")
"""The fields of a `Bearing`, which are also its columns in a table."""
PARTS = ("outer_race", "inner_race", "ball", "cage")


@dataclass(frozen=True)
class Bearing:
    """Fault frequencies in orders of shaft speed; None where unknown. `bsf` is not doubled."""

    bpfo: float | None = None
    bpfi: float | None = None
    bsf: float | None = None
    ftf: float | None = None
    name: str = ""

    def __post_init__(self) -> None:
        for key in ORDER_KEYS:
            order = getattr(self, key)
            if order is not None and not 0 < order < math.inf:
                raise WorkbenchError(f"{key.upper()} must be a positive order of shaft speed, not {order}.")

    @classmethod
    def from_geometry(
        cls, balls: int, ball_mm: float, pitch_mm: float, contact_angle_deg: float = 0.0, name: str = ""
    ) -> Self:
        """Eq. 1–3 of the bearing paper, for a turning inner ring and a fixed outer one."""
        if balls < 2 or not 0 < ball_mm < pitch_mm:
            raise WorkbenchError("A bearing needs at least two balls, smaller than its pitch diameter.")
        ratio = ball_mm / pitch_mm * math.cos(math.radians(contact_angle_deg))
        cage = (1 - ratio) / 2
        return cls(balls * cage, balls * (1 - cage), pitch_mm / ball_mm * (1 - ratio**2) / 2, cage, name)

    def orders_text(self) -> str:
        """The known orders, as in ``BPFO 3.585, BPFI 5.415``."""
        return ", ".join(f"{key.upper()} {order:.4g}" for key in ORDER_KEYS if (order := getattr(self, key)))

    def fault_orders(self) -> dict[str, float]:
        """How often a defect on each known part strikes per turn. A ball strikes both races per spin."""
        orders = {
            "outer_race": self.bpfo,
            "inner_race": self.bpfi,
            "ball": self.bsf and 2 * self.bsf,
            "cage": self.ftf,
        }
        return {part: order for part, order in orders.items() if order is not None}
