"""What a diagnosis says."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from workbench.diagnosis.severity import Severity
    from workbench.dsp.envelope import Band
    from workbench.dsp.levels import TimeStatistics

Verdict = Literal["healthy", "fault", "inconclusive"]
Strength = Literal["weak", "moderate", "strong"]
STRENGTHS: tuple[Strength, ...] = ("weak", "moderate", "strong")

FAULT_TITLES = {
    "outer_race": "Outer-race damage",
    "inner_race": "Inner-race damage",
    "ball": "Ball or roller damage",
    "cage": "Cage damage",
    "bearing": "Bearing damage, part unclear",
    "unbalance": "Unbalance",
    "misalignment": "Misalignment",
    "looseness": "Looseness",
    "electrical": "Electrical fault",
}


@dataclass(frozen=True)
class Line:
    """A frequency to mark in a spectrum."""

    frequency_hz: float
    label: str


@dataclass(frozen=True)
class Finding:
    """One fault. Its `lines` lie in the ordinary spectrum, or in the envelope spectrum of `band`."""

    fault: str
    strength: Strength
    evidence: str
    next_step: str
    plot: Literal["spectrum", "envelope"]
    lines: tuple[Line, ...]
    band: Band | None = None

    @property
    def title(self) -> str:
        return FAULT_TITLES[self.fault]


@dataclass(frozen=True)
class Speed:
    """The speed that was used. It is `refined` if the shaft's own lines confirmed it."""

    rpm: float
    refined: bool

    @property
    def shaft_hz(self) -> float:
        return self.rpm / 60


@dataclass(frozen=True)
class Check:
    """The outcome of looking for one group of faults."""

    findings: tuple[Finding, ...] = ()
    doubts: tuple[str, ...] = ()
    """Things seen that are too slight or too ambiguous to call, but that rule out "healthy"."""
    obstacles: tuple[str, ...] = ()
    """Why the machine cannot be cleared even if nothing was seen."""
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()

    def __add__(self, other: Check) -> Check:
        return Check(*(tuple(dict.fromkeys(mine + vars(other)[key])) for key, mine in vars(self).items()))


@dataclass(frozen=True)
class Diagnosis:
    """The verdict on one channel, and all that it rests on."""

    verdict: Verdict
    headline: str
    findings: tuple[Finding, ...]
    """Strongest first, and empty unless the verdict is "fault"."""
    caveats: tuple[str, ...]
    checked: tuple[str, ...]
    unchecked: tuple[str, ...]
    suggestions: tuple[str, ...]
    speed: Speed | None
    statistics: TimeStatistics
    severity: Severity
    band: Band | None
    """The band whose envelope shows the most."""
    span: slice
    """The samples that were searched for faults."""
    stopped: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "headline": self.headline,
            "findings": [asdict(finding) for finding in self.findings],
            "velocity_rms_mm_s": self.severity.velocity_rms_mm_s,
            "velocity_band_hz": self.severity.band_hz,
            "zone": self.severity.zone,
            "zone_basis": self.severity.basis,
            "rpm": self.speed.rpm if self.speed else None,
            "rpm_refined": self.speed.refined if self.speed else None,
            "stopped": self.stopped,
            **asdict(self.statistics),
            "caveats": self.caveats,
            "checked": self.checked,
            "unchecked": self.unchecked,
            "suggestions": self.suggestions,
        }
