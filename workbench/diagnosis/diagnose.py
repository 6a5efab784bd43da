"""The diagnosis of one recording, with no training data."""

from dataclasses import replace

from workbench.core import units
from workbench.core.clipping import clipped_fraction
from workbench.core.errors import WorkbenchError
from workbench.core.machine import Machine
from workbench.core.progress import Progress, portion, silent
from workbench.core.recording import Channel, Recording
from workbench.diagnosis import measurement
from workbench.diagnosis.baseline import Baseline, check_rise, comparable_baseline
from workbench.diagnosis.bearing_check import check_bearing
from workbench.diagnosis.result import STRENGTHS, Check, Diagnosis, Speed, Verdict
from workbench.diagnosis.rotor_check import check_rotor
from workbench.diagnosis.severity import SMALL_MACHINE_LIMITS, Severity, is_small, severity, zone_limits
from workbench.diagnosis.shaft_lines import ShaftLines
from workbench.diagnosis.sources import Rates
from workbench.dsp.envelope import Demodulator
from workbench.dsp.levels import TimeStatistics, excerpt, time_statistics
from workbench.dsp.speed import refine_rpm

_FEWEST_SAMPLES = 64
_STILL_G = 0.002
_STILL_AGAINST_BASELINE = 0.1
_DISTORTING = 0.01
"""With this share of samples clipped, the shaft's harmonics may be the clipping's own."""
_ROTOR_FAULTS = "Unbalance, misalignment, looseness and twice line frequency"


def _speed(channel: Channel, rpm: float | None) -> Speed | None:
    if not rpm:
        return None
    refined_rpm = refine_rpm(channel, rpm)
    return Speed(refined_rpm or rpm, rpm, refined_rpm is not None)


def _is_still(levels: TimeStatistics, speed: Speed | None, baseline: Baseline | None) -> bool:
    if speed and speed.refined:
        return False
    if baseline and levels.rms < _STILL_AGAINST_BASELINE * time_statistics(baseline.channel).rms:
        return True
    return (
        units.quantity(levels.unit) == "acceleration"
        and levels.rms * units.factor(levels.unit, "g") < _STILL_G
    )


def _velocity_limits(machine: Machine) -> tuple[float, float]:
    """The velocity up to which the machine is surely fit to run, and that above which it surely is not.

    They are the lowest and highest B/C limits of the kinds of machine that it may be. One of unknown power
    is taken to be of 15 to 300 kW.
    """
    if is_small(machine):
        return SMALL_MACHINE_LIMITS[1], SMALL_MACHINE_LIMITS[1]
    mountings = (machine.mounting,) if machine.mounting else ("rigid", "flexible")
    limits = [zone_limits(Machine(machine.power_kw or 100.0, mounting)) for mounting in mountings]
    bounds = [each[1] for each in limits if each]
    return min(bounds), max(bounds)


def _check_shaft(
    channel: Channel, speed: Speed, machine: Machine, baseline: Baseline | None, level: Severity
) -> tuple[Check, bool]:
    """The faults that show at shaft orders, and whether the machine can be cleared of them."""
    velocity_mm_s = level.velocity_rms_mm_s
    if channel.rate_hz < 2.56 * 3 * speed.shaft_hz:
        return Check(unchecked=(f"{_ROTOR_FAULTS}: too little bandwidth",)), False
    if velocity_mm_s is None and baseline is None:
        missing = "sensor's sensitivity" if units.quantity(channel.unit) == "voltage" else "signal's unit"
        return Check(
            unchecked=(f"{_ROTOR_FAULTS}: their size cannot be judged without the {missing} or a baseline",),
            suggestions=(f"Give the {missing}, so that the velocity can be judged.",),
        ), False
    check = Check(checked=(_ROTOR_FAULTS + (", against the baseline" if baseline else ""),))
    if speed.refined:
        lines = ShaftLines(channel, speed.shaft_hz, machine.line_hz)
        earlier = baseline and ShaftLines(
            baseline.channel, baseline.shaft_hz or speed.shaft_hz, machine.line_hz
        )
        check += check_rotor(lines, earlier, speed, machine, velocity_mm_s, _velocity_limits(machine)[1])
    return check, True


def _check_level(level: Severity, machine: Machine) -> Check:
    fit_mm_s, unfit_mm_s = _velocity_limits(machine)
    velocity_mm_s = level.velocity_rms_mm_s
    if velocity_mm_s is None:
        return Check()
    check = Check(checked=("Overall velocity",))
    if zone_limits(machine) is None and not is_small(machine):
        check += Check(suggestions=("Give the machine's power and mounting, for its ISO 20816-3 zone.",))
    if velocity_mm_s <= fit_mm_s:
        return check
    how = "too high for long-term running" if velocity_mm_s > unfit_mm_s else "too high on a rigid mounting"
    return check + Check(
        doubts=(f"The velocity, {velocity_mm_s:.1f} mm/s rms, is {how}; its cause is not clear.",)
    )


def _conclude(check: Check, obstacle: str | None) -> tuple[Verdict, str]:
    """The verdict and its headline. `obstacle` is the first reason that the machine cannot be cleared."""
    if check.findings:
        first, *others = check.findings
        also = f"; also {', '.join(other.title.lower() for other in others)}" if others else ""
        return "fault", f"{first.title}, {first.strength} evidence{also}"
    if check.doubts:
        doubt = check.doubts[0].rstrip(".")
        return "inconclusive", f"Cannot tell: {doubt[0].lower()}{doubt[1:]}"
    return (
        ("inconclusive", f"Cannot tell: {obstacle}") if obstacle else ("healthy", "Healthy: no fault found")
    )


def _unusable(rpm: float | None, levels: TimeStatistics, still: bool, turns: float | None) -> str | None:
    """Why nothing can be looked for, if that is so."""
    if rpm == 0 or (still and levels.rms):
        return "the machine is standing still, or the sensor is not on it"
    if not levels.rms:
        return "the signal is flat; check the sensor and its cable"
    if turns is not None and turns < measurement.FEWEST_TURNS:
        return f"the record is too short, at {turns:.1f} turns of the shaft"
    return None


def diagnose(recording: Recording, progress: Progress = silent) -> Diagnosis:
    """What is wrong with the machine behind the recording's chosen channel, or that it cannot be told.

    It uses the recording's speed, bearing, machine and baseline where they are known, and never its label.
    """
    progress(0.0, "Measuring levels")
    whole, machine = recording.channel, recording.machine
    span = excerpt(whole)
    if span.stop - span.start < _FEWEST_SAMPLES:
        raise WorkbenchError(
            f"{recording.name}: a diagnosis needs {_FEWEST_SAMPLES} unbroken samples or more."
        )
    channel = whole.cut(span.start, span.stop)
    levels = time_statistics(channel)
    speed = _speed(channel, recording.rpm)
    baseline, check = comparable_baseline(recording, speed)
    check += measurement.excerpt_caveats(whole, span)
    still = recording.rpm == 0 or _is_still(levels, speed, baseline)
    clipped = clipped_fraction(channel.samples) if levels.rms else 0.0
    problem = "the machine is standing still" if still else "the signal is clipped" if clipped else None
    level = severity(channel, machine, recording.rpm, problem if levels.rms else "the signal is flat")
    if reason := _unusable(recording.rpm, levels, still, speed and channel.duration_s * speed.shaft_hz):
        headline, unchecked = f"Cannot tell: {reason}", (f"All faults: {reason}",)
        step = ("Record at least two seconds with the machine running.",)
        return Diagnosis(
            "inconclusive",
            headline,
            (),
            check.caveats,
            (),
            unchecked,
            step,
            speed,
            levels,
            level,
            None,
            span,
            still,
        )

    obstacles = []
    if clipped:
        obstacles.append("the signal is clipped")
        check += Check(
            caveats=(
                f"The signal is clipped in {max(clipped, 1e-4):.2%} of its samples, so levels read low.",
            ),
            suggestions=("Lower the gain, or use a sensor with a wider range.",),
        )
    demodulator = Demodulator(channel)
    orders = recording.bearing.fault_orders() if recording.bearing else {}
    rates = speed and Rates(speed, orders, machine.line_hz, demodulator.resolution_hz)
    bearing, band = check_bearing(demodulator, rates, baseline, portion(progress, 0.1, 0.9))
    check += bearing
    progress(0.9, "Checking the shaft's lines")
    if rates is None:
        obstacles.append("the shaft speed is not known")
        check = (
            Check(
                unchecked=("Bearing, shaft and electrical faults: the shaft speed is not known",),
                suggestions=("Give the shaft speed: every fault is told by how often it repeats per turn.",),
            )
            + check
        )
    else:
        coverage, bearing_cleared = measurement.bearing_coverage(channel, rates)
        shaft, shaft_cleared = _check_shaft(channel, rates.speed, machine, baseline, level)
        if clipped > _DISTORTING:
            shaft = replace(shaft, findings=tuple(x for x in shaft.findings if x.fault == "unbalance"))
        check = coverage + shaft + check
        if not rates.speed.refined:
            check += Check(
                caveats=(f"No shaft line confirms the stated speed of {rates.speed.rpm:.0f} rpm.",)
            )
            if not measurement.has_tones(channel):
                obstacles.append("the signal is only noise, with no sign of a turning shaft")
        if not bearing_cleared:
            obstacles.append("no fault was found, but the bearing could not be fully checked")
        if not shaft_cleared:
            obstacles.append("no fault was found, but balance and alignment could not be checked")
    check += _check_level(level, machine) + measurement.ski_slope(
        channel, level.velocity_rms_mm_s, level.band_hz[0]
    )
    if baseline:
        check += check_rise(demodulator, baseline)
    if check.doubts and not check.findings:
        check = Check(suggestions=("Measure again within a month, and compare: a fault grows.",)) + check

    findings = tuple(sorted(check.findings, key=lambda finding: -STRENGTHS.index(finding.strength)))
    verdict, headline = _conclude(replace(check, findings=findings), obstacles[0] if obstacles else None)
    caveats = check.caveats + (() if findings else check.doubts[1:])
    progress(1.0, "Done")
    return Diagnosis(
        verdict,
        headline,
        findings,
        caveats,
        check.checked,
        check.unchecked,
        check.suggestions,
        speed,
        levels,
        level,
        band,
        span,
    )
