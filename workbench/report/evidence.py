"""What a report shows of one recording: the spectra that its diagnosis read, with their lines named."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.core.recording import Channel, Recording
from workbench.diagnosis.analysis import Analysis, Stretch
from workbench.diagnosis.labels import label_lines
from workbench.diagnosis.measures.channel import FEWEST_TURNS, ChannelAnalysis
from workbench.diagnosis.result import Diagnosis, Finding, Line
from workbench.diagnosis.rules.current.measure import measure_current
from workbench.diagnosis.trend.lines import wide_band
from workbench.diagnosis.trend.reading import LOW_BAND_HZ
from workbench.dsp.envelope.band import Band
from workbench.dsp.spectrum import Spectrum
from workbench.plots.current import CurrentPicture

_LEAST_ORDERS = 12
_MOST_NAMED = 10
_STRONG = 0.12
"""A line of this share of the highest is kept in view, and named."""
_MARGIN = 1.15
_SAME_LINE = 0.005
"""Lines that are within this share of the view's width get one label."""
_WAVEFORM_TURNS, _WAVEFORM_S = 15, 0.5


@dataclass(frozen=True, eq=False)
class MarkedSpectrum:
    channel: str
    band: Band | None
    """That of the envelope, or None for the ordinary spectrum."""
    spectrum: Spectrum
    baseline: Spectrum | None
    found: tuple[Line, ...]
    """The findings' lines."""
    named: tuple[Line, ...]
    """The other strong lines, each under its source or a question mark."""
    close_up_hz: tuple[float, float] | None = None
    """The only part to show, where the findings' lines are close sidebands."""


@dataclass(frozen=True, eq=False)
class Evidence:
    recording: Recording
    """Cut to next to nothing, since only its description is read."""
    duration_s: float
    spectra: tuple[MarkedSpectrum, ...]
    """Those that show a finding come first."""
    waveform: Channel | None
    waveform_start_s: float
    currents: CurrentPicture | None


class _View(NamedTuple):
    """Findings that have the same share a plot."""

    channel: str
    band: Band | None = None
    close_up_hz: tuple[float, float] | None = None


def _between(spectrum: Spectrum, low_hz: float, high_hz: float) -> Spectrum:
    """What lies under `low_hz` is drift, and is blanked."""
    hz = spectrum.frequencies_hz[: int(high_hz / spectrum.resolution_hz) + 2].copy()
    amplitudes = np.where(hz < low_hz, 0, spectrum.amplitudes[: len(hz)])
    return Spectrum(hz, amplitudes, spectrum.unit, spectrum.averages, spectrum.noise_bins)


def _spectrum(channel: ChannelAnalysis, band: Band | None, top_hz: float) -> Spectrum:
    if band:
        return channel.demodulator.spectrum(band, top_hz)
    slowest_hz = min((each.shaft_hz for each in channel.running.shaft_speeds.values()), default=np.inf)
    whole = channel.lines.spectrum if channel.lines.calibrated else channel.spectrum
    return _between(whole, min(LOW_BAND_HZ[0], 0.3 * slowest_hz), top_hz)


def _marked(channel: ChannelAnalysis, band: Band | None, found: tuple[Line, ...]) -> MarkedSpectrum:
    """The view closes in on the findings' lines and on whatever else is strong."""
    running = channel.running
    rpm = running.rival_rpm or (running.speed.rpm if running.speed else None)
    needed_hz = [_LEAST_ORDERS * (rpm or 0) / 60, *(_MARGIN * line.frequency_hz for line in found)]
    parts_hz = [] if band else [3.5 * running.hz(each) for each in running.forcings if each.source == "mesh"]
    top_hz = max(LOW_BAND_HZ[1], *needed_hz, *parts_hz)
    spectrum = _spectrum(channel, band, top_hz)
    lines = label_lines(spectrum, running.machine, rpm, most=_MOST_NAMED, slips=running.slips)
    least = _STRONG * spectrum.amplitudes.max()
    if rpm:
        strong_hz = spectrum.frequencies_hz[spectrum.amplitudes >= least].max(initial=0)
        top_hz = max(*needed_hz, 0 if band and found else _MARGIN * strong_hz)
        spectrum = _between(spectrum, 0, top_hz)
    resolved = (channel.turns or 0) >= FEWEST_TURNS
    # In an envelope, what no part explains is mostly a farther sideband.
    strong = [line for line in lines if resolved and line.amplitude >= least and (line.source or not band)]
    named = tuple(
        Line(line.frequency_hz, line.label if line.source else "?")
        for line in strong
        if all(abs(line.frequency_hz - other.frequency_hz) > top_hz * _SAME_LINE for other in found)
    )
    earlier = channel.baseline
    comparable = earlier and not (band and band.high_hz > earlier.channel.rate_hz / 2)
    baseline = _spectrum(earlier, band, top_hz) if earlier and comparable else None
    if baseline and baseline.unit != spectrum.unit:
        baseline = None
    return MarkedSpectrum(channel.name, band, spectrum, baseline, found, named)


def _nearest(analysis: Analysis, start_s: float, stop_s: float | None = None) -> Stretch:
    return min(
        analysis.stretches,
        key=lambda x: abs(x.span.start_s - start_s) + (abs(x.span.stop_s - stop_s) if stop_s else 0),
    )


def _spectra(
    analysis: Analysis, diagnosis: Diagnosis, shown: Stretch, first: ChannelAnalysis
) -> Iterator[MarkedSpectrum]:
    """Each finding's, then the two of the channel that shows most, then the other channels' own."""
    wanted: dict[_View, tuple[ChannelAnalysis, list[Finding]]] = {}
    for at, finding in enumerate(diagnosis.findings):
        stretch = _nearest(analysis, finding.start_s) if at and finding.start_s else shown
        band = finding.band if finding.plot == "envelope" else None
        close_up_hz = finding.telling_range_hz if finding.telling_range_hz[0] else None
        for channel in (each for each in stretch.channels if each.name == finding.channel):
            wanted.setdefault(_View(channel.name, band, close_up_hz), (channel, []))[1].append(finding)
    wanted.setdefault(_View(first.name), (first, []))
    if not any(view.band for view in wanted):
        wanted[_View(first.name, diagnosis.band or wide_band(first.channel.rate_hz))] = first, []
    for channel in shown.channels:
        wanted.setdefault(_View(channel.name), (channel, []))
    for view, (channel, findings) in wanted.items():
        found = tuple(line for each in findings for line in each.lines)
        doubtful = diagnosis.doubtful_lines(channel.name) if view.band else ()
        yield replace(_marked(channel, view.band, found or doubtful), close_up_hz=view.close_up_hz)


def _waveform(channel: ChannelAnalysis) -> tuple[Channel, float]:
    """A few turns around the highest peak, and when they start in the stretch."""
    whole, speed = channel.channel, channel.running.speed
    count = round(whole.rate_hz * max(_WAVEFORM_S, _WAVEFORM_TURNS / speed.shaft_hz if speed else 1.0))
    peak = int(np.abs(whole.samples - whole.samples.mean()).argmax())
    start = max(0, min(peak - count // 2, len(whole.samples) - count))
    part = whole.cut(start, start + count)
    return replace(part, samples=part.samples.copy()), start / whole.rate_hz


def evidence_of(analysis: Analysis, diagnosis: Diagnosis) -> Evidence:
    """It keeps no more of the recording than is drawn, so a route's evidence takes little memory."""
    recording, speed = analysis.recording, analysis.others.running.speed
    spectra: tuple[MarkedSpectrum, ...] = ()
    waveform, start_s = None, 0.0
    if analysis.vibrations and (shown := _nearest(analysis, diagnosis.start_s, diagnosis.stop_s)).channels:
        first = next((each for each in shown.channels if each.name == diagnosis.channel), shown.channels[0])
        spectra = tuple(_spectra(analysis, diagnosis, shown, first))
        waveform, start_s = _waveform(first)
        start_s += shown.start_s
    reading = measure_current(recording, speed.rpm if speed and speed.refined else None)
    outline = tuple(replace(each, samples=each.samples[:1].copy(), gaps=()) for each in recording.channels)
    return Evidence(
        replace(recording, channels=outline, baseline=None),
        max(each.duration_s for each in recording.judged),
        spectra,
        waveform,
        start_s,
        CurrentPicture.of(recording, reading) if reading else None,
    )
