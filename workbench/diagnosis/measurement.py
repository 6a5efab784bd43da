"""What a measurement is good for, and what is wrong with it."""

import numpy as np

from workbench.core import units
from workbench.core.recording import Channel
from workbench.diagnosis.result import Check
from workbench.diagnosis.sources import Rates
from workbench.dsp.peaks import over_noise
from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum, measured_quantity, velocity_rms_mm_s

FEWEST_TURNS = 6
"""Below this, neighbouring shaft harmonics run together."""

_SURE_TURNS = 15
_RINGING_HZ = 2500.0
"""The impacts of a small defect ring above about this frequency."""
_PARTS = {"outer_race": "outer race", "inner_race": "inner race", "ball": "balls", "cage": "cage"}


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02d}"


def excerpt_caveats(channel: Channel, span: slice) -> Check:
    """Says which part was searched, unless it was all but a trifle."""
    if span.stop - span.start >= 0.9 * len(channel.samples):
        return Check()
    start_s, length_s = span.start / channel.rate_hz, (span.stop - span.start) / channel.rate_hz
    which = "the longest unbroken" if channel.gaps and length_s < 10 else "the loudest steady"
    gaps = (
        f" It has {len(channel.gaps)} {'gap' if len(channel.gaps) == 1 else 'gaps'}." if channel.gaps else ""
    )
    text = f"Faults were sought in {which} {length_s:.3g} s of this {_clock(channel.duration_s)} record"
    return Check(caveats=(f"{text}, from {_clock(start_s)}.{gaps}",))


def ski_slope(channel: Channel, velocity_mm_s: float | None, low_hz: float) -> Check:
    """White noise in an accelerometer has twice the velocity below 10 Hz that it has above; this is more."""
    below_mm_s = velocity_rms_mm_s(channel, 2.0, low_hz) if velocity_mm_s and low_hz > 2 else None
    if not below_mm_s or not velocity_mm_s or below_mm_s < max(4 * velocity_mm_s, 4.5):
        return Check()
    return Check(
        caveats=("The spectrum has a ski slope: the sensor may be loose, overloaded or still settling.",)
    )


def has_tones(channel: Channel) -> bool:
    """Whether the spectrum has any line, as that of a turning machine does."""
    spectrum = amplitude_spectrum(channel, SpectrumSettings(lines=2**30))
    return bool(over_noise(spectrum.amplitudes[3:] ** 2, 201).max() > np.log(len(spectrum.amplitudes)) + 20)


def bearing_coverage(channel: Channel, rates: Rates) -> tuple[Check, bool]:
    """Which parts a search of this channel can clear, and whether that is enough to clear the bearing."""
    speed = rates.speed
    turns = channel.duration_s * speed.shaft_hz
    needed_hz = max(_RINGING_HZ, 4 * max(rates.orders.values(), default=0) * speed.shaft_hz)
    limits = Check()
    if channel.rate_hz < 2 * needed_hz:
        limits += Check(
            caveats=(
                f"Too little bandwidth for early bearing damage: the signal ends at {channel.rate_hz / 2:.0f} Hz.",
            ),
            unchecked=("Early bearing damage: too little bandwidth",),
            suggestions=(f"Sample at {max(2.56 * needed_hz, 12_000):,.0f} Hz or more.",),
        )
    if turns < _SURE_TURNS:
        limits += Check(
            caveats=(f"The record is short: {turns:.0f} turns of the shaft.",),
            unchecked=("Early bearing damage: too short a record",),
            suggestions=(f"Record at least {np.ceil(4 * _SURE_TURNS / speed.shaft_hz):.0f} s.",),
        )
    if (quantity := measured_quantity(channel)) in ("velocity", "displacement"):
        limits += Check(
            unchecked=(f"Early bearing damage: a {quantity} sensor does not pick up its impacts",),
            suggestions=("Measure with an accelerometer.",),
        )
    elif quantity is None and channel.unit:
        limits += Check(caveats=(f"{units.display(channel.unit)} is not a unit of vibration.",))
    known = [name for part, name in _PARTS.items() if part in rates.orders]
    missing = [name for part, name in _PARTS.items() if part not in rates.orders]
    enough = not limits.unchecked and {"outer_race", "inner_race"} <= set(rates.orders)
    limits += Check(
        checked=(f"Bearing: {', '.join(known)}" if known else "Impacts at any rate a bearing could have",)
    )
    if missing:
        limits += Check(
            unchecked=(f"Bearing {', '.join(missing)}: the fault frequencies are not known",),
            suggestions=(
                "Give the bearing's type, geometry or fault orders, so that its parts can be named.",
            ),
        )
    return limits, enough
