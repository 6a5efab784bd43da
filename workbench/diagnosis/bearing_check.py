"""Whether the bearing is damaged, and where."""

from collections.abc import Sequence

import numpy as np

from workbench.core.progress import Progress
from workbench.diagnosis.baseline import Baseline
from workbench.diagnosis.bearing_findings import bursts_finding, rate_text, train_finding
from workbench.diagnosis.bursts import bursts_in
from workbench.diagnosis.overlays import line_name
from workbench.diagnosis.result import Check, Finding
from workbench.diagnosis.sources import Rates
from workbench.diagnosis.trains import HARMONICS, Modulation, Train, bands, find_trains
from workbench.dsp.envelope import Band, Demodulator

_DAMAGE_DEPTH = 0.42
"""Impacts that carry about a fifth of some band's power. Sound bearings ring more faintly than this."""
_FAINT_DEPTH = 0.2
_UNCHANGED = 2.0
"""Impacts less than this many times the baseline's power are the same impacts."""
_IMPULSIVE, _KNOCKING = 1.5, 3.0
"""Excess kurtosis of a band: enough to time its impacts, and too much to leave unexplained."""
_LOWEST_ORDER, _LOWEST_PASS_ORDER, _USUAL_ORDER, _HIGHEST_ORDER = 0.3, 2.4, 7.0, 14.0
_USUAL_SHAFT_HZ = 25.0


def _damaging(train: Train) -> bool:
    return train.depth >= _DAMAGE_DEPTH and train.harmonics >= 3


def _growth(train: Train, demodulator: Demodulator, rates: Rates, baseline: Baseline | None) -> float | None:
    """The power of the impacts against that of the same lines, or of the noise there, in the baseline."""
    band = train.modulation.band
    if baseline is None or not baseline.shaft_hz or band.high_hz > 0.501 * baseline.channel.rate_hz:
        return None
    rate_hz = train.rate_hz * baseline.shaft_hz / rates.speed.shaft_hz
    earlier = Modulation(baseline.demodulator, band, (HARMONICS + 1) * rate_hz, 1.5 * baseline.shaft_hz)
    places_hz = rate_hz * np.linspace(0.99, 1.01, 5)[:, None] * np.arange(1, HARMONICS + 1)
    depth = np.linalg.norm(earlier.measure(places_hz)[0], axis=1).max()
    before = max(float(depth), 0.02) * baseline.demodulator.rms(band) ** 2
    return float(np.linalg.norm(train.depths)) * demodulator.rms(band) ** 2 / before if before else None


def _is_cage(train: Train) -> bool:
    """A cage knocks, which gives a long row of harmonics. A damaged ball only swells at cage speed."""
    later = train.modulation.depths(train.rate_hz * np.arange(HARMONICS + 1, 2 * HARMONICS + 1))
    return bool(later.all() and np.linalg.norm(later) >= 0.6 * np.linalg.norm(train.depths))


def _blamed(trains: Sequence[Train], rates: Rates) -> list[tuple[str, Train]]:
    """The parts that deep trains point to, leaving out those that are by-products of a deeper one."""
    deep = [train for train in trains if _damaging(train) and not rates.mimic(train, trains)]
    passing = [train for train in deep if train.rate_hz >= _LOWEST_PASS_ORDER * rates.speed.shaft_hz]
    named = [train for train in deep if set(rates.parts(train)) - {"cage"}]
    # Under a heavy rotating load a sideband can just outgrow its line, but not by much.
    named = [train for train in named if not passing or train.depth >= 0.7 * passing[0].depth]
    # Where an inner race's sideband falls on another part's rate, it is still the inner race.
    for train in named[1:]:
        if rates.parts(train) == ["inner_race"] and rates.has_sidebands(train, "inner_race"):
            if abs((train.rate_hz - named[0].rate_hz) / rates.speed.shaft_hz - 1) < 0.03:
                named.insert(0, train)
            break
    blamed: dict[str, Train] = {}
    for train in named:
        if not any(rates.follows_from(train, cause) for cause in blamed.values()):
            parts = rates.parts(train)
            blamed.setdefault(parts[0] if len(parts) == 1 else "bearing", train)
    if blamed:
        return list(blamed.items())
    cages = [train for train in deep if rates.parts(train) == ["cage"] and _is_cage(train)]
    if cages:
        return [("cage", cages[0])]
    # With no name to go by, the rate must be clearly off the shaft's and not a by-product of the supply's.
    supplies = [train for train in trains if rates.on_supply(train.rate_hz) and _damaging(train)]
    for train in passing[:1]:
        on_shaft = rates.on_shaft(train.rate_hz, 0.008 if rates.speed.refined else rates.tolerance)
        if not on_shaft and not any(x.depth > train.depth and rates.follows_from(train, x) for x in supplies):
            return [("bearing", train)]
    return []


def _timed(demodulator: Demodulator, modulations: Sequence[Modulation], rates: Rates) -> Finding | None:
    """A part named from the spacing of impacts whose lines are too smeared to be found."""
    orders = [order for part, order in rates.orders.items() if part != "cage"]
    whitened = [x for x in modulations if x.band.whitening != "none" and x.impulsiveness >= _IMPULSIVE]
    if not orders or not whitened:
        return None
    shaft_hz = rates.speed.shaft_hz
    bursts = bursts_in(
        demodulator, whitened[0].band, 0.75 * min(orders) * shaft_hz, 1.25 * max(orders) * shaft_hz
    )
    if bursts is None or rates.on_shaft(bursts.rate_hz, 0.03):
        return None
    if any(rates.on_supply(x * bursts.rate_hz) for x in np.linspace(0.98, 1.02, 11)):
        return None
    parts = rates.parts_near(bursts.rate_hz, rates.tolerance + 0.015)
    return bursts_finding(parts[0], bursts, rates) if len(parts) == 1 else None


def _doubt(train: Train, trains: Sequence[Train], rates: Rates) -> str | None:
    """What to say of a train that blames nothing, if it rules out "healthy"."""
    parts = [part for part in rates.parts(train) if part != "cage" or _damaging(train)]
    rate, mimic = rate_text(train.rate_hz, rates), rates.mimic(train, trains)
    if parts and mimic and _damaging(train):
        return f"Envelope lines at {rate} fit {line_name(parts[0])}, but cannot be told from {mimic}."
    if parts and not mimic and train.depth >= (_FAINT_DEPTH if train.harmonics >= 3 else _DAMAGE_DEPTH):
        return f"Envelope lines at {rate} fit {line_name(parts[0])}, but are too faint to call damage."
    if not mimic and _damaging(train) and train.rate_hz >= _LOWEST_PASS_ORDER * rates.speed.shaft_hz:
        return f"Something strikes at {rate}, and its source is not clear."
    return None


def check_bearing(
    demodulator: Demodulator, rates: Rates | None, baseline: Baseline | None, progress: Progress
) -> tuple[Check, Band | None]:
    """What the envelopes show, and the band that shows it best. `rates` is None without a speed."""
    shaft_hz = rates.speed.shaft_hz if rates else _USUAL_SHAFT_HZ
    orders = list(rates.orders.values()) if rates else []
    top_hz = min(1.1 * max([_HIGHEST_ORDER, *orders]) * shaft_hz, demodulator.rate_hz / 4)
    searched = list(bands(demodulator, max(orders, default=_USUAL_ORDER) * shaft_hz))
    modulations = []
    for done, band in enumerate(searched):
        progress(done / len(searched), "Searching the envelopes")
        modulations.append(Modulation(demodulator, band, HARMONICS * top_hz, 1.5 * shaft_hz))
    if not modulations:
        return Check(), None
    trains = find_trains(modulations, _LOWEST_ORDER * shaft_hz, top_hz)
    sharpest = max(modulations, key=lambda modulation: modulation.impulsiveness)
    findings: list[Finding] = []
    doubts: list[str] = []
    if rates is None:
        for train in [x for x in trains if _damaging(x) and x.modulation.impulsiveness >= 1][:1]:
            doubts.append(f"Impacts repeat at {rate_text(train.rate_hz, None)}.")
    else:
        for part, train in _blamed(trains, rates):
            growth = _growth(train, demodulator, rates, baseline)
            if growth is not None and growth < _UNCHANGED:
                doubts.append(f"Impacts at {rate_text(train.rate_hz, rates)} are in the baseline too.")
            else:
                findings.append(train_finding(part, train, rates, growth and growth**0.5))
        unnamed = all(finding.fault == "bearing" for finding in findings)
        if unnamed and not doubts and (timed := _timed(demodulator, modulations, rates)):
            findings = [timed]
        for train in trains if not findings and not doubts else ():
            if doubt := _doubt(train, trains, rates):
                growth = _growth(train, demodulator, rates, baseline)
                if growth is None or growth >= _UNCHANGED:
                    return Check(doubts=(doubt,)), train.modulation.band
    if not findings and not doubts and sharpest.impulsiveness >= _KNOCKING:
        band = sharpest.band
        doubts.append(
            f"There are impacts at {band.low_hz:.0f}–{band.high_hz:.0f} Hz (kurtosis "
            f"{sharpest.impulsiveness + 3:.0f}) that keep no bearing's time: a rub, a loose part or dirt."
        )
    return Check(tuple(findings), tuple(doubts)), findings[0].band if findings else sharpest.band
