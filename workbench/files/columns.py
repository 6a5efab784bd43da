"""From the columns of a table to a recording. Every format that holds plain columns ends here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Recording, Samples
from workbench.files import names
from workbench.files.clocks import Clock, Timing, is_clock, timing
from workbench.files.facts import Facts
from workbench.files.problems import RateDoubt, SpeedDoubt, shorter_than_claimed

HEAD_ROWS = 2000
"""What a column is for is judged from this many rows."""

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Column:
    """Values that are not finite stand for empty cells. `start` marks a column of dates, held in seconds."""

    name: str
    unit: str | None
    values: Samples
    start: datetime | None = None


def as_samples(values: NDArray) -> Samples:
    """Real numbers of any type as contiguous floats, of the narrowest type that loses nothing."""
    return np.ascontiguousarray(values, dtype=np.result_type(values.dtype, np.float32).newbyteorder("="))


def find_clocks(columns: Sequence[Column]) -> list[bool]:
    """Which columns are time or counters. A lone column is one only if its name says so."""
    if len(columns) == 1 and not (names.names_time(columns[0].name) or names.seconds_in(columns[0].unit)):
        return [False]
    return [
        is_clock(column.name, column.unit, column.values[:HEAD_ROWS].astype(float), index == 0)
        for index, column in enumerate(columns)
    ]


def from_columns(columns: Sequence[Column], facts: Facts) -> Recording:
    """A recording from equally long columns that are wholly in memory."""
    clocks = find_clocks(columns)
    if any(clocks) and not (timed := np.isfinite(columns[clocks.index(True)].values)).all():
        columns = [replace(column, values=column.values[timed]) for column in columns]
    parts = [
        Clock(column.name, column.unit, float(column.values[0]), np.diff(column.values), column.start)
        if clock
        else column
        for column, clock in zip(columns, clocks, strict=True)
    ]
    return assemble(parts, facts)


def assemble(parts: Sequence[Column | Clock], facts: Facts) -> Recording:
    """Each signal is timed by the best of the clocks that stand together nearest to its left."""
    timings = {index: timing(part, facts) for index, part in enumerate(parts) if isinstance(part, Clock)}
    signals = {index: part for index, part in enumerate(parts) if isinstance(part, Column)}
    channels, warnings, start = [], list(facts.warnings), None
    for position, (index, column) in enumerate(signals.items()):
        timed = _timing_for(index, timings) or Timing(facts.sample_rate_hz)
        start = start or next((other.start for other in timings.values() if other.start), None)
        channel = Channel(
            column.name or f"Channel {position + 1}",
            column.values[::-1].copy() if timed.newest_first else column.values,
            timed.rate_hz,
            units.canonical(column.unit or _entry(facts.unit, position, len(signals))),
            _entry(facts.sensitivity_mv_per_g, position, len(signals)),
            tuple(timed.gaps.tolist()),
        )
        channels.append(channel)
        warnings += timed.warnings
        warnings += shorter_than_claimed(len(column.values), facts.length)
    if timings and any(channel.sample_rate_hz != facts.sample_rate_hz for channel in channels):
        warnings = [text for text in warnings if not (isinstance(text, RateDoubt) and text in facts.warnings)]
    return Recording("", tuple(channels), rpm=facts.rpm, time=start or facts.time, warnings=tuple(warnings))


def _timing_for(index: int, timings: dict[int, Timing]) -> Timing | None:
    nearest = max((at for at in timings if at < index), default=None)
    beside = []
    while nearest in timings:
        beside.append(timings[nearest])
        nearest -= 1
    candidates = beside if any(timed.rate_hz for timed in beside) else [*beside, *timings.values()]
    return min(candidates, key=lambda t: (t.rate_hz is None, len(t.warnings), len(t.gaps)), default=None)


def _entry(stated: Sequence[Value], position: int, count: int) -> Value | None:
    """One channel's share of a fact that is stated once for all, or once for each."""
    if len(stated) == count:
        return stated[position]
    return stated[0] if len(set(stated)) == 1 else None


def without_empty_cells(channel: Channel) -> tuple[Channel, list[str]]:
    """The channel with only its finite samples, a gap wherever others stood, and warnings that say so."""
    with np.errstate(all="ignore"):
        if np.isfinite(channel.samples.sum()):
            return channel, []
    kept = np.flatnonzero(np.isfinite(channel.samples))
    missing = len(channel.samples) - len(kept)
    strides = np.diff(kept)
    # A slower channel of a logger fills only every n-th row.
    stride = int(strides[0]) if len(strides) > 8 and np.ptp(strides) == 0 else 1
    gaps = np.union1d(np.flatnonzero(strides > stride) + 1, np.searchsorted(kept, channel.gaps))
    cleaned = replace(
        channel,
        samples=channel.samples[kept],
        sample_rate_hz=channel.sample_rate_hz and channel.sample_rate_hz / stride,
        gaps=tuple(int(gap) for gap in gaps if 0 < gap < len(kept)),
    )
    if not len(kept):
        return cleaned, [f"Column {channel.name} is empty, and is left out."]
    if stride > 1:
        return cleaned, [f"Channel {channel.name} has a value in one row of {stride}, so its rate is lower."]
    cells = "1 cell that is empty or not a number" if missing == 1 else f"{missing} empty or unreadable cells"
    return cleaned, [f"Channel {channel.name} has {cells}: left out, and treated as gaps."] if missing else []


def distinct(channel_names: Iterable[str]) -> list[str]:
    """Names that repeat get a number each."""
    channel_names = list(channel_names)
    total, seen = Counter(channel_names), Counter[str]()
    numbered = []
    for name in channel_names:
        seen[name] += 1
        numbered.append(f"{name} {seen[name]}" if total[name] > 1 else name)
    return numbered


def finished(recording: Recording) -> Recording:
    """What every reader's result goes through: finite samples, distinct names and sane rates."""
    channels, warnings = [], list(recording.warnings)
    for channel, name in zip(recording.channels, distinct(c.name for c in recording.channels), strict=True):
        rate_hz = channel.sample_rate_hz
        usable_hz = float(rate_hz) if rate_hz and 0 < rate_hz < np.inf else None
        channel, flaws = without_empty_cells(replace(channel, name=name, sample_rate_hz=usable_hz))
        warnings += flaws
        if len(channel.samples):
            channels.append(channel)
    if not channels:
        raise WorkbenchError("holds no signal: there are no samples in it, other than times.")
    rpm = recording.rpm
    speeds = [channel for channel in channels if names.names_speed(channel.name, channel.unit)]
    if rpm is None and speeds:
        low, middle, high = np.percentile(
            speeds[0].samples[:: 1 + len(speeds[0].samples) // 50_000], (5, 50, 95)
        )
        if (
            high - low <= 0.1 * middle
            and units.quantity(speeds[0].unit) is None
            and (middle == 0 or middle > 12)
        ):
            rpm = float(middle)
        elif high > 12:
            warnings.append(
                SpeedDoubt(f"The speed varies from {low:.0f} to {high:.0f} rpm, so none is taken.")
            )
    return replace(recording, channels=tuple(channels), rpm=rpm, warnings=tuple(dict.fromkeys(warnings)))
