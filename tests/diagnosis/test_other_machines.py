"""Machines that are not the usual one: odd bearings, two faults at once, sleeve bearings and inverters."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import butter, sosfilt

from tests.diagnosis.cases import faults, random_motor
from tests.diagnosis.signals import RATE_HZ, RIGID, Rig
from workbench.core.bearing import Bearing
from workbench.core.recording import Channel
from workbench.core.shafts import Gear, Shaft
from workbench.diagnosis.analysis import Analysis
from workbench.diagnosis.diagnose import diagnose
from workbench.diagnosis.measures.spikes import logger_spikes
from workbench.diagnosis.measures.trains import Train
from workbench.diagnosis.rules.bearing.blame import blame
from workbench.diagnosis.rules.bearing.sources import bearing_rates

NEAR_WHOLE = Bearing(5.03, 6.97, 3.01, 0.419)


@pytest.mark.parametrize(("bearing", "named"), [(NEAR_WHOLE, ["outer_race"]), (None, [])])
def test_plain_impacts_just_off_a_whole_order_are_an_alarm_and_named_if_the_orders_are_known(bearing, named):
    rig = Rig()
    diagnosis = diagnose(rig.recording(rig.sound() + rig.impacts(5.012), bearing=bearing))
    assert (faults(diagnosis), diagnosis.state) == (named, "alert")


@pytest.mark.parametrize(("order", "rpm"), [(5.0, 1455), (5.03, None), (5.03, 60 * 100 / 5.03)])
def test_plain_impacts_are_an_alarm_though_they_cannot_be_named(order, rpm):
    rig = Rig(rpm or 1455)
    samples = rig.sound(noise_g=0.004) + rig.impacts(order, 0.1)
    diagnosis = diagnose(rig.recording(samples, bearing=NEAR_WHOLE, rpm=rpm))
    assert (diagnosis.verdict, diagnosis.state) == ("inconclusive", "alert")


def test_a_nameplate_speed_names_no_part_where_another_fits_the_true_speed():
    rig = Rig(1455 * 4.7 / 7)
    recording = rig.recording(rig.sound() + rig.impacts(7.0), rpm=1455, bearing=Bearing(4.7, 7.0))
    assert faults(diagnose(recording)) == ["bearing"]


def test_a_part_that_rattles_a_little_faster_than_the_shaft_is_not_the_bearing():
    rig = Rig()
    samples = rig.sound() + rig.impacts(1.0, 1.5) + rig.impacts(1.022, 1.5)
    diagnosis = diagnose(rig.recording(samples, bearing=Bearing(3.05, 4.95, 1.99, 0.381)))
    assert (faults(diagnosis), diagnosis.state) == ([], "alert")


def test_both_races_are_named():
    rig = Rig()
    samples = rig.sound() + rig.impacts(3.05, 1.0) + rig.impacts(4.78, 0.62)
    assert faults(diagnose(rig.recording(samples, bearing=Bearing(3.05, 4.78)))) == [
        "outer_race",
        "inner_race",
    ]


def test_misalignment_is_named_beside_unbalance():
    rig = Rig()
    sizes = {"horizontal": {1: 9, 2: 2}, "vertical": {1: 7, 2: 2}, "axial": {1: 2, 2: 7}}
    recording = rig.recording({name: rig.lines(each) + rig.noise(0.02) for name, each in sizes.items()})
    assert sorted(faults(diagnose(recording))) == ["misalignment", "unbalance"]


def test_unbalance_at_twice_the_stated_speed_is_not_misalignment():
    rig = Rig(2910)
    diagnosis = diagnose(rig.recording(rig.sound(8), rpm=1455))
    assert (faults(diagnosis), diagnosis.state) == ([], "danger")


def test_a_sound_axial_reading_is_healthy_with_balance_unchecked():
    rig = Rig()
    diagnosis = diagnose(rig.recording({"axial": rig.sound()}))
    assert diagnosis.verdict == "healthy"
    assert any(each.startswith("Unbalance") for each in diagnosis.unchecked)


@pytest.mark.parametrize(("seconds", "mm_s", "state"), [(4, 1.8, "normal"), (1, 8, "danger")])
def test_oil_whirl_is_neither_healthy_nor_a_rub(seconds, mm_s, state):
    rig = Rig(seconds=seconds)
    diagnosis = diagnose(rig.recording(rig.sound() + rig.line(0.46, mm_s), bearing=None))
    assert (diagnosis.verdict, diagnosis.state) == ("inconclusive", state)
    assert any("oil whirl" in each.explain() for each in diagnosis.doubts)


def test_a_line_under_half_speed_that_the_baseline_has_is_no_whirl():
    rig = Rig()
    earlier, now = (rig.recording(rig.sound() + rig.line(0.46, 1.8)) for _ in range(2))
    assert diagnose(replace(now, baseline=earlier)).verdict == "healthy"


def test_an_inverters_tones_leave_an_unknown_bearing_healthy():
    rig = Rig(1100)
    tones = sum(rig.hum(4000 + 2 * side * 37.3, 0.2 / (1 + abs(side))) for side in range(-3, 4))
    assert diagnose(rig.recording(rig.sound() + tones, bearing=None)).verdict == "healthy"


def test_an_eccentric_gear_is_not_also_unbalance():
    rig, idler = Rig(), 23 / 47
    machine = replace(RIGID, shafts=(Shaft("motor"), Shaft("idler", drive=Gear(23, 47))))

    def gearbox(run_out):
        mesh = rig.line(23, 0.8) * (1 + run_out * np.cos(2 * np.pi * idler * rig.turns))
        return rig.recording(rig.sound() + mesh + rig.line(idler, 2 * run_out), machine=machine, bearing=None)

    assert faults(diagnose(replace(gearbox(0.7), baseline=gearbox(0.05)))) == ["gear"]


def test_a_current_lends_its_speed_to_the_vibration():
    rig = Rig(seconds=10)
    amperes = rig.hum(50, 20) + rig.hum(50 - 24.25, 0.06) + rig.hum(50 + 24.25, 0.06) + rig.noise(0.01)
    recording = rig.recording(
        rig.sound() + rig.impacts(3.585),
        others=[Channel("clamp", amperes, RATE_HZ, "A")],
        rpm=None,
        machine=replace(RIGID, poles=4),
    )
    diagnosis = diagnose(recording)
    assert (faults(diagnosis), diagnosis.speed.rpm) == (["outer_race"], pytest.approx(1455, abs=1))


def test_a_machine_that_coasts_to_a_stop_has_not_lost_its_cable():
    rig = Rig(seconds=8)
    diagnosis = diagnose(rig.recording(rig.sound() * np.clip((6.4 - rig.time_s) / 1.5, 0.001, 1)))
    assert diagnosis.state == "normal"


def test_an_inner_races_sidebands_show_the_speed_where_the_shaft_has_no_line():
    rig = Rig(1455 * 3.585 / 5.415)
    samples = rig.impacts(5.415) * (1 + 0.8 * np.cos(2 * np.pi * rig.turns)) + rig.noise(0.02)
    (finding,) = diagnose(rig.recording(samples, rpm=1455)).findings
    assert (finding.fault, finding.values["seen_rpm"]) == ("bearing", pytest.approx(rig.rpm, rel=0.01))


@pytest.mark.parametrize("order", [0.7, 1.6, 2.15])
def test_impacts_slower_than_any_bearing_of_the_stated_shaft_are_not_healthy(order):
    rig = Rig()
    samples = rig.sound() + rig.impacts(order, 0.1)
    assert diagnose(rig.recording(samples)).verdict == "inconclusive"


def test_faint_but_even_knocks_of_a_cage_are_not_healthy():
    assert diagnose(random_motor("cage", 1018)).verdict == "inconclusive"


def test_a_brief_heavy_shaking_is_not_healthy_and_is_an_alarm_if_the_record_ends_in_it():
    rig = Rig(2950)
    within, at_end = (
        diagnose(rig.recording(rig.sound() + rig.line(1, 12) * rig.between(start_s, start_s + 0.35)))
        for start_s in (1.5, 3.66)
    )
    assert within.verdict != "healthy"
    assert at_end.state == "danger"


def test_a_huge_tone_above_the_band_of_the_velocity_is_an_alarm():
    rig = Rig()
    assert diagnose(rig.recording(rig.sound() + rig.hum(1430, 12))).state == "danger"


def test_only_a_baseline_clears_a_very_rough_machine():
    rig = Rig()
    earlier, now = (
        rig.recording(rig.sound() + 0.8 * np.diff(rig.noise(1), 2, prepend=[0, 0])) for _ in range(2)
    )
    assert [diagnose(replace(now, baseline=x)).verdict for x in (None, earlier)] == [
        "inconclusive",
        "healthy",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_impacts_that_keep_time_with_a_shaft_that_wanders_are_not_a_bearings(seed):
    rig = Rig(2950, seed=seed, ramp=1.006)
    assert faults(diagnose(rig.recording(rig.sound() + rig.impacts(7.0), bearing=None))) == []


def test_a_short_records_second_harmonic_is_told_from_the_mains_by_its_peak():
    rig = Rig(1485, seconds=1)
    assert faults(diagnose(rig.recording(rig.sound() + rig.line(2, 7)))) == ["misalignment"]
    assert "misalignment" not in faults(diagnose(rig.recording(rig.sound() + rig.hum(50, 0.32))))


def test_a_loggers_spikes_are_found_whatever_the_length_of_its_blocks():
    rig = Rig()
    for block in (20, 40, 128):
        samples = rig.sound()
        samples[1::block] += 0.6
        assert len(logger_spikes(samples)) == pytest.approx(len(samples) / block, abs=2)


@pytest.mark.parametrize("seed", range(3))
def test_the_knock_of_a_slower_shaft_that_is_not_stated_is_no_ball(seed):
    rig = Rig(1740, 8, seed)
    knocks = rig.knocks(np.arange(0.05, 8, 71 / 19 / 29), 2)
    assert (
        faults(diagnose(rig.recording(rig.sound() + knocks, bearing=Bearing(2.46, 4.54, 1.54, 0.35)))) == []
    )


def test_twice_line_frequency_keeps_its_whole_size_beside_a_harmonic():
    rig = Rig(989, seconds=2)
    (finding,) = diagnose(rig.recording(rig.sound() + rig.hum(100, 0.544))).findings
    assert (finding.fault, finding.values["line_mm_s"]) == ("electrical", pytest.approx(6, rel=0.05))


def test_a_row_at_one_and_a_half_times_the_outer_races_rate_is_not_the_inner_race():
    rig = Rig()
    (rates,) = bearing_rates(Analysis(rig.recording()).stretches[0].running, 0.25)
    band = Analysis(rig.recording()).stretches[0].channels[0].modulations[0]
    outer = Train(3.57 * 24.25, np.array([2.1, 2.0, 1.8, 1.6]), band)
    ghost = Train(1.5 * outer.rate_hz, np.array([0.24, 1.64, 0.18, 1.27]), band)
    assert [each.part for each in blame([outer, ghost], [rates])] == ["outer_race"]


def test_a_shaft_at_the_mains_frequency_is_no_dead_sensor_if_its_housing_is_quiet_low_down():
    rig = Rig(3000)
    noise = sosfilt(butter(2, 200, "high", fs=RATE_HZ, output="sos"), rig.noise(0.03))
    assert diagnose(rig.recording(rig.sound(noise_g=0.005) + noise)).verdict == "healthy"
    assert diagnose(rig.recording(rig.hum(50, 0.03) + rig.hum(150, 0.01) + noise)).verdict == "inconclusive"
    assert diagnose(rig.recording(rig.sound(noise_g=0.03))).state == "unknown"


@pytest.mark.parametrize("rpm", [1500, 3600])
def test_axial_misalignment_is_named_though_its_line_lies_on_the_mains(rpm):
    rig = Rig(rpm)
    channels = {"horizontal": rig.sound(), "axial": rig.sound(5) + rig.line(2, 7)}
    assert faults(diagnose(rig.recording(channels))) == ["misalignment"]


def test_a_row_at_the_cages_rate_with_no_impacts_in_it_is_no_cage():
    rig = Rig()
    stretch = Analysis(rig.recording(rig.sound() + rig.impacts(0.398))).stretches[0]
    rates, knock = bearing_rates(stretch.running, 0.25), stretch.channels[0].trains[0]
    beat = replace(knock, modulation=replace(knock.modulation, impulsiveness=-0.2))
    half = replace(knock, depths=np.array([0.2, 1.9, 0.1, 1.8]))
    assert [[each.part for each in blame([x], rates)] for x in (knock, beat, half)] == [["cage"], [], []]


@pytest.mark.parametrize("order", [6, 8, 12])
def test_impacts_on_a_whole_order_that_no_stated_part_has_are_not_healthy(order):
    rig = Rig()
    diagnosis = diagnose(rig.recording(rig.sound() + rig.impacts(order, 0.08)))
    assert (diagnosis.verdict, diagnosis.doubts[0].values["order"]) == (
        "inconclusive",
        pytest.approx(order, rel=0.005),
    )


@pytest.mark.parametrize(
    ("order", "verdict"), [(1, "healthy"), (0.94, "inconclusive"), (1.07, "inconclusive")]
)
def test_a_swell_beside_the_shafts_speed_puts_that_speed_in_doubt(order, verdict):
    rig = Rig()
    swell = 1 + 0.5 * np.cos(np.pi * order * rig.turns) ** 16
    diagnosis = diagnose(rig.recording(rig.sound(noise_g=0) + rig.noise(0.02) * swell))
    assert diagnosis.verdict == verdict
    assert ("speed may be wrong" in diagnosis.headline) == (order != 1)
