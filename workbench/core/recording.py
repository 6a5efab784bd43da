"""A recording: its channels, and what is known about the machine that it came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from workbench.core import units
from workbench.core.bearing import Bearing
from workbench.core.errors import MissingSetting
from workbench.core.machine import Machine

Samples = NDArray[np.floating]

HEALTHY = "healthy"
"""The label of a recording with no fault."""


@dataclass(frozen=True, eq=False)
class Channel:
    """One evenly sampled signal. Its samples are finite and are never changed in place."""

    name: str
    samples: Samples
    sample_rate_hz: float | None = None
    unit: str | None = None
    sensitivity_mv_per_g: float | None = None
    gaps: tuple[int, ...] = ()
    """Rising indices of the samples that follow a break in time. No analysis window spans one."""

    @property
    def rate_hz(self) -> float:
        """The sample rate, for work that cannot go on without it."""
        if self.sample_rate_hz is None:
            raise MissingSetting(f"The sample rate of channel {self.name} is not stated.", "rate")
        return self.sample_rate_hz

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    def segments(self) -> list[slice]:
        """The unbroken stretches between gaps."""
        return [slice(a, b) for a, b in pairwise((0, *self.gaps, len(self.samples))) if b > a]

    def cut(self, start: int, stop: int) -> Channel:
        """Samples `start` to `stop`, without copying them."""
        gaps = tuple(gap - start for gap in self.gaps if start < gap < stop)
        return replace(self, samples=self.samples[start:stop], gaps=gaps)

    def converted(self, unit: str) -> Channel:
        """The same signal in another unit of the same quantity, or between volts and acceleration."""
        factor = units.factor(self.unit, unit, self.sensitivity_mv_per_g)
        samples = self.samples if factor == 1 else self.samples * factor
        return replace(self, samples=samples, unit=units.canonical(unit))

    def calibrated(self) -> Channel:
        """In g if this is a voltage with a sensitivity; otherwise unchanged."""
        if self.sensitivity_mv_per_g is not None and units.quantity(self.unit) == "voltage":
            return self.converted("g")
        return self


@dataclass(frozen=True, eq=False)
class Recording:
    """A file's channels, or one row of a recording table. A data set is a sequence of these."""

    name: str
    channels: tuple[Channel, ...]
    chosen: int = 0
    """The index of the channel that is analysed."""
    path: Path | None = None
    rpm: float | None = None
    time: datetime | None = None
    bearing: Bearing | None = None
    machine: Machine = field(default_factory=Machine)
    baseline: Recording | None = None
    label: str | None = None
    group: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Every cell of its table row as text, by lower-case column name: for splits, never for features."""
    warnings: tuple[str, ...] = ()
    simulated: bool = False

    @property
    def channel(self) -> Channel:
        return self.channels[self.chosen]

    def with_channel(self, channel: Channel) -> Recording:
        """This recording with `channel` in place of the chosen one."""
        channels = (*self.channels[: self.chosen], channel, *self.channels[self.chosen + 1 :])
        return replace(self, channels=channels)
