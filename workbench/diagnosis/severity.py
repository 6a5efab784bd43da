"""How urgent an overall velocity is, and its ISO 20816-3 zone. The limits are from vendors' summaries."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from workbench.core.display import METRIC
from workbench.core.machine import Machine, Mounting
from workbench.core.recording import Channel

State = Literal["danger", "alert", "unknown", "stopped", "normal"]
STATES: tuple[State, ...] = get_args(State)
"""Worst first. "unknown" is for a measurement that cannot be trusted."""

Limits = tuple[float, float, float]
"""The A/B, B/C and C/D boundaries in mm/s rms."""

ZONE_MEANINGS = {
    "A": "typical of a new machine",
    "B": "fit for long-term running",
    "C": "unfit for long-term running",
    "D": "severe enough to cause damage",
}
SMALL_MACHINE_LIMITS: Limits = (0.71, 1.8, 4.5)
"""ISO 10816-1 class I, which is guidance for machines of up to 15 kW."""

_LIMITS: dict[tuple[int, str], Limits] = {
    (1, "rigid"): (2.3, 4.5, 7.1),
    (1, "flexible"): (3.5, 7.1, 11.0),
    (2, "rigid"): (1.4, 2.8, 4.5),
    (2, "flexible"): (2.3, 4.5, 7.1),
}
SMALLEST_KW = 15.0
_USUAL_KW = 100.0
"""A machine of unknown power is held to the limits for 15 to 300 kW."""
_SLOWEST_RPM, _FASTEST_RPM = 120.0, 30_000.0
_HIGH_HZ = 1000.0


@dataclass(frozen=True)
class Severity:
    """`basis` names the limits that were used, or why the zone is withheld. `state` holds even then."""

    velocity_rms_mm_s: float | None
    band_hz: tuple[float, float]
    zone: str | None
    basis: str
    limits_mm_s: Limits | None = None
    state: State = "normal"


def worst_state(states: Iterable[State]) -> State:
    return min(states, key=STATES.index, default="normal")


def _group(power_kw: float) -> int:
    return 1 if power_kw > 300 else 2


def is_small(machine: Machine) -> bool:
    return machine.power_kw is not None and machine.power_kw <= SMALLEST_KW


def zone_limits(machine: Machine) -> Limits | None:
    """None if the machine is out of scope, or too little is known of it."""
    if machine.power_kw is None or machine.mounting is None or is_small(machine):
        return None
    return _LIMITS[_group(machine.power_kw), machine.mounting]


def _possible_limits(machine: Machine) -> list[Limits]:
    if is_small(machine):
        return [SMALL_MACHINE_LIMITS]
    mountings: tuple[Mounting, ...] = (machine.mounting,) if machine.mounting else ("rigid", "flexible")
    return [_LIMITS[_group(machine.power_kw or _USUAL_KW), mounting] for mounting in mountings]


def fit_limit(machine: Machine) -> float:
    """The mm/s rms up to which the machine is fit to run, on whichever mounting it may have."""
    return min(limits[1] for limits in _possible_limits(machine))


def alarm_limits(machine: Machine) -> tuple[float, float]:
    """The mm/s rms above which the machine is in alert and in danger, on whichever mounting it may have."""
    _, alert_mm_s, danger_mm_s = max(_possible_limits(machine))
    return alert_mm_s, danger_mm_s


def level_state(velocity_mm_s: float | None, machine: Machine) -> State:
    """How urgent an overall velocity is, whatever its cause."""
    alert_mm_s, danger_mm_s = alarm_limits(machine)
    if velocity_mm_s is None or velocity_mm_s <= alert_mm_s:
        return "normal"
    return "danger" if velocity_mm_s > danger_mm_s else "alert"


def _zone(velocity_mm_s: float, limits: Limits) -> str:
    return "ABCD"[bisect_left(limits, velocity_mm_s)]


def _low_hz(rpm: float | None) -> float:
    """10 Hz, or 2 Hz below 600 rpm less its slip. In between, the edge keeps clear of the shaft's line."""
    if not rpm:
        return 10.0
    return 2.0 if rpm < 590 else min(10.0, round(0.8 * rpm / 60))


def _measurement_problem(channel: Channel, rpm: float | None) -> str | None:
    longest_s = max(part.stop - part.start for part in channel.segments()) / channel.rate_hz
    if rpm is not None and not _SLOWEST_RPM <= rpm <= _FASTEST_RPM:
        return f"ISO 20816-3 covers {_SLOWEST_RPM:,.0f} to {_FASTEST_RPM:,.0f} rpm"
    if channel.rate_hz < 2 * _HIGH_HZ:
        return f"the signal reaches only {channel.rate_hz / 2:.0f} Hz of the {_HIGH_HZ:.0f} Hz needed"
    if longest_s < 5 / _low_hz(rpm):
        return f"{longest_s:.2g} s is too short to measure down to {_low_hz(rpm):g} Hz"
    return None


def _zone_and_basis(velocity_mm_s: float, machine: Machine) -> tuple[str | None, str]:
    if is_small(machine):
        guide = (
            f"By ISO 10816-1 class I, as guidance, it would be {_zone(velocity_mm_s, SMALL_MACHINE_LIMITS)}"
        )
        return None, f"No zone: ISO 20816-3 starts above {METRIC.power.text(SMALLEST_KW)}. {guide}."
    limits = zone_limits(machine)
    if limits is None or machine.power_kw is None:
        stated = {"power": machine.power_kw, "mounting": machine.mounting}
        return None, f"No zone: it needs the machine's {' and '.join(x for x in stated if not stated[x])}."
    return _zone(velocity_mm_s, limits), f"ISO 20816-3 group {_group(machine.power_kw)}, {machine.mounting}"


def velocity_band(rpm: float | None, rate_hz: float) -> tuple[float, float]:
    """The frequencies between which the overall velocity is measured."""
    return _low_hz(rpm), min(_HIGH_HZ, rate_hz / 2)


def severity(
    channel: Channel,
    machine: Machine,
    rpm: float | None,
    problem: str | None = None,
    *,
    below_band_mm_s: float = 0.0,
) -> Severity:
    """Overall velocity, its zone and its state.

    `problem` is a reason already known for giving no zone. `below_band_mm_s` is the rms of the lines of
    shafts that turn too slowly for the band, which are added to it.
    """
    from workbench.dsp.spectrum import measured_quantity, velocity_rms_mm_s

    band_hz = velocity_band(rpm, channel.rate_hz)
    velocity = velocity_rms_mm_s(channel, *band_hz) if band_hz[0] < band_hz[1] else None
    problem = problem or _measurement_problem(channel, rpm)
    if velocity is None:
        missing = "sensor's sensitivity" if measured_quantity(channel) == "voltage" else "unit of vibration"
        return Severity(None, band_hz, None, f"No zone: {problem or f'the {missing} is not stated'}.")
    velocity = math.hypot(velocity, below_band_mm_s)
    zone, basis = (None, f"No zone: {problem}.") if problem else _zone_and_basis(velocity, machine)
    limits = zone_limits(machine) if zone else None
    return Severity(velocity, band_hz, zone, basis, limits, level_state(velocity, machine))
