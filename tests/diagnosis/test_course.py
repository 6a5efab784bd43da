"""Every second of every channel is judged."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from tests.diagnosis.cases import SKF_6205, faults
from tests.diagnosis.signals import RATE_HZ, Rig
from workbench.diagnosis.analysis import Analysis
from workbench.diagnosis.diagnose import diagnose, first_look


@pytest.mark.parametrize(
    ("seconds", "start_s", "stop_s"), [(6, 5.5, 6), (6, 0, 0.6), (90, 71, 73), (90, 40, 90)]
)
@pytest.mark.parametrize("peak_g", [0.2, 3])
def test_damage_in_any_part_is_found_with_its_start(seconds, start_s, stop_s, peak_g):
    rig = Rig(seconds=seconds)
    damage = rig.impacts(SKF_6205.bpfo, peak_g) * rig.between(start_s, stop_s)
    diagnosis = diagnose(rig.recording(rig.sound() + damage))
    assert (faults(diagnosis), diagnosis.state) == (["outer_race"], "alert")
    assert diagnosis.findings[0].start_s == pytest.approx(start_s, abs=0.2)
    assert diagnosis.start_s < stop_s
    assert diagnosis.stop_s > start_s


def test_a_louder_but_harmless_stretch_hides_no_damage_elsewhere():
    rig = Rig(seconds=90)
    damage = rig.impacts(SKF_6205.bpfo, 0.2) * rig.between(80)
    samples = rig.sound() + rig.noise(0.03) * rig.between(10, 35) + damage
    assert faults(diagnose(rig.recording(samples))) == ["outer_race"]


@pytest.mark.parametrize("seconds", [8, 70])
def test_late_unbalance_sets_the_level_and_the_state(seconds):
    rig = Rig(seconds=seconds)
    diagnosis = diagnose(rig.recording(rig.sound() + rig.line(1, 8) * rig.between(seconds - 2)))
    assert (faults(diagnosis), diagnosis.state, diagnosis.severity.zone) == (["unbalance"], "danger", "D")
    assert diagnosis.severity.velocity_rms_mm_s == pytest.approx(8.8, rel=0.05)
    assert f"It starts {seconds - 2}." in diagnosis.findings[0].evidence


@pytest.mark.parametrize("seed", range(3))
def test_a_long_sound_record_is_healthy(seed):
    assert diagnose(Rig(1000 + 700 * seed, 70, seed).recording()).verdict == "healthy"


def test_damage_on_one_of_several_channels_is_found_there():
    rig = Rig()
    axes = {"x": rig.sound(), "y": rig.sound(), "z": rig.sound() + rig.impacts(SKF_6205.bpfi)}
    diagnosis = diagnose(recording := rig.recording(axes))
    assert [(each.fault, each.channel) for each in diagnosis.findings] == [("inner_race", "z")]
    assert (diagnosis.channel, len(diagnosis.channels)) == ("z", 3)
    assert diagnose(replace(recording, only_chosen=True)).verdict == "healthy"


@pytest.mark.parametrize(
    ("at_s", "verdict"), [([2], "healthy"), ([3.97], "inconclusive"), ([1, 2, 2.7], "inconclusive")]
)
def test_one_knock_is_a_remark_unless_more_may_follow(at_s, verdict):
    rig = Rig()
    diagnosis = diagnose(rig.recording(rig.sound() + rig.knocks(at_s, 3)))
    assert diagnosis.verdict == verdict
    assert any(word in " ".join([diagnosis.headline, *diagnosis.remarks()]) for word in ("knock", "impacts"))


@pytest.mark.parametrize("left_g", [0, 0.0003])
@pytest.mark.parametrize("at_s", [0.15, 0.5, 2.5])
def test_a_cable_that_comes_off_leaves_the_state_unknown(left_g, at_s):
    rig = Rig()
    diagnosis = diagnose(rig.recording(np.where(rig.between(at_s), rig.noise(left_g), rig.sound())))
    assert (diagnosis.verdict, diagnosis.state) == ("inconclusive", "unknown")
    assert "drops out" in " ".join([diagnosis.headline, *diagnosis.remarks()])


@pytest.mark.parametrize(("rpm", "seconds", "at_s"), [(600, 2, [0.3, 0.9, 1.5]), (3300, 0.5, [0.42, 0.46])])
def test_a_few_knocks_in_a_short_record_are_not_healthy(rpm, seconds, at_s):
    rig = Rig(rpm, seconds)
    assert diagnose(rig.recording()).verdict == "healthy"
    assert diagnose(rig.recording(rig.sound() + rig.knocks(at_s, 3))).verdict == "inconclusive"


def test_pieces_too_short_to_judge_are_not_cleared():
    recording = Rig(seconds=6).recording()
    gaps = tuple(range(int(3 * RATE_HZ), int(6 * RATE_HZ), 500))
    assert diagnose(recording.with_channel(replace(recording.channel, gaps=gaps))).verdict == "inconclusive"


def test_a_first_look_is_only_for_long_records_and_never_healthy():
    recording = Rig(1500, 20).recording()
    assert first_look(recording) is None
    samples = np.tile(recording.channel.samples.astype(np.float32), 83)
    early = first_look(recording.with_channel(replace(recording.channel, samples=samples)))
    assert (early.verdict, early.state) == ("inconclusive", "normal")
    assert "so far" in early.headline


def test_sensors_that_feel_the_same_events_share_their_searches(monkeypatch):
    monkeypatch.setattr("workbench.diagnosis.analysis._SECONDS_PER_SEARCH", 20.0)
    rig = Rig(seconds=120)
    events = sum(rig.between(start_s, start_s + 2) for start_s in range(30, 110, 4))
    axes = {name: rig.sound() + rig.noise(0.03) * events for name in "xyz"}
    alone, together = (Analysis(rig.recording(each)).rises for each in ({"x": axes["x"]}, axes))
    assert len(alone) == 6
    assert len(together) <= 1.5 * len(alone)

    axes["z"] += rig.impacts(SKF_6205.bpfo, 0.2) * rig.between(115, 118)
    (finding,) = diagnose(rig.recording(axes)).findings
    assert (finding.fault, finding.channel) == ("outer_race", "z")


def test_the_spectra_of_many_stretches_are_not_all_held(monkeypatch):
    rig = Rig(seconds=60)
    samples = rig.sound() + rig.line(1, 8) * rig.between(2, 12) + rig.noise(0.03) * rig.between(48)

    def searched():
        tracemalloc.start()
        analysis = Analysis(rig.recording(samples))
        trains = [len(each.channels[0].trains) for each in analysis.each_stretch()]
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return trains, held, diagnose(analysis)

    trains, held, diagnosis = searched()
    monkeypatch.setattr("workbench.diagnosis.analysis._HELD_SAMPLES", 0)
    trains_again, held_less, diagnosis_again = searched()
    assert len(trains) >= 3
    assert (trains_again, diagnosis_again) == (trains, diagnosis)
    assert held_less < 0.8 * held
