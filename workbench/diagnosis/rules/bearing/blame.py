"""Which parts of a bearing the trains of impacts point to."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.diagnosis.measures.trains import DAMAGE_DEPTH, HARMONICS, Train
from workbench.diagnosis.overlays import line_name
from workbench.diagnosis.result import Doubt
from workbench.diagnosis.rules.bearing.sources import SIDEBANDS, SLIP, Rates, is_hum
from workbench.diagnosis.rules.impacts import KNOCKING, is_plain
from workbench.diagnosis.severity import State

_UNNAMED_DEPTH = 0.6
_SOLE_DEPTH = 2.2
"""Knocks that leave next to nothing of a band's power to any others."""
_SECOND_DEPTH = 0.7
"""The second race counts from this depth, however deep the first."""
_FAINT_DEPTH, _FAINT_CAGE_DEPTH = 0.2, 0.3
_NEARLY_DEPTH = 0.4
"""A whole row of harmonics rules out "healthy" from this depth, whatever its rate."""
_EVEN = 0.75
"""Four harmonics that are this alike come of brief knocks, however faint."""
_SHARP, _RATTLING = 0.6, 0.5
_LOWEST_PASS_ORDER = 2.4
"""No bearing's balls pass a point less often than this per turn."""
_LOWEST_BALL_ORDER, _LOWEST_INNER_ORDER = 3.8, 4.2
"""Those of a bearing with seven balls, of a quarter and a fifth of its pitch diameter."""
_CAGE_ORDERS = (0.36, 0.38, 0.4, 0.42, 0.44, 0.46)
_PLAIN_SIDEBANDS = 0.3
_BESIDE_SHAFT = 0.12
"""Further from shaft speed lie the second and third harmonics of a cage."""

_AT = "{rate_hz} ({order:.2f}×)"
_FIT = f"Envelope lines at {_AT} fit {{line}}"
_UNCLEAR = f"Something strikes at {_AT}, and its source is not clear."
_OFF_SPEED = f"Something repeats at {_AT}, just off the shaft's speed, so that speed may be wrong."
_MIMICKED = _FIT + ", but cannot be told from {mimic}."
_CAUSED = _FIT + ", but other impacts may be their cause."
FAINT = _FIT + ", but are too faint to call damage."


class Blamed(NamedTuple):
    """The part is "bearing" where it cannot be named."""

    part: str
    train: Train
    rates: Rates


def _passing(train: Train, rates: Rates) -> bool:
    return rates.order(train.rate_hz) >= _LOWEST_PASS_ORDER


def other_part_knocks(trains: Sequence[Train], rates: Rates) -> bool:
    """Whether a gear's shaft, a belt or something else that is slow knocks. Whitening smears such knocks."""
    knocks = (x for x in trains if x.damaging and not x.whitened and x.modulation.impulsiveness >= KNOCKING)
    return any(
        rates.other_part(x.rate_hz, SLIP / 2, x) or (x.depth >= _SOLE_DEPTH and not _passing(x, rates))
        for x in knocks
        if x.sharpness >= _SHARP
    )


def _is_half(train: Train) -> bool:
    """Whether it is little but a row at twice its rate, which gives it every second line."""
    return bool(train.depths[0] < train.depths[1] / 3)


def _suspects(trains: Sequence[Train], rates: Rates) -> list[Train]:
    """The deep trains that are neither the shaft's nor the supply's."""
    deep = [train for train in trains if train.damaging]
    mimics = [x for x in trains if x.depth >= DAMAGE_DEPTH and rates.mimic(x, trains)]
    slow = [x for x in deep if x.sharpness >= _SHARP and rates.order(x.rate_hz) < 1 and not rates.parts(x)]
    # Whitening takes out a knock that keeps exact time, and leaves its aliases to pass for trains.
    knocking = any(x.damaging and not x.whitened and x.modulation.impulsiveness >= 1.5 for x in mimics + slow)
    # A loose part knocks not quite once per turn, so its harmonics lie a little off the whole orders.
    loose = (x for x in deep if 0.015 < abs(rates.order(x.rate_hz) - 1) < 0.05 and x.sharpness >= _RATTLING)
    rattle = max((x.depth for x in loose if x.modulation.impulsiveness >= KNOCKING), default=0.0)
    mimics += [x for x in deep if x.depth < rattle and rates.on_shaft(x.rate_hz, 1.5 * SLIP)]
    return [
        train
        for train in deep
        if not (knocking and train.whitened)
        and not any(x.depth >= train.depth and abs(x.rate_hz / train.rate_hz - 1) < 0.01 for x in mimics)
    ]


def _named(suspects: Sequence[Train], rates: Rates) -> dict[str, Train]:
    """The races and balls that strike, leaving out lines that are by-products of deeper ones."""
    deepest = next((train for train in suspects if _passing(train, rates)), None)

    def stands_alone(train: Train) -> bool:
        # Under a heavy rotating load a sideband can just outgrow its line, but not by much.
        if deepest is None or train.depth >= 0.7 * deepest.depth:
            return True
        other_race = {*rates.parts(deepest), *rates.parts(train)} == {"outer_race", "inner_race"}
        # One race's rate is often 1.5 times the other's, and then borrows every second harmonic from it.
        whole_row = train.depths.all() and train.depths[0::2].sum() >= 0.6 * train.depths[1::2].sum()
        return other_race and train.depth >= _SECOND_DEPTH and bool(whole_row)

    named = [train for train in suspects if set(rates.parts(train)) - {"cage"} and stands_alone(train)]

    def flanks_inner_race(train: Train) -> bool:
        above = (other for other in named if abs(rates.order(other.rate_hz - train.rate_hz) - 1) < 0.03)
        return any(rates.parts(x) == ["inner_race"] and rates.has_sidebands(x, "inner_race") for x in above)

    blamed: dict[str, Train] = {}
    for train in named:
        if not flanks_inner_race(train) and not any(rates.follows_from(train, x) for x in blamed.values()):
            parts = rates.parts(train)
            blamed.setdefault(parts[0] if len(parts) == 1 else _by_sidebands(train, rates), train)
    return blamed


def _by_sidebands(train: Train, rates: Rates) -> str:
    """The race that strikes, where the bearing's orders are unknown and the sidebands and the rate agree.

    An inner race passes through the load zone once per turn. A rotating load flanks an outer race's lines
    in the same way, and a light one leaves an inner race's bare, so sidebands alone are not enough.
    """
    if (rates.known and not rates.estimate) or rates.running.rival_rpm or not rates.speed.refined:
        return "bearing"
    order, at_shaft = rates.order(train.rate_hz), train.sidebands(rates.speed.shaft_hz)
    at_cage = max(train.sidebands(each * rates.speed.shaft_hz) for each in _CAGE_ORDERS)
    if order >= _LOWEST_INNER_ORDER and at_shaft >= max(_PLAIN_SIDEBANDS, at_cage):
        return "inner_race"
    bare = at_shaft < _PLAIN_SIDEBANDS and at_cage < SIDEBANDS
    return (
        "outer_race"
        if bare and order < _LOWEST_BALL_ORDER and len(rates.running.shaft_speeds) == 1
        else "bearing"
    )


def _blame_one(trains: Sequence[Train], rates: Rates) -> dict[str, Train]:
    """Each damaged part of one bearing, with its train."""
    suspects = _suspects(trains, rates)
    if named := _named(suspects, rates):
        return named
    # While the speed is in doubt, a knock in each turn may lie at the cage's rate.
    for train in () if rates.running.rival_rpm else suspects:
        # A cage knocks, which gives a long row of harmonics. A damaged ball only swells at cage speed.
        # Low lines that beat can give such a row too, but with a kurtosis below that of noise.
        knocks = train.sharpness >= _SHARP and train.modulation.impulsiveness > 0 and not _is_half(train)
        if rates.parts(train) == ["cage"] and knocks:
            return {"cage": train}
    # With no name to go by, a train must be deeper, well clear of the shaft's and no echo of the supply's.
    deepest = next((train for train in suspects if _passing(train, rates)), None)
    if deepest is None or deepest.depth < _UNNAMED_DEPTH or _is_half(deepest):
        return {}
    hums = (other for other in trains if other.depth > deepest.depth and rates.on_supply(other.rate_hz))
    on_shaft = rates.on_shaft(deepest.rate_hz, 0.008 if rates.speed.refined else rates.tolerance)
    if on_shaft or any(rates.follows_from(deepest, hum) for hum in hums):
        return {}
    return {_by_sidebands(deepest, rates): deepest}


def _misfit(blamed: Blamed) -> float:
    part, train, rates = blamed
    return abs(rates.order(train.rate_hz) / rates.orders[part] - 1) if part in rates.orders else 1.0


def blame(trains: Sequence[Train], bearings: Sequence[Rates]) -> list[Blamed]:
    """Each damaged part of any of the bearings, deepest first.

    Impacts that fit several go to the bearing at the sensor, or else to the one that they fit best.
    """
    every = [Blamed(part, x, rates) for rates in bearings for part, x in _blame_one(trains, rates).items()]
    candidates = [each for each in every if each.part != "bearing"] or every
    candidates.sort(key=lambda x: (-x.train.depth, x.rates.shaft != x.rates.running.shaft, _misfit(x)))
    kept: list[Blamed] = []
    for each in candidates:
        others = (other for other in kept if other.rates is not each.rates)
        if not any(x.part == "bearing" or x.rates.follows_from(each.train, x.train) for x in others):
            kept.append(each)
    return kept


def carried_by_cage(trains: Sequence[Train], rates: Rates) -> Train | None:
    """The deepest train, if it is plain impacts that swell once or twice per turn of the cage."""
    if not trains or not rates.speed.refined or rates.estimate:
        return None
    train = trains[0]
    swells = any("cage" in rates.parts_near(train.rate_hz / k, SLIP) for k in (1, 2))
    plain = train.depth >= DAMAGE_DEPTH and train.modulation.impulsiveness >= KNOCKING
    return train if swells and plain and train.sharpness < _SHARP and not rates.mimic(train, trains) else None


def _strikes_unexplained(train: Train, trains: Sequence[Train], rates: Rates, mimic: str | None) -> bool:
    """Whether impacts that fit no stated part may still be a bearing's.

    A slower shaft that is not stated, or a wrong speed, puts them at any order. That may be a whole one,
    where a cage's line was taken for the shaft's.
    """
    passing, strikes = _passing(train, rates), not is_hum(train, trains)
    if passing and strikes:
        stated = mimic and (rates.other_part(train.rate_hz, SLIP, train) or rates.on_supply(train.rate_hz))
        nearly = train.harmonics == HARMONICS and train.depth >= _NEARLY_DEPTH
        return not stated and (train.damaging or nearly)
    return not mimic and train.damaging and (passing or strikes)


def _belies_speed(train: Train, trains: Sequence[Train], rates: Rates) -> bool:
    """Whether it is the true turning of a shaft whose speed was read from another line."""
    off = abs(rates.order(train.rate_hz) - 1)
    beside = max(SLIP, rates.order(rates.resolution_hz)) < off < _BESIDE_SHAFT
    if not beside or rates.running.profile or not rates.speed.refined:
        return False
    on_shaft = (x for x in trains if abs(rates.order(x.rate_hz) - 1) <= SLIP)
    return train.harmonics >= 3 and train.depth > max([_FAINT_CAGE_DEPTH, *(x.depth for x in on_shaft)])


def doubt_about(train: Train, trains: Sequence[Train], rates: Rates) -> Doubt | None:
    """What to say of a train that blames nothing, if it rules out "healthy"."""
    # Sound cages swell, which gives no row of even harmonics.
    ticks = train.depths.min() >= _EVEN * train.depths.max()
    knocks = train.damaging or ticks or (train.depth >= _FAINT_CAGE_DEPTH and train.sharpness >= _SHARP)
    parts = [line_name(part) for part in rates.parts(train) if part != "cage" or knocks]
    mimic = rates.mimic(train, trains)
    anywhere = not (rates.known and rates.speed.refined) and _passing(train, rates)
    if not parts and anywhere and not (mimic and is_hum(train, trains)):
        parts = ["a bearing"]
    words: str | None
    if not parts and _strikes_unexplained(train, trains, rates, mimic):
        words = _UNCLEAR
    elif not parts:
        words = _OFF_SPEED if not mimic and _belies_speed(train, trains, rates) else None
    elif mimic:
        words = _MIMICKED if train.damaging else None
    elif train.damaging:
        words = _CAUSED
    elif rates.on_supply(train.rate_hz, harmonics=(3,)):
        words = None
    else:
        least = _EVEN * _FAINT_DEPTH if ticks else _FAINT_DEPTH if train.harmonics >= 3 else DAMAGE_DEPTH
        words = FAINT if train.depth >= least else None
    values = {"rate_hz": train.rate_hz, "order": rates.order(train.rate_hz)}
    names = {"line": parts[0] if parts else "", "mimic": mimic or ""}
    # Plain impacts at a bearing's rate would be an alarm with a name, and are one without.
    fast = _passing(train, rates) or (not rates.speed.refined and not mimic)
    state: State = "alert" if fast and is_plain(train, trains) else "normal"
    return Doubt(words, values, names, state, band=train.modulation.band) if words else None
