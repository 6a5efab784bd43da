"""A waveform in another unit, across acceleration, velocity and displacement."""

from dataclasses import replace

import numpy as np

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Recording, Samples

LOW_HZ = 10.0
"""Integration keeps everything above this, and fades out over the octave below it."""

_SI = {"acceleration": ("m/s^2", 0), "velocity": ("m/s", 1), "displacement": ("m", 2)}


def _integrated(samples: Samples, rate_hz: float, times: int, low_hz: float) -> Samples:
    """Negative `times` differentiates. The ends are mirrored, so that they do not meet as a step."""
    from scipy import fft

    margin = min(len(samples) - 1, round(8 * rate_hz / low_hz))
    centred = samples - samples.mean(dtype=float)
    padded = np.pad(centred, margin, "reflect", reflect_type="even" if times > 0 else "odd")
    fade = np.sin(np.linspace(0, np.pi / 2, margin, endpoint=False)) ** 2
    padded[:margin] *= fade
    padded[len(padded) - margin :] *= fade[::-1]
    length = fft.next_fast_len(len(padded), real=True)
    frequencies_hz = fft.rfftfreq(length, 1 / rate_hz)[1:]
    spectrum = fft.rfft(padded, length)
    spectrum[0] = 0
    spectrum[1:] /= (2j * np.pi * frequencies_hz) ** times
    if times > 0:
        spectrum[1:] *= np.sin(np.pi / 2 * np.clip(2 * frequencies_hz / low_hz - 1, 0, 1)) ** 2
    return fft.irfft(spectrum, length)[margin : margin + len(samples)]


def in_unit(channel: Channel, unit: str, low_hz: float = LOW_HZ) -> Channel:
    """The signal in `unit`. Volts need a sensitivity. Each stretch between gaps is converted on its own."""
    have, want = units.quantity(channel.unit), units.quantity(unit)
    if have is None or want is None or have == want or {have, want} == {"voltage", "acceleration"}:
        return channel.converted(unit)
    if want == "voltage":
        raise WorkbenchError(f"A sensitivity in mV/g does not turn {have} into volts.")
    source, source_level = _SI["acceleration" if have == "voltage" else have]
    target, target_level = _SI[want]
    samples = channel.converted(source).samples
    parts = [
        _integrated(samples[segment], channel.rate_hz, target_level - source_level, low_hz)
        for segment in channel.segments()
    ]
    return replace(channel, samples=np.concatenate(parts), unit=target, sensitivity_mv_per_g=None).converted(
        unit
    )


def recording_in_unit(recording: Recording, unit: str) -> Recording:
    """The chosen channel, and those that measure what it does, in `unit`."""
    kind = units.quantity(recording.channel.unit)
    channels = (in_unit(c, unit) if units.quantity(c.unit) == kind else c for c in recording.channels)
    return replace(recording, channels=tuple(channels))
