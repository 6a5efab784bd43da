"""What the nameplate and the foundation say about a machine."""

from dataclasses import dataclass
from typing import Literal

Mounting = Literal["rigid", "flexible"]


@dataclass(frozen=True)
class Machine:
    """None means unknown. `poles` counts poles, not pairs."""

    power_kw: float | None = None
    mounting: Mounting | None = None
    poles: int | None = None
    line_hz: float | None = None
