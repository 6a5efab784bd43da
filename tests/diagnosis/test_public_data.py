"""One set of defaults on real recordings, as published and as a less careful user would bring them."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from tests.diagnosis.cases import CHANGES, PARTS, blind, faults, on_channel, outcome, tally, with_other_runs
from workbench.files import read_dataset


@pytest.fixture(scope="module")
def records(data):
    return cache(lambda name: read_dataset(data / name / "records.csv"))


def test_cwru(records):
    answers = [(recording, blind(recording)) for recording in records("cwru")]
    outcomes = [
        outcome(recording.label, diagnosis) for recording, diagnosis in answers if recording.label in PARTS
    ]
    assert len(outcomes) == 60
    assert outcomes.count("right") >= 46
    assert not {"wrong", "missed"} & set(outcomes)
    assert [diagnosis.findings for recording, diagnosis in answers if recording.label == "healthy"] == [()]


def test_mfpt(records):
    assert tally(records("mfpt")) == {"right": 17}


def test_rotor(records):
    assert len(records("rotor")) == 35
    for recording in records("rotor"):
        assert faults(blind(recording)) == (["unbalance"] if recording.label == "unbalance" else []), (
            recording.name
        )


def test_pump_with_no_baseline_or_bearing(records):
    for chosen in (1, None):
        counts = tally(on_channel(recording, chosen) for recording in records("pump"))
        assert counts["right"] >= 11
        assert set(counts) <= {"right", "inconclusive"}


@pytest.mark.parametrize(("chosen", "least"), [(1, 11), (None, 8)])
def test_a_sound_pump_is_cleared_beside_another_sound_run(records, chosen, least):
    counts = tally(on_channel(recording, chosen) for recording in with_other_runs(records("pump")))
    assert counts.total() == counts["right"] + counts["inconclusive"] == 12
    assert counts["right"] >= least


def test_rotor_on_every_channel(records):
    for recording in records("rotor"):
        diagnosis = blind(on_channel(recording, None))
        assert faults(diagnosis)[:1] == (["unbalance"] if recording.label == "unbalance" else []), (
            recording.name
        )
        assert diagnosis.verdict != "healthy" or recording.label == "healthy"


def test_rotor_bearings(data):
    answers = [(recording, blind(recording)) for recording in read_dataset(data / "rotor" / "bearings.csv")]
    heavy = [each.state for recording, each in answers if recording.columns["severity"] == "heavy"]
    assert len(heavy) == 6
    assert set(heavy) <= {"alert", "danger"}
    assert all(set(faults(each)) <= {recording.label} for recording, each in answers)
    outcomes = [outcome(recording.label, each) for recording, each in answers]
    assert outcomes.count("right") >= 9
    assert "missed" not in outcomes


def test_looseness(records):
    first = Counter((x.label, faults(blind(x))[:1] == ["looseness"]) for x in records("looseness"))
    assert first["looseness", True] >= 0.9 * 59
    assert first["healthy", False] >= 0.95 * 26


@pytest.mark.parametrize("name", ["cwru", "mfpt"])
def test_an_unknown_bearings_damage_is_never_missed_or_misnamed(records, name):
    assert not {"wrong", "missed"} & set(tally(map(CHANGES["no bearing"], records(name))))


def test_ims_from_new_to_standstill(records):
    *running, stopped, also_stopped = records("ims")
    for recording in running:
        snapshot, diagnosis = int(recording.columns["snapshot"]), blind(recording)
        if snapshot < 530:
            assert not diagnosis.findings, snapshot
        elif snapshot >= 600:
            assert faults(diagnosis) == ["outer_race"], snapshot
    assert blind(stopped).stopped
    assert blind(also_stopped).verdict == "inconclusive"


@pytest.mark.parametrize("chosen", [1, 2, 3])
def test_the_other_ims_bearings_are_not_blamed_while_all_are_sound(records, chosen):
    early = [x for x in records("ims") if int(x.columns["snapshot"]) < 530]
    assert len(early) == 53
    assert not any(blind(on_channel(recording, chosen)).findings for recording in early)


@pytest.mark.parametrize("chosen", [0, 2])
def test_a_sound_pump_is_not_blamed_in_any_direction(records, chosen):
    for recording in records("pump"):
        if recording.label == "healthy":
            assert not blind(on_channel(recording, chosen)).findings


@pytest.mark.parametrize("change", list(CHANGES)[1:])
def test_a_poorer_rotor_record_brings_no_wrong_call(records, change):
    counts = tally(map(CHANGES[change], records("rotor")))
    assert counts["wrong"] == 0
    assert counts["right"] >= 18


@pytest.mark.parametrize(("change", "least"), [("first two seconds", 44), ("decimated to 4 kHz", 32)])
def test_a_poorer_cwru_record_brings_no_wrong_call(records, change, least):
    counts = tally(map(CHANGES[change], records("cwru")))
    assert counts["wrong"] == 0
    assert counts["right"] >= least


def test_a_nameplate_speed_on_an_inverter_leaves_no_damage_healthy_and_seldom_misnames_it(records):
    counts = tally(replace(each, rpm=1.5 * each.rpm) for each in records("mfpt") if each.label != "healthy")
    assert counts["missed"] == 0
    assert counts["wrong"] <= 1


@pytest.mark.parametrize("times", [0.92, 1.05, 1.08])
def test_a_speed_that_another_line_seems_to_confirm_leaves_no_damage_healthy(records, times):
    damaged = [each for each in records("cwru") if each.label != "healthy"]
    damaged += [each for each in records("ims")[:-2] if int(each.columns["snapshot"]) >= 600]
    verdicts = {blind(replace(each, rpm=times * each.rpm)).verdict for each in damaged}
    assert verdicts == {"fault", "inconclusive"}
