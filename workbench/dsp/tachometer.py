"""The shaft's angle against time, from a channel of pulses or of rpm."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.core.checks import require_count
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Samples
from workbench.core.speed import SpeedProfile
from workbench.dsp.smoothing import medians, rising_curve, smoothed

Values = NDArray[np.float64]

_NEIGHBOURS = 11
"""Each period is held against the median of this many, which follows a run-up but not a bad pulse."""
_REGULAR = 0.2
"""No shaft changes its speed by this fraction from one pulse to the next."""
_LEAST_REGULAR_SHARE = 0.7
_SHORTEST_PERIOD = 4
"""In samples."""
_SMOOTHED_TURNS = 7
_KNOTS_PER_TURN = 8
_RPM_READINGS_HZ = 20.0
_CHUNK = 2**18
_RUNNING_DOWN = 0.25
"""Where pulses cease under this share of the top speed, the shaft has stopped. Above it, they were lost."""


def tachometer_profile(channel: Channel, pulses_per_turn: int | None = None) -> SpeedProfile:
    """The angle over the whole of a channel of pulses, or of one whose unit or name says that it is in rpm.

    Extra pulses are dropped and missing ones filled in. One pulse per turn makes the profile `marked`: whole
    turns fall on rising edges. `pulses_per_turn` is by default the channel's own.
    """
    pulses = channel.pulses_per_turn if pulses_per_turn is None else pulses_per_turn
    require_count("number of pulses per turn", pulses)
    if len(channel.samples) > 1:
        if re.search(r"rpm|r/min|1/min", channel.unit or channel.name, re.IGNORECASE):
            return _from_rpm(channel)
        for low, high in _levels(channel.samples):
            edges = _mended(_rising_edges(channel.samples, low, high))
            if edges is not None:
                return _from_pulses(edges / channel.rate_hz, pulses, channel.duration_s)
    raise WorkbenchError(f"Channel {channel.name} holds neither regular pulses nor a speed in rpm.")


def _from_rpm(channel: Channel) -> SpeedProfile:
    count = len(channel.samples)
    starts = np.arange(0, count, max(1, round(channel.rate_hz / _RPM_READINGS_HZ)))
    bounds = np.append(starts, count)
    rpm = np.abs(np.add.reduceat(channel.samples, starts, dtype=np.float64)) / np.diff(bounds)
    steps = medians(rpm, 5) / 60 * np.diff(bounds) / channel.rate_hz
    return SpeedProfile(bounds / channel.rate_hz, np.append(0.0, np.cumsum(steps)), "tachometer")


def _levels(samples: Samples) -> list[tuple[float, float]]:
    """Guesses at the pulses' foot and top: those that most of the record reaches, then its very extremes."""
    parts = np.array_split(samples, min(8, len(samples)))
    lows, highs = [float(part.min()) for part in parts], [float(part.max()) for part in parts]
    return [(float(np.median(lows)), float(np.median(highs))), (min(lows), max(highs))]


def _changes(samples: Samples, zone: Callable[[Samples], NDArray]) -> NDArray[np.int_]:
    """The samples that are in another zone than the one before."""
    found = []
    for first in range(0, len(samples), _CHUNK):
        zones = zone(samples[first : first + _CHUNK + 1])
        found.append(first + 1 + np.flatnonzero(zones[1:] != zones[:-1]))
    return np.concatenate(found)


def _rising_edges(samples: Samples, low: float, high: float) -> Values:
    """Where the signal passes half way, as it rises from its lowest third to its highest. In samples."""
    third, middle = (high - low) / 3, (low + high) / 2

    def zone(values: Samples) -> NDArray[np.int8]:
        return (values > high - third).view(np.int8) - (values < low + third).view(np.int8)

    entries = np.append(0, _changes(samples, zone))
    entries = entries[zone(samples[entries]) != 0]
    tops = entries[1:][np.diff(zone(samples[entries])) > 0]
    crossings = _changes(samples, lambda values: values > middle)
    crossings = crossings[samples[crossings] > middle]
    after = crossings[np.searchsorted(crossings, tops, side="right") - 1]
    return after.astype(np.float64) - (samples[after] - middle) / (samples[after] - samples[after - 1])


def _mended(edges: Values) -> Values | None:
    """The time of every true pulse from the first to the last, or None if the edges are not regular."""
    periods = np.diff(edges)
    if len(periods) < 2 or np.median(periods) < _SHORTEST_PERIOD:
        return None
    usual = medians(periods, _NEIGHBOURS, "reflect")
    regular = np.abs(periods - usual) <= _REGULAR * usual + 1
    if regular.mean() < _LEAST_REGULAR_SHARE:
        return None
    middles = (edges[:-1] + periods / 2)[regular]

    def pulses_between(times: Values) -> Values:
        rates = np.interp(times, middles, 1 / usual[regular])
        return np.round(np.diff(times) * (rates[:-1] + rates[1:]) / 2)

    kept = edges[np.append(regular, False) | np.append(False, regular)]
    # Of two edges that stand for one pulse, either may be the false one.
    doubled = pulses_between(kept) == 0
    kept = kept[~(np.append(doubled, False) | np.append(False, doubled))]
    if len(kept) < 3:
        return None
    numbers = np.append(0.0, np.cumsum(np.maximum(pulses_between(kept), 1)))
    return rising_curve(numbers, kept, np.arange(numbers[-1] + 1))


def _from_pulses(pulse_s: Values, pulses_per_turn: int, duration_s: float) -> SpeedProfile:
    turns: NDArray[np.floating] = np.arange(len(pulse_s)) / pulses_per_turn
    if len(pulse_s) > 3 * pulses_per_turn:
        # The mean over one turn cancels any unevenness in the spacing of the marks.
        sums = np.append(0.0, np.cumsum(pulse_s))
        pulse_s = np.diff(sums[::pulses_per_turn]).astype(np.float64) / pulses_per_turn
        turns = np.arange(len(pulse_s)) + (pulses_per_turn - 1) / (2 * pulses_per_turn)
    if len(pulse_s) >= _SMOOTHED_TURNS:
        smooth_s = smoothed(pulse_s, _SMOOTHED_TURNS, 3)
        pulse_s = smooth_s if np.all(np.diff(smooth_s) > 0) else pulse_s
    knots = np.linspace(turns[0], turns[-1], _KNOTS_PER_TURN * (len(turns) - 1) + 1)
    knot_s = rising_curve(turns, pulse_s, knots)
    inside = (knot_s > 0) & (knot_s < duration_s)
    knots, knot_s = knots[inside], knot_s[inside]

    speeds_hz = np.diff(knots) / np.diff(knot_s)
    end_hz = speeds_hz[[0, -1]]
    beyond = end_hz * [knot_s[0], duration_s - knot_s[-1]]
    beyond = np.where(end_hz < _RUNNING_DOWN * speeds_hz.max(), np.minimum(beyond, 1), beyond)
    return SpeedProfile(
        np.concatenate([[0.0], knot_s, [duration_s]]),
        np.concatenate([[knots[0] - beyond[0]], knots, [knots[-1] + beyond[1]]]),
        "tachometer",
        marked=pulses_per_turn == 1,
        known_s=(knot_s[0] - 2 / end_hz[0], knot_s[-1] + 2 / end_hz[1]),
    )
