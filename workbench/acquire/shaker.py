"""Calibration against a reference shaker, which holds a sensor at a known level and frequency."""

from dataclasses import dataclass

import numpy as np

from workbench.acquire.source import Calibration
from workbench.core import units
from workbench.core.clipping import clipped_fraction
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel

MEASURE_S = 2.0
FREQUENCY_TOLERANCE = 0.03
LEAST_PURITY = 0.9
"""The share of the signal's rms that must lie in the shaker's tone."""


@dataclass(frozen=True)
class Shaker:
    """The defaults are those of the usual hand-held shaker: 1 g rms at 1000 rad/s."""

    frequency_hz: float = 159.2
    rms_g: float = 1.0


def _tone_rms(channel: Channel, frequency_hz: float) -> float:
    from workbench.dsp.spectrum import SpectrumSettings, amplitude_spectrum

    if frequency_hz > 0.45 * channel.rate_hz:
        raise WorkbenchError(
            f"A tone of {frequency_hz:g} Hz needs a faster rate than {channel.rate_hz:g} Hz."
        )
    if channel.gaps or channel.duration_s < 0.99 * MEASURE_S:
        raise WorkbenchError(f"Calibration needs {MEASURE_S:g} s of unbroken signal. Try again in a moment.")
    bare = Channel(channel.name, channel.samples, channel.rate_hz)
    spectrum = amplitude_spectrum(bare, SpectrumSettings(lines=len(channel.samples)))
    reach_hz = FREQUENCY_TOLERANCE * frequency_hz + 2 * spectrum.resolution_hz
    tone = spectrum.rms(frequency_hz - reach_hz, frequency_hz + reach_hz)
    if not tone > LEAST_PURITY * spectrum.rms(frequency_hz / 4, channel.rate_hz):
        raise WorkbenchError(
            f"There is no clear tone at {frequency_hz:g} Hz. Check that the shaker is running and that the "
            "sensor is firmly on it."
        )
    if clipped_fraction(channel.samples):
        raise WorkbenchError("The signal is clipping. Turn the input's gain down, and try again.")
    first, second = (float(half.std()) for half in np.array_split(channel.samples, 2))
    if abs(first / second - 1) > 0.02:
        raise WorkbenchError("The level is not yet steady. Try again in a moment.")
    return tone


def calibrate(channel: Channel, scale: float, shaker: Shaker) -> Calibration:
    """The calibration under which `channel`, whose raw numbers were multiplied by `scale`, reads the shaker.

    A signal in volts gets a sensitivity. Any other gets a scale to g.
    """
    tone = _tone_rms(channel, shaker.frequency_hz)
    if units.quantity(channel.unit) == "voltage":
        return Calibration(channel.unit, scale, tone * units.factor(channel.unit, "mV") / shaker.rms_g)
    return Calibration("g", scale * shaker.rms_g / tone)
