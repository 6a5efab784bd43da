"""What a diagnosis says. It is all plain data, which a history can store."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

from workbench.core.display import METRIC, Display
from workbench.core.machine import Direction
from workbench.core.recording import Kind
from workbench.diagnosis import wording
from workbench.diagnosis.severity import Severity, State
from workbench.diagnosis.wording import Summary, Words
from workbench.dsp.envelope.band import Band
from workbench.dsp.levels import TimeStatistics

Verdict = Literal["healthy", "fault", "inconclusive"]
Strength = Literal["weak", "moderate", "strong"]
STRENGTHS: tuple[Strength, ...] = ("weak", "moderate", "strong")

_SIDEBAND_GROUP = 1.3
OF_SHAFT = "of_shaft"
"""The name under which a finding's shaft is given, where the machine has several."""


@dataclass(frozen=True)
class Line:
    """A frequency to mark in a spectrum."""

    frequency_hz: float
    label: str


@dataclass(frozen=True)
class LabelledLine:
    """A strong line of a spectrum, and what made it.

    Parameters
    ----------
    frequency_hz, amplitude, order
        Where it is, its rms in the spectrum's unit, and its multiple of the first shaft's speed.
    label
        What an analyst would write on it: ``2×``, ``GMF idler``, ``BPFI+1×``, or ``Unexplained``.
    source, shaft
        A `Forcing`'s source or "supply", and the shaft that carries the part. None if it is unexplained.
    """

    frequency_hz: float
    amplitude: float
    order: float | None
    label: str
    source: str | None = None
    shaft: str | None = None


@dataclass(frozen=True)
class Finding:
    """One fault.

    Parameters
    ----------
    fault, strength
        Its name, such as "outer_race", and how good the evidence is.
    words, values, names
        What is said of it, and the measured numbers and the texts that fill that in.
    lines, plot, band
        Its lines, which lie in the ordinary spectrum or in the envelope spectrum of `band`.
    channel, shaft, start_s
        The channel that shows it best, the shaft that has it, and when in the recording it starts.
    state
        How urgent it is by itself. The machine's overall level may make it more so.
    """

    fault: str
    strength: Strength
    words: Words
    values: Mapping[str, float] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    lines: tuple[Line, ...] = ()
    plot: Literal["spectrum", "envelope"] = "spectrum"
    band: Band | None = None
    channel: str = ""
    shaft: str | None = None
    start_s: float = 0.0
    state: State = "alert"

    @property
    def title(self) -> str:
        return f"{self.words.title} ({self.names[OF_SHAFT]})" if OF_SHAFT in self.names else self.words.title

    @property
    def next_step(self) -> str:
        return self.words.next_step

    @property
    def evidence(self) -> str:
        return self.explain()

    @property
    def telling_range_hz(self) -> tuple[float, float]:
        """From zero to past its lines or, where they are close sidebands, round the first group of them."""
        lines_hz = sorted(line.frequency_hz for line in self.lines)
        group = [hz for hz in lines_hz if hz < _SIDEBAND_GROUP * lines_hz[0]]
        if len(group) < 3:
            return 0.0, 1.5 * max(lines_hz, default=0.0)
        return 2 * group[0] - group[-1], 2 * group[-1] - group[0]

    def explain(self, display: Display | None = None) -> str:
        """The evidence in those units."""
        names = {"channel": self.channel, **({"shaft": self.shaft} if self.shaft else {}), **self.names}
        said = [wording.fill(each, self.values, names, display or METRIC) for each in self.words.evidence]
        onset = f"It starts {self.start_s:.1f} s into the record." if self.start_s else ""
        return " ".join(filter(None, [*said, onset]))

    def as_json(self) -> dict[str, Any]:
        data = {key: value for key, value in asdict(self).items() if key not in ("words", "names")}
        return {**data, "evidence": self.evidence, "next_step": self.next_step}


@dataclass(frozen=True)
class Doubt:
    """Something seen that is too slight or ambiguous to call a fault, but that rules out "healthy".

    `words` is a sentence for `wording.fill`. `state` is how urgent it is, whatever its cause.
    """

    words: str
    values: Mapping[str, float] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    state: State = "normal"
    band: Band | None = None
    channel: str = ""
    start_s: float = 0.0

    def explain(self, display: Display | None = None) -> str:
        onset = f" It starts {self.start_s:.1f} s into the record." if self.start_s else ""
        return wording.fill(self.words, self.values, self.names, display or METRIC) + onset


@dataclass(frozen=True)
class Speed:
    """The speed that was used: the mean if it `varies`. It is `refined` if a signal confirmed it."""

    rpm: float
    refined: bool
    varies: bool = False

    @property
    def shaft_hz(self) -> float:
        return self.rpm / 60


@dataclass(frozen=True)
class Check:
    """What a rule has to say. Checks add up with ``+``."""

    findings: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    obstacles: tuple[str, ...] = ()
    """Why the machine cannot be cleared even if nothing was seen, as clauses."""
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    values: Mapping[str, float] = field(default_factory=dict)
    """What was measured, under names that carry their units. In a sum, the first of each name stands."""

    def __add__(self, other: "Check") -> "Check":
        joined: dict[str, Any] = {"values": {**other.values, **self.values}}
        for key in (each.name for each in fields(self) if each.name != "values"):
            mine = getattr(self, key)
            joined[key] = mine + tuple(item for item in getattr(other, key) if item not in mine)
        return Check(**joined)

    @classmethod
    def total(cls, checks: Iterable[Self]) -> "Check":
        return sum(checks, Check())


@dataclass(frozen=True)
class ChannelLevels:
    """The overall levels of one judged channel, where they are highest."""

    name: str
    kind: Kind
    direction: Direction | None
    statistics: TimeStatistics
    severity: Severity

    def as_json(self) -> dict[str, Any]:
        return {
            "velocity_rms_mm_s": self.severity.velocity_rms_mm_s,
            "velocity_band_hz": self.severity.band_hz,
            "zone": self.severity.zone,
            "zone_basis": self.severity.basis,
            **asdict(self.statistics),
        }


@dataclass(frozen=True)
class Diagnosis:
    """What is wrong with a machine (`verdict`), how urgent that is (`state`), and all that they rest on."""

    verdict: Verdict
    state: State
    findings: tuple[Finding, ...]
    """Strongest first, and empty unless the verdict is "fault"."""
    doubts: tuple[Doubt, ...]
    """Most urgent first. Beside findings, only those that raise the state or distrust the measurement."""
    obstacles: tuple[str, ...]
    caveats: tuple[str, ...]
    checked: tuple[str, ...]
    unchecked: tuple[str, ...]
    suggestions: tuple[str, ...]
    warnings: tuple[str, ...]
    """Those of the file."""
    values: Mapping[str, float]
    speed: Speed | None
    channels: tuple[ChannelLevels, ...]
    channel: str
    """The name of the channel that shows most."""
    band: Band | None
    """The band whose envelope shows most."""
    start_s: float
    stop_s: float
    """The stretch that shows most."""
    sample_rate_hz: float
    lines: tuple[LabelledLine, ...] = ()
    """The strong lines of `channel`'s velocity there, in mm/s rms and highest first."""

    @property
    def _shown(self) -> ChannelLevels:
        return next(each for each in self.channels if each.name == self.channel)

    @property
    def statistics(self) -> TimeStatistics:
        return self._shown.statistics

    @property
    def severity(self) -> Severity:
        return self._shown.severity

    @property
    def span(self) -> slice:
        """The samples of `channel` from `start_s` to `stop_s`."""
        return slice(round(self.start_s * self.sample_rate_hz), round(self.stop_s * self.sample_rate_hz))

    @property
    def stopped(self) -> bool:
        return self.state == "stopped"

    @property
    def headline(self) -> str:
        summary = self.summary()
        return summary.title if self.findings else wording.headline(summary.title, summary.reason)

    def doubtful_lines(self, channel: str) -> tuple[Line, ...]:
        """The lines in the envelope of `band` for which it cannot tell, if they are in that channel."""
        doubt = self.doubts[0] if self.doubts and not self.findings else None
        if not (doubt and doubt.band and doubt.channel == channel and "rate_hz" in doubt.values):
            return ()
        return tuple(Line(k * doubt.values["rate_hz"], "?" if k == 1 else f"{k}×?") for k in (1, 2, 3, 4))

    def _where(self, channel: str) -> str:
        return f" It shows most in “{channel}”." if channel and len(self.channels) > 1 else ""

    def remarks(self, display: Display | None = None) -> tuple[str, ...]:
        """What was seen besides the summary's reason, and the caveats."""
        doubts = self.doubts if self.findings else self.doubts[1:]
        return (*(each.explain(display) + self._where(each.channel) for each in doubts), *self.caveats)

    def summary(self, display: Display | None = None) -> Summary:
        """The answer in parts, in those units."""
        step = wording.STATE_STEPS[self.state]
        if self.findings:
            first, *others = self.findings
            also = f"; also {', '.join(wording.lowered(other.title) for other in others)}" if others else ""
            title = f"{first.title}, {first.strength} evidence{also}"
            reason, step = first.explain(display) + self._where(first.channel), f"{step} {first.next_step}"
        elif self.doubts:
            doubt = self.doubts[0]
            title = "Cause unclear" if self.state in ("alert", "danger") else "Cannot tell"
            reason = doubt.explain(display) + self._where(doubt.channel)
            step = wording.DOUBT_STEP if self.state == "normal" else step
        elif self.obstacles:
            title, reason = "Cannot tell", wording.sentence(self.obstacles[0])
            step = self.suggestions[0] if self.suggestions else step
        else:
            title, reason = "Healthy", "No fault found."
        rpm = self.speed.rpm if self.speed and self.speed.refined else None
        measured = None if self._shown.kind == "vibration" else wording.values_text(self.values)
        levels = wording.levels_text(
            self.statistics, self.severity, rpm, display or METRIC, measured=measured
        )
        return Summary(title, reason, wording.STATE_TITLES[self.state], step, levels)

    def as_json(self) -> dict[str, Any]:
        """In metric units, whatever the user prefers to read."""
        return {
            "channel": self.channel,
            "verdict": self.verdict,
            "state": self.state,
            "headline": self.headline,
            "next_step": self.summary().next_step,
            "findings": [finding.as_json() for finding in self.findings],
            **self._shown.as_json(),
            "rpm": self.speed.rpm if self.speed else None,
            "rpm_refined": self.speed.refined if self.speed else None,
            "rpm_varies": self.speed.varies if self.speed else None,
            "stopped": self.stopped,
            "channels": [
                {"channel": each.name, "kind": each.kind, "direction": each.direction, **each.as_json()}
                for each in self.channels
            ],
            "lines": [asdict(line) for line in self.lines],
            "values": dict(self.values),
            "caveats": self.remarks(),
            "checked": self.checked,
            "unchecked": self.unchecked,
            "suggestions": self.suggestions,
            "warnings": self.warnings,
        }
