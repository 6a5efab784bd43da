"""The ISO 20816-3 zone of a machine's overall velocity. The limits come from vendors' summaries."""

from bisect import bisect_left
from dataclasses import dataclass

from workbench.core.machine import Machine
from workbench.core.recording import Channel

Limits = tuple[float, float, float]
"""The A/B, B/C and C/D boundaries in mm/s rms."""

ZONE_MEANINGS = {
    "A": "typical of a new machine",
    "B": "fit for long-term running",
    "C": "unfit for long-term running",
    "D": "severe enough to cause damage",
}
SMALL_MACHINE_LIMITS: Limits = (0.71, 1.8, 4.5)
"""ISO 10816-1 class I, which is guidance for machines under 15 kW."""

_LIMITS: dict[tuple[int, str], Limits] = {
    (1, "rigid"): (2.3, 4.5, 7.1),
    (1, "flexible"): (3.5, 7.1, 11.0),
    (2, "rigid"): (1.4, 2.8, 4.5),
    (2, "flexible"): (2.3, 4.5, 7.1),
}
_SMALLEST_KW = 15.0
_SLOWEST_RPM, _FASTEST_RPM = 120.0, 30_000.0
_HIGH_HZ = 1000.0


@dataclass(frozen=True)
class Severity:
    """`basis` names the limits that were used, or the reason that the zone is withheld."""

    velocity_rms_mm_s: float | None
    band_hz: tuple[float, float]
    zone: str | None
    basis: str
    limits_mm_s: Limits | None = None


def _group(power_kw: float) -> int:
    return 1 if power_kw > 300 else 2


def is_small(machine: Machine) -> bool:
    return machine.power_kw is not None and machine.power_kw < _SMALLEST_KW


def zone_limits(machine: Machine) -> Limits | None:
    """None if the machine is out of scope, or too little is known of it."""
    if machine.power_kw is None or machine.mounting is None or is_small(machine):
        return None
    return _LIMITS[_group(machine.power_kw), machine.mounting]


def _zone(velocity_mm_s: float, limits: Limits) -> str:
    return "ABCD"[bisect_left(limits, velocity_mm_s)]


def _low_hz(rpm: float | None) -> float:
    """10 Hz, or 2 Hz below 600 rpm. In between, the edge keeps clear of the line at shaft speed."""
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


def severity(channel: Channel, machine: Machine, rpm: float | None, problem: str | None = None) -> Severity:
    """Overall velocity and its zone. `problem` is a reason already known for not trusting the level."""
    from workbench.dsp.spectrum import measured_quantity, velocity_rms_mm_s

    band_hz = (_low_hz(rpm), min(_HIGH_HZ, channel.rate_hz / 2))
    velocity = velocity_rms_mm_s(channel, *band_hz) if band_hz[0] < band_hz[1] else None
    limits = zone_limits(machine)
    problem = problem or _measurement_problem(channel, rpm)
    if velocity is None and problem is None:
        missing = "sensor's sensitivity" if measured_quantity(channel) == "voltage" else "unit of vibration"
        problem = f"the {missing} is not stated"
    if problem or velocity is None:
        return Severity(velocity, band_hz, None, f"No zone: {problem}.")
    if is_small(machine):
        guide = f"By ISO 10816-1 class I, as guidance, it would be {_zone(velocity, SMALL_MACHINE_LIMITS)}"
        return Severity(velocity, band_hz, None, f"No zone: ISO 20816-3 starts at 15 kW. {guide}.")
    if limits is None or machine.power_kw is None:
        needed = [
            name for name, got in (("power", machine.power_kw), ("mounting", machine.mounting)) if not got
        ]
        return Severity(velocity, band_hz, None, f"No zone: it needs the machine's {' and '.join(needed)}.")
    basis = f"ISO 20816-3 group {_group(machine.power_kw)}, {machine.mounting}"
    return Severity(velocity, band_hz, _zone(velocity, limits), basis, limits)
