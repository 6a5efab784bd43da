"""A recording, analysed once for the rules and the trends alike."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from workbench.core.caching import cached
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, portion, silent
from workbench.core.recording import Channel, Recording
from workbench.core.speed import SpeedProfile
from workbench.core.threads import thread_map
from workbench.diagnosis.measures.channel import FEWEST_SAMPLES, FEWEST_TURNS, ChannelAnalysis
from workbench.diagnosis.measures.running import Running, find_running, is_steady
from workbench.diagnosis.measures.scan import Rise, Scan, Span, scan
from workbench.diagnosis.measures.spectra import Spectra
from workbench.dsp.levels import excerpt
from workbench.dsp.spectrum import measured_quantity
from workbench.dsp.tachometer import tachometer_profile
from workbench.dsp.tracking import moving_speed

_STRETCH_S, _STRETCH_TURNS, _STRETCH_SAMPLES = 20.0, 60, 2**20
_RISE_WITHIN, _RISE_BEYOND = 1.5, 1.1
"""The rise that earns a search of its own, where the usual stretch is the whole record and where not."""
_SECONDS_PER_SEARCH = 600.0
"""Each symptom of a channel gets one search, and another for each such length of the record."""
_HELD_SAMPLES = 2**21
"""Stretches that stand out keep their spectra only if together they are this short."""
_MOST_SPEED_CHANGE = 0.1
_FOLLOWED_HZ = 5.0
"""The scan follows a driven shaft's own line down to this."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """A part of a recording that is searched deeply. `recording` is cut to it.

    `rise` is what made it stand out, and None for the usual running.
    """

    recording: Recording
    span: Span
    running: Running
    channels: tuple[ChannelAnalysis, ...]
    rise: Rise | None = None
    baseline_problem: str | None = None
    """Why the recording's baseline could not be used."""

    @property
    def start_s(self) -> float:
        return self.span.start_s


def _unbroken(channel: Channel) -> Channel:
    longest = max(channel.segments(), key=lambda part: part.stop - part.start, default=slice(0, 0))
    return channel.cut(longest.start, longest.stop)


def _mismatch(channel: Channel, running: Running, earlier: ChannelAnalysis | None) -> str | None:
    """Why a channel of the baseline does not compare with this one."""
    if earlier is None:
        return f"it has no channel {channel.name}"
    quantity, before = measured_quantity(channel), earlier.channel
    if quantity != measured_quantity(before) or (quantity is None and channel.unit != before.unit):
        return f"it has {before.unit or 'no unit'} and this reading {channel.unit or 'no unit'}"
    speed, speed_then = running.speed, earlier.running.speed
    if speed and speed_then is None:
        return "the machine was standing still"
    if speed and speed_then and abs(speed_then.rpm / speed.rpm - 1) > _MOST_SPEED_CHANGE:
        return f"it was taken at {speed_then.rpm:.0f} rpm"
    if not earlier.statistics.rms:
        return "its signal is flat"
    return "it is too short" if (earlier.turns or FEWEST_TURNS) < FEWEST_TURNS else None


class Analysis:
    """What the rules and the trends read of a recording. Nothing is computed until it is read, or twice.

    The whole length of each vibration channel is scanned cheaply. The usual running, and each place where
    something stands out from it, is then a `Stretch`.

    Parameters
    ----------
    recording
        With its speed, drive train and baseline, as far as they are known.
    baseline
        An analysis of the baseline that is at hand already, to be used in place of the recording's own.
    """

    def __init__(self, recording: Recording, baseline: Analysis | None = None) -> None:
        self.recording = recording
        self._baseline = baseline
        self._scans: dict[str, Scan] | None = None
        self._risen: dict[Rise, Stretch] = {}
        self.vibrations = tuple(each for each in recording.judged if each.kind == "vibration")
        for channel in recording.judged:
            if len(_unbroken(channel).samples) < FEWEST_SAMPLES:
                where = recording.path or recording.name
                raise WorkbenchError(f"{where}: a diagnosis needs {FEWEST_SAMPLES} unbroken samples or more.")

    @cached
    def _pulses(self) -> SpeedProfile | WorkbenchError | None:
        try:
            return tachometer_profile(self.recording.tachometer) if self.recording.tachometer else None
        except WorkbenchError as error:
            return error

    @property
    def _tachometer(self) -> SpeedProfile | None:
        return self._pulses if isinstance(self._pulses, SpeedProfile) else None

    @property
    def tachometer_problem(self) -> str | None:
        """Why the tachometer gives no speed. The levels are judged all the same."""
        return str(self._pulses) if isinstance(self._pulses, WorkbenchError) else None

    @cached
    def _shaft_hz(self) -> float | None:
        """The first shaft's speed as it is given, before the vibration has been looked at."""
        rpm = self._tachometer.mean_rpm if self._tachometer else self.recording.rpm
        return rpm / 60 if rpm else None

    def scan(self, progress: Progress = silent) -> dict[str, Scan]:
        """The scan of each vibration channel that is long enough for one, by its name."""
        if self._scans is None:
            slowest = min(self.recording.machine.shaft_orders().values())
            hz = self._shaft_hz and max(slowest * self._shaft_hz, min(self._shaft_hz, _FOLLOWED_HZ))
            share = 1 / max(1, len(self.vibrations))
            scans = (
                (channel.name, scan(channel, hz, portion(progress, index * share, (index + 1) * share)))
                for index, channel in enumerate(self.vibrations)
            )
            self._scans = {name: each for name, each in scans if each}
        return self._scans

    @property
    def scans(self) -> dict[str, Scan]:
        return self.scan()

    @cached
    def _longest_s(self) -> float:
        turns_s = _STRETCH_TURNS / self._shaft_hz if self._shaft_hz else 0.0
        rates_hz = [channel.rate_hz for channel in self.vibrations]
        wanted_s = max(_STRETCH_S, turns_s, 4 * FEWEST_SAMPLES / min(rates_hz))
        return min(wanted_s, _STRETCH_SAMPLES / max(rates_hz))

    def _loudest_span(self) -> Span:
        channel = self.vibrations[0]
        samples = excerpt(channel, self._longest_s)
        return Span(samples.start / channel.rate_hz, samples.stop / channel.rate_hz)

    def _usual_span(self) -> Span:
        spans = [span for each in self.scans.values() if (span := each.usual(self._longest_s))]
        return max(spans, key=lambda span: span.length_s) if spans else self._loudest_span()

    @cached
    def rises(self) -> tuple[Rise, ...]:
        """The places that stand out, without those that mostly repeat another."""
        if not self.vibrations:
            return ()
        usual = self._usual.span
        duration_s = max(channel.duration_s for channel in self.vibrations)
        least = _RISE_WITHIN if usual.length_s > 0.9 * duration_s else _RISE_BEYOND
        most = math.ceil(duration_s / _SECONDS_PER_SEARCH)
        rises: list[Rise] = []
        for each in self.scans.values():
            for symptom in each.levels:
                # A stretch is searched on every channel, so sensors that feel the same events share theirs.
                searched = [rise.span for rise in rises]
                rises += islice(each.rises(symptom, usual, least, self._longest_s, searched), most)
        kept: list[Rise] = []
        for rise in sorted(rises, key=lambda rise: -rise.times):
            taken = [usual, *(each.span for each in kept)]
            if all(x.shared_s(rise.span) < 0.7 * max(x.length_s, rise.span.length_s) for x in taken):
                kept.append(rise)
        return tuple(kept)

    def each_stretch(self) -> Iterator[Stretch]:
        """The `stretches` one by one, in memory that does not grow with their number."""
        if self.vibrations:
            yield self._usual
        samples = sum(rise.span.length_s * each.rate_hz for rise in self.rises for each in self.vibrations)
        for rise in self.rises:
            if rise not in self._risen:
                self._risen[rise] = self._stretch(rise.span, rise)
            yield self._risen[rise]
            if samples > _HELD_SAMPLES:
                for channel in self._risen[rise].channels:
                    channel.shrink()

    @cached
    def stretches(self) -> tuple[Stretch, ...]:
        """Those of the vibration channels, the usual running first."""
        return tuple(self.each_stretch())

    @cached
    def _usual(self) -> Stretch:
        return self._stretch(self._usual_span())

    def first_look(self) -> Stretch:
        """The loudest steady stretch, which is found without a scan."""
        return self._stretch(self._loudest_span())

    @cached
    def others(self) -> Stretch:
        """The whole length of the judged channels that are not vibration."""
        recording = self.recording
        running = find_running(recording, (), self._tachometer)
        channels = [each for each in recording.judged if each.kind != "vibration"]
        analyses = tuple(ChannelAnalysis(Spectra(each, self._shaft_hz), running) for each in channels)
        return Stretch(
            recording, Span(0.0, max((x.duration_s for x in channels), default=0.0)), running, analyses
        )

    def _known_profile(self, span: Span, rise: Rise | None) -> SpeedProfile | None:
        """The speed through a stretch, from the tachometer or as it was tracked in the usual running."""
        if self._tachometer:
            return self._tachometer.cut(*span)
        if (
            rise
            and (usual := self._usual).running.profile
            and usual.span.shared_s(span) > 0.99 * span.length_s
        ):
            return usual.running.profile.cut(span.start_s - usual.start_s, span.stop_s - usual.start_s)
        return None

    def _measured(self, recording: Recording, profile: SpeedProfile | None) -> tuple[list[Spectra], Running]:
        channels = [_unbroken(each) for each in recording.judged if each.kind == "vibration"]
        moving = profile if profile and profile.moves else None
        spectra = [Spectra(x, self._shaft_hz, moving) for x in channels if len(x.samples) >= FEWEST_SAMPLES]
        list(thread_map(lambda each: (each.low, each.lines), spectra))
        return spectra, find_running(recording, spectra, profile)

    def _stretch(self, span: Span, rise: Rise | None = None) -> Stretch:
        recording = self.recording.cut(*span)
        spectra, running = self._measured(recording, self._known_profile(span, rise))
        if recording.rpm and not running.profile and not is_steady(running, spectra):
            tracked = (moving_speed(each.low, recording.rpm) for each in spectra)
            if profile := next(filter(None, tracked), None):
                spectra, running = self._measured(recording, profile)
        analyses, problems = [], []
        for each in spectra:
            earlier, problem = self._earlier(each.recorded, running)
            analyses.append(ChannelAnalysis(each, running, earlier))
            problems += [problem] if problem else []
        return Stretch(recording, span, running, tuple(analyses), rise, next(iter(problems), None))

    @cached
    def _baseline_channels(self) -> tuple[ChannelAnalysis, ...] | str:
        """The baseline's usual running, or why it cannot be had."""
        analysis, earlier = self._baseline, self.recording.baseline
        if analysis is None and earlier is not None:
            if any(channel.sample_rate_hz is None for channel in earlier.judged):
                return "its sample rate is not stated"
            if any(len(_unbroken(channel).samples) < FEWEST_SAMPLES for channel in earlier.judged):
                return "it is too short"
            now = self.recording
            rpm = now.rpm if earlier.rpm is None else earlier.rpm
            alike = replace(
                earlier, rpm=rpm, machine=now.machine, bearing=now.bearing, shaft=now.shaft, baseline=None
            )
            analysis = Analysis(alike)
        if analysis is None:
            return ()
        return analysis._usual.channels if analysis.vibrations else "it holds no vibration"

    def _earlier(self, channel: Channel, running: Running) -> tuple[ChannelAnalysis | None, str | None]:
        """The baseline's channel of the same name or, if none has a name in common, in the same place."""
        earlier = self._baseline_channels
        if isinstance(earlier, str) or not earlier:
            return None, earlier if isinstance(earlier, str) else None
        names = [each.name for each in self.vibrations]
        by_name = {each.name: each for each in earlier}
        if len(names) == len(earlier) and not set(names) & set(by_name):
            by_name = dict(zip(names, earlier, strict=True))
        problem = _mismatch(channel, running, by_name.get(channel.name))
        return (None, problem) if problem else (by_name[channel.name], None)
