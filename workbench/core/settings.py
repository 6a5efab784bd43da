"""What the user states about a file that the file does not state itself."""

import math
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError


@dataclass(frozen=True)
class ReadSettings:
    """A value given here overrides the file's own."""

    channel: str | None = None
    """A name, or a position from 1 among the signal columns."""
    sample_rate_hz: float | None = None
    unit: str | None = None
    sensitivity_mv_per_g: float | None = None
    rpm: float | None = None

    def __post_init__(self) -> None:
        for name, value in (("sample rate", self.sample_rate_hz), ("sensitivity", self.sensitivity_mv_per_g)):
            if value is not None and not 0 < value < math.inf:
                raise WorkbenchError(f"The {name} must be a number above zero, not {value:g}.")
        if self.rpm is not None and not 0 <= self.rpm < math.inf:
            raise WorkbenchError(f"The speed must be zero or more rpm, not {self.rpm:g}.")
