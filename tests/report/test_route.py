"""What reports say, read back from their PDFs."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.diagnosis.cases import recording_of
from tests.diagnosis.signals import Rig
from tests.diagnosis.test_diagnose import running, sine
from tests.report.pages import page_texts, pixels
from tests.store.histories import FAILING, day, filled, new_point, recorded, tree
from workbench.core.display import METRIC, Display
from workbench.core.machine import Machine
from workbench.files.tables.sheet import read_sheet
from workbench.gui import style
from workbench.plots.theme import GOOD
from workbench.report.content import recording_chapter
from workbench.report.gathering import select, stored_chapters
from workbench.report.paper import write_pdf
from workbench.report.route import report_blocks
from workbench.report.spreadsheet import write_levels
from workbench.simulate import CURRENTS, THREE_AXES, Driven, Motor, Supply, Sweep, simulate
from workbench.simulate.rigs import FAN, GEARBOX
from workbench.store import History
from workbench.store.entries import Event
from workbench.store.events import save_event
from workbench.store.filing import file_recording
from workbench.store.judging import load_timeline, settle
from workbench.store.opinions import Opinion, save_opinion

BROKEN_BARS = Motor(1755, supply=Supply(rms_a=36, poles=4, rotor_bars=0.02))


@pytest.fixture
def history(tmp_path):
    with History(tmp_path / "machines") as opened:
        yield opened


@pytest.fixture
def read(qapp, tmp_path):
    """The pages of the report of a history, or of a recording."""

    def pages(subject, display=METRIC):
        if isinstance(subject, History):
            settle(subject)
            chapters = stored_chapters(subject, select(subject))
        else:
            chapters = [recording_chapter(subject)]
        write_pdf(tmp_path / "a.pdf", report_blocks(chapters, display), display=display)
        return page_texts(tmp_path / "a.pdf")

    return pages


def has_green(tmp_path):
    green = list(bytes.fromhex(GOOD[1:]))
    return (np.abs(pixels(tmp_path / "a.pdf", 1) - green).max(axis=2) < 25).any()


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def shaking(number, mm_s):
    """A steady line at no order of the shaft."""
    recording = recorded(number)
    channel = recording.channel
    radians = 2 * np.pi * 47.3
    size_g = mm_s * np.sqrt(2) * radians / 9806.65
    line = size_g * np.sin(radians * np.arange(len(channel.samples)) / channel.rate_hz)
    return recording.with_channel(replace(channel, samples=(channel.samples + line).astype(np.float32)))


@pytest.mark.parametrize(("count", "state", "times"), [(6, "Alert", 1), (7, "Danger", 0)])
def test_an_alarm_gives_one_answer_on_when_to_measure_again(history, read, count, state, times):
    filled(history, damage=FAILING[:count])
    (page,) = read(history)
    assert f"{state} · Outer-race damage" in page
    assert page.lower().count("measure again") == times
    assert "Replace the bearing." in page


@pytest.mark.parametrize("standstill", [False, True])
def test_a_repair_is_to_be_checked_and_not_ordered_again(history, read, standstill):
    point_id = filled(history)
    if standstill:
        file_recording(history, point_id, replace(recorded(7), rpm=0.0))
    with history.writing() as db:
        save_event(db, Event(1, day(8), "repair", "New bearing"))
    text = " ".join(read(history))
    assert "DE: Repaired on 2024-01-09, not yet checked" in text
    assert "Before the repair: Outer-race" in text
    assert "check the repair" in text and "Replace the bearing" not in text
    file_recording(history, point_id, recorded(9))
    assert "DE: Normal since 2024-01-10" in read(history)[0]


def test_a_sound_point_does_not_clear_a_machine_that_shakes_steadily_at_another(history, read):
    filled(history, ("Works", "Pump", "DE"), (0, 0))
    point_id = new_point(history, ("Works", "Pump", "NDE"))
    for number in range(3):
        file_recording(history, point_id, shaking(number, 10))
    page = read(history)[0]
    assert tree(history)[0].children[0].condition.state == "danger"
    assert in_order(page, "Danger · ", "NDE: Danger since", "Velocity 10 mm/s rms", "Healthy")
    assert page.count("Healthy") == 1


def test_green_is_only_for_healthy(history, read, tmp_path):
    read(recorded(0))
    assert has_green(tmp_path)
    point_id = new_point(history)
    for number in range(3):
        file_recording(history, point_id, recorded(number, rate_hz=1000.0))
    assert "Cannot tell" in read(history)[0]
    assert not has_green(tmp_path)


def test_a_file_s_warnings_are_given_even_for_a_machine_that_gets_no_plots(history, read):
    warned = replace(recorded(0), warnings=("Row 7 was left out.",))
    assert "Row 7 was left out." in read(warned)[0]
    filled(history, ("Works", "Fan", "DE"), (0,))
    file_recording(history, new_point(history), warned)
    assert "Row 7 was left out." in read(history)[1]


def test_every_point_in_alarm_has_its_value_and_marked_lines(history, read):
    points = {"DE": ("outer_race", "BPFO"), "NDE": ("inner_race", "BPFI")}
    for name, (race, _) in points.items():
        file_recording(history, new_point(history, ("Works", "Pump", name)), recorded(0, **{f"{race}_g": 1}))
    text = " ".join(read(history))
    for name, (race, label) in points.items():
        level = load_timeline(history, 1 + list(points).index(name)).judgements[0].levels[race]
        assert re.search(rf"\b{name}: \w+ since [^·]+· \w+-race line {level.value:.3g} g rms", text)
        assert f"2×{label}" in text
    assert text.count("Envelope of") == 2


def test_a_route_opens_with_what_needs_action_and_keeps_acknowledged_alarms(history, read):
    filled(history, ("Works", "A sound", "DE"), (0,))
    filled(history, ("Works", "B rattling", "DE"), (0,))
    seen = filled(history, ("Works", "C seen", "DE"), FAILING[:6])
    filled(history, ("Works", "D alert", "DE"), FAILING[:6])
    filled(history, ("Works", "E danger", "DE"))
    for number in range(20):
        new_point(history, ("Works", f"Spare {number}", "DE"))
    last = load_timeline(history, seen).measurements[-1].id
    with history.writing() as db:
        save_event(db, Event(3, day(9), "acknowledgement", "Part ordered", seen, 0, "Planner", last))
        save_opinion(db, Opinion(2, day(9), "Guard rattles", "medium", "Refit it"))
    first, *others = read(history)
    assert "1 in danger" in first and "2 in alert" in first and "20 not measured" in first
    names = (
        "E danger",
        "D alert",
        "C seen",
        "Acknowledged 2024-01-10 by Planner: Part ordered",
        "B rattling",
    )
    assert in_order(first, "Needs action", *names, "A sound", "Not measured", "Spare 19")
    assert len(others) == 4 and "Spare" not in " ".join(others)
    assert "Part ordered" in others[2]


def test_the_analyst_stands_above_the_program_and_notes_are_whole(history, read):
    filled(history)
    note = "The grease was dark, and " + "the guard rattled, " * 40 + "so both were changed."
    with history.writing() as db:
        save_opinion(db, Opinion(1, day(2), "Fluting", "high", "Fit an earthing brush", "The route analyst"))
        save_event(db, Event(1, day(3), "note", note))
    text = " ".join(read(history))
    own = ("The route analyst", "Fluting", "High: within weeks", "Fit an earthing brush")
    assert in_order(text, *own, "before the latest measurement", "Outer-race damage", note)


def test_a_finding_names_its_shaft_and_lines_carry_their_source(read):
    (page,) = read(simulate(Motor(driven=Driven(GEARBOX, tooth_g=1)), 3, 12_000, seed=1))
    assert re.search(r"Damaged gear tooth \(\w+\)", page)
    assert re.search(r"Source [^·]*GMF", page)
    assert f"gears {GEARBOX.drive.driving_teeth}:{GEARBOX.drive.driven_teeth}" in page


def test_a_current_has_the_window_s_three_plots(read):
    (page,) = read(simulate(BROKEN_BARS, 8, 2000, seed=1, sensors=CURRENTS))
    for expected in ("rotor bars", "dB re supply line", "LF−PP", "LF+PP", "Line currents", "Park's vector"):
        assert expected in page
    assert "Velocity" not in page


def test_the_lines_of_a_run_up_are_marked_where_the_spectrum_has_them():
    motor = Motor(1200, sweep=Sweep(to_rpm=1800, seconds=4), outer_race_g=1)
    recording = replace(simulate(motor, 4, 12_000, seed=1), rpm=1500)
    marked = recording_chapter(recording).points[0].evidence.spectra[0]
    spectrum, line = marked.spectrum, marked.found[0]
    above_shaft = spectrum.frequencies_hz > 50
    highest_hz = spectrum.frequencies_hz[above_shaft][spectrum.amplitudes[above_shaft].argmax()]
    assert (line.label, highest_hz) == ("BPFO", pytest.approx(line.frequency_hz, abs=0.5))


def test_close_sidebands_get_a_close_up_beside_the_whole_spectrum(read):
    sidebands = sine(26.0, 0.008) + sine(32.4, 0.008)
    cracked = recording_of(
        running(29.2) + sine(29.2, 0.03) + sidebands, rpm=1750, machine=Machine(line_hz=60.0)
    )
    close, whole, _ = recording_chapter(cracked).points[0].evidence.spectra
    assert 15 < close.close_up_hz[0] < 26 and 32.4 < close.close_up_hz[1] < 45
    assert whole.close_up_hz is None
    (page,) = read(cracked)
    assert page.count("1×−PP") == 2 and "Unexplained" not in page


def test_a_dark_window_or_a_projector_leaves_the_page_dark_on_white(history, read, qapp, tmp_path):
    filled(history)
    with history.writing() as db:
        save_event(db, Event(1, day(3), "note", "Greased"))
    read(history)
    usual = pixels(tmp_path / "a.pdf", 1)
    style.apply(qapp, "dark", projector=True)
    try:
        assert len(read(history)) == 1
    finally:
        style.apply(qapp, "light")
    assert pixels(tmp_path / "a.pdf", 1).mean() == pytest.approx(usual.mean(), abs=1)


def test_with_imperial_chosen_no_metric_unit_appears(history, read):
    filled(history)
    fan = simulate(Motor(driven=Driven(FAN, unbalance_g_mm=9000)), 2, 12_000, seed=1, sensors=THREE_AXES)
    in_si = tuple(each.converted("m/s^2") for each in fan.channels)
    small = replace(fan.machine, power_kw=7.5, mounting="rigid")
    for name, recording in {
        "Fan": replace(fan, channels=in_si, machine=small),
        "Mill": replace(shaking(0, 10), machine=Machine()),
        "Crusher": simulate(BROKEN_BARS, 8, 2000, seed=1, sensors=CURRENTS),
    }.items():
        file_recording(history, new_point(history, ("Works", name, "DE")), replace(recording, time=day(1)))
    metric = re.compile(r"\b(?:mm|µm|m/s|kW|kg)")
    assert {"mm", "m/s", "kW"} <= set(metric.findall(" ".join(read(history))))
    text = " ".join(read(history, Display("imperial", "CPM", "peak")))
    assert not metric.findall(text)
    assert all(each in text for each in ("0.557 in/s peak", "29.5 hp", "Frequency (CPM)"))


def test_the_spreadsheet_has_a_row_for_every_channel_in_the_units_chosen(history, tmp_path):
    motor = replace(BROKEN_BARS, driven=Driven(GEARBOX))
    recording = simulate(motor, 4, 12_000, seed=1, sensors=THREE_AXES + CURRENTS)
    point_id = new_point(history)
    file_recording(history, point_id, replace(recording, time=day(0)))
    timeline = load_timeline(history, point_id)
    write_levels(tmp_path / "a.csv", [timeline], Display("imperial"))
    rows = {row.text("channel"): row for row in read_sheet(tmp_path / "a.csv", ["site"]).rows}
    channels = timeline.judgements[0].channels
    assert set(rows) == set(channels) and len(rows) == 4
    for name in ("horizontal", "vertical", "axial"):
        assert float(rows[name].text("velocity")) == pytest.approx(
            channels[name].levels["velocity"].value / 25.4
        )
        assert rows[name].text("velocity_unit") == "in/s rms"
    assert any(float(row.text("rotor_bar_sidebands") or 0) == pytest.approx(2, 0.2) for row in rows.values())
    assert "mesh:" in (tmp_path / "a.csv").read_text(encoding="utf-8").partition("\n")[0]


def test_lines_that_leave_it_in_doubt_are_marked():
    rig = Rig()
    spectra = recording_chapter(rig.recording(rig.sound() + rig.impacts(8, 0.08))).points[0].evidence.spectra
    (marked,) = (each for each in spectra if each.found)
    assert marked.band is not None
    assert marked.found[0].frequency_hz == pytest.approx(8 * rig.rpm / 60, rel=0.005)
