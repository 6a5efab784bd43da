"""A cheap look at the whole length of a channel, block by block, which says where to search deeply."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from workbench.core.caching import cached
from workbench.core.progress import Progress, silent
from workbench.core.recording import Channel
from workbench.core.threads import thread_map
from workbench.dsp.spectrum import measured_quantity, taper

Symptom = Literal["velocity", "level", "impacts"]
Levels = NDArray[np.float64]

_BLOCK_S, _BLOCK_TURNS, _BLOCK_SAMPLES = 0.2, 4, 512
"""A block is at least this long. Blocks overlap by half."""
_FEWEST_BLOCKS = 6
_HALF_OCTAVES = 9
_BATCH_SAMPLES = 2**17
_BATCHES_PER_THREAD = 8
_LASTING: dict[Symptom, int] = {"velocity": 7, "level": 3, "impacts": 3}
"""The blocks through which a rise must last. A knock is in two, and a shove sways the machine for longer."""
_SIGMAS = 5.0
_PLAIN_RISE = 2.0
"""Steady running moves no level by this much, so a fault that does has a start."""
_ABOUT_EQUAL = 1.1
"""Two rises are of about one size if their decibels are within this ratio."""
_QUIET = 0.1
_COASTED = 0.4
_CLICK = 10.0
_KNOCK = 4.0
"""The peaks of noise differ from block to block by well under two."""
_VELOCITY_POWERS = {"velocity": 0, "displacement": 1}


class Span(NamedTuple):
    start_s: float
    stop_s: float

    @property
    def length_s(self) -> float:
        return self.stop_s - self.start_s

    def shared_s(self, other: "Span") -> float:
        return max(0.0, min(self.stop_s, other.stop_s) - max(self.start_s, other.start_s))


class Rise(NamedTuple):
    """A stretch in which a symptom is `times` its usual size."""

    span: Span
    channel: str
    symptom: Symptom
    times: float


def _lasting(levels: Levels, blocks: int) -> Levels:
    """For each block, the highest level that is held through so many blocks around it."""
    blocks = min(blocks, len(levels))
    windows = [slice(shift, len(levels) - blocks + 1 + shift) for shift in range(blocks)]
    held, lasting = reduce(np.minimum, (levels[each] for each in windows)), np.zeros_like(levels)
    for each in windows:
        np.maximum(lasting[each], held, out=lasting[each])
    return lasting


@dataclass(frozen=True, eq=False)
class Scan:
    """Levels on any scale, with a row for each block. "level" has a column for each half octave."""

    channel: str
    starts_s: Levels
    block_s: float
    levels: dict[Symptom, Levels]
    peaks: Levels
    """The largest step between two samples."""
    joined: NDArray[np.bool_]
    """Whether each block follows the one before it with no gap."""

    @cached
    def running(self) -> NDArray[np.bool_]:
        """False where the signal has all but gone: the machine stands, or the sensor is off."""
        overall = np.linalg.norm(self.levels["level"], axis=1, keepdims=True)
        both = np.hstack([overall, self.levels["velocity"]])
        loud = both >= _QUIET * _lasting(both, _LASTING["velocity"]).max(axis=0)
        return loud.any(axis=1) & (self.peaks > 0)

    @cached
    def _runs(self) -> NDArray[np.int_]:
        """A number for each unbroken stretch of running, less the blocks in which it starts and ends."""
        inside = sliding_window_view(np.pad(self.running, 2, "edge"), 5).all(axis=1)
        return np.where(inside, np.cumsum(~(inside & self.joined)), -1)

    def _span(self, first: int, last: int) -> Span:
        return Span(float(self.starts_s[first]), float(self.starts_s[last] + self.block_s))

    def _within(self, span: Span) -> NDArray[np.bool_]:
        middles_s = self.starts_s + self.block_s / 2
        return (middles_s >= span.start_s) & (middles_s <= span.stop_s)

    def usual(self, longest_s: float) -> Span | None:
        """The most typical part of the longest stretch of running, or None if it never runs for long."""
        if (self._runs < 0).all():
            return None
        blocks = np.flatnonzero(self._runs == np.bincount(self._runs[self._runs >= 0]).argmax())
        if (whole := self._span(blocks[0], blocks[-1])).length_s <= longest_s + self.block_s:
            return whole
        logs = np.log(np.hstack(list(self.levels.values()))[blocks])
        oddness = np.cumsum(np.abs(logs - np.median(logs, axis=0)).max(axis=1))
        count = min(max(1, round(2 * longest_s / self.block_s) - 2), len(blocks) - 1)
        first = int(blocks[np.argmin(oddness[count:] - oddness[:-count])])
        return self._span(first, first + count)

    def rises(
        self, symptom: Symptom, usual: Span, least: float, longest_s: float, searched: Sequence[Span] = ()
    ) -> Iterator[Rise]:
        """Where a symptom is `least` times what it is in `usual` and beyond its own scatter, worst first.

        After the very worst, one in a span that is `searched` anyway goes before others of about its size.
        """
        levels = self.levels[symptom]
        if not self._within(usual).any():
            return
        logs = np.log(levels[self.running])
        # Blocks two apart share no samples, and their differences are blind to a step or a drift.
        scatter = 1.05 * np.median(np.abs(logs[2:] - logs[:-2]), axis=0) if len(logs) > 2 else 0.0
        typical = np.median(levels[self._within(usual)], axis=0)
        times = _lasting(levels, _LASTING[symptom]) / typical
        if symptom == "velocity" and (at_end := levels[-2:].min() / typical[0]) > _KNOCK:
            # Nothing shows that it would have passed. It counts unless a knock, which is sharper, made it.
            knocked = self.peaks[-3:].max() > at_end * np.median(self.peaks)
            times[-2:] = np.maximum(times[-2:], 1.0 if knocked else at_end)
        excess = np.where(np.log(times) > _SIGMAS * scatter, times, 1.0).max(axis=1) * (self._runs >= 0)
        reach = max(1, int(longest_s / self.block_s) - 1)
        favoured = reduce(np.logical_or, map(self._within, searched), np.zeros(len(excess), bool))
        ranks = excess
        while excess[top := int(ranks.argmax())] >= least:
            apart = np.flatnonzero((excess < math.sqrt(excess[top])) | (self._runs != self._runs[top]))
            first, last = (
                apart[apart < top].max(initial=-1) + 1,
                apart[apart > top].min(initial=len(excess)) - 1,
            )
            start = max(first, min(top - reach, last - 2 * reach))
            span = self._span(start, min(last, start + 2 * reach))
            yield Rise(span, self.channel, symptom, float(excess[top]))
            excess[first : last + 1] = 0
            ranks = np.where(favoured & (excess >= least), excess**_ABOUT_EQUAL, excess)

    def onset_s(self, symptoms: tuple[Symptom, ...], span: Span) -> float:
        """When what shows in `span` began, or zero if it was there from the first."""
        if not (self._within(span) & self.running).any():
            return 0.0
        levels = np.hstack([_lasting(self.levels[each], _LASTING[each]) for each in symptoms])
        at_first = levels[self.running][:_FEWEST_BLOCKS].max(axis=0)
        there = np.quantile(levels[self._within(span) & self.running], 0.75, axis=0)
        plainest = int(np.argmax(there / at_first))
        if there[plainest] < _PLAIN_RISE * at_first[plainest]:
            return 0.0 if self.running[0] else float(self.starts_s[self.running][0] + self.block_s / 2)
        first = np.argmax(levels[:, plainest] > (there[plainest] + at_first[plainest]) / 2)
        return float(self.starts_s[first] + self.block_s / 2)

    @cached
    def dropout_s(self) -> float | None:
        """When the signal first falls away at once, as no machine can stop."""
        level = np.linalg.norm(self.levels["level"], axis=1)
        falls = self.running[:-3] & ~self.running[3:] & (level[3:] < _QUIET * level[:-3])
        # The last of a coast down is as sudden, but starts from far below the running level.
        falls &= level[:-3] > _COASTED * np.median(level[self.running])
        if self.levels["impacts"][0, 0] < _CLICK:
            # A signal that is gone within the first blocks is too brief to count as running.
            falls |= level[3:] < _QUIET * np.minimum.accumulate(level[:-3]) * (
                np.arange(len(falls)) < _FEWEST_BLOCKS
            )
        return float(self.starts_s[3:][falls][0]) if falls.any() else None

    def knocks_s(self) -> Levels:
        """When something far sharper than the usual running happens, or shakes the machine far more."""
        knocked = self.peaks > _KNOCK * np.quantile(self.peaks[self.running], 0.25)
        velocity = self.levels["velocity"]
        knocked |= _lasting(velocity, 3)[:, 0] > _KNOCK * np.median(velocity[self.running])
        blocks = np.arange(len(knocked))
        since = blocks - np.maximum.accumulate(np.where(knocked, -1, blocks))
        # One knock, as it rings, is in up to three blocks.
        return self.starts_s[since % 3 == 1] + 0.75 * self.block_s


def scan(channel: Channel, shaft_hz: float | None, progress: Progress = silent) -> Scan | None:
    """The levels of every block, or None if there are too few blocks to compare.

    `shaft_hz` is that of the slowest shaft whose own line is to be followed.
    """
    rate_hz, samples = channel.rate_hz, channel.samples
    block_s = max(_BLOCK_S, _BLOCK_TURNS / shaft_hz if shaft_hz else 0.0)
    if block_s * rate_hz > len(samples) / 3:
        return None
    length = scipy.fft.next_fast_len(max(_BLOCK_SAMPLES, int(block_s * rate_hz)), real=True)
    rows = [
        np.linspace(part.start, part.stop - length, 1 + math.ceil(2 * spare / length)).astype(int)
        for part in channel.segments()
        if (spare := part.stop - part.start - length) >= 0
    ]
    low, high = float(samples.min()), float(samples.max())
    if sum(map(len, rows)) < _FEWEST_BLOCKS or low == high:
        return None
    starts = np.concatenate(rows)
    edges = np.round(length / 2 * 2 ** (-np.arange(_HALF_OCTAVES, 0, -1) / 2)).astype(int)
    shaking = np.arange(2, min(max(4, int(1000 * length / rate_hz)), length // 2))
    to_velocity = shaking ** float(_VELOCITY_POWERS.get(measured_quantity(channel) or "", -1))
    window, every_block = taper("hann", length).astype(np.float32), sliding_window_view(samples, length)

    def measure(chosen: NDArray[np.int_]) -> Levels:
        blocks = every_block[chosen]
        blocks = ((blocks - blocks.mean(axis=1, keepdims=True)) / (high - low)).astype(np.float32, copy=False)
        steps = np.square(blocks[:, 1:] - blocks[:, :-1])
        power = np.maximum(steps.sum(axis=1), 1e-15)
        kurtosis = length * np.einsum("ij,ij->i", steps, steps) / power**2
        sizes = np.abs(scipy.fft.rfft(blocks * window))
        velocity = np.linalg.norm(sizes[:, shaking] * to_velocity, axis=1)
        # Sizes are summed, not powers, so that one strong tone does not hide a rise in the rest.
        bands = np.add.reduceat(sizes, edges, axis=1)
        return np.column_stack([np.sqrt(steps.max(axis=1)), velocity, kurtosis, bands])

    size = 4 * max(1, _BATCH_SAMPLES // (4 * length))  # The transform takes four rows at once.
    batches = [starts[first : first + size] for first in range(0, len(starts), size)]
    measured = []
    for levels_of_batch in thread_map(measure, batches, most=1 + len(batches) // _BATCHES_PER_THREAD):
        measured.append(levels_of_batch)
        progress(len(measured) / len(batches), "Scanning the whole record")
    table = np.vstack(measured)
    if not table[:, 0].any():
        return None
    # The floor keeps rounding errors, in a band that holds nothing, from rising and falling.
    bands = np.maximum(table[:, 3:], 1e-3 * table[:, 3:].max(axis=1, keepdims=True) + 1e-12)
    levels: dict[Symptom, Levels] = {
        "velocity": table[:, 1:2] + 1e-12,
        "impacts": np.maximum(table[:, 2:3], 3.0),
        "level": bands,
    }
    joined = ~np.isin(starts, [row[0] for row in rows])
    return Scan(channel.name, starts / rate_hz, length / rate_hz, levels, table[:, 0], joined)
