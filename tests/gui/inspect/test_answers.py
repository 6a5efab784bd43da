"""The verdict, and how it leads to its evidence."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from tests.diagnosis.signals import Rig
from tests.gui.gestures import click, type_into
from tests.gui.lettering import lettering_of
from workbench.core.machine import Machine
from workbench.core.recording import Channel, Recording
from workbench.core.shafts import Belt, Shaft
from workbench.files import read_dataset
from workbench.gui.files.import_dialog import ImportDialog
from workbench.gui.inspect import verdicts
from workbench.gui.inspect.all_axes import AllAxesView
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.marks import mark
from workbench.gui.window import MainWindow
from workbench.plots.base import Plot
from workbench.simulate import CURRENTS, TACHOMETER, THREE_AXES, Motor, Sweep, examples, simulate
from workbench.simulate.parts import Supply

PLATE = Machine(22, "rigid", 4, 60)


def axes(*motors, seconds=4):
    """One channel from each motor."""
    each = [simulate(motor, seconds, seed=seed) for seed, motor in enumerate(motors)]
    channels = tuple(
        replace(x.channel, name=name) for x, name in zip(each, ("first", "second"), strict=False)
    )
    return replace(each[0], channels=channels, machine=PLATE)


def largest_plot(view):
    shown = (plot for plot in view.findChildren(Plot) if plot.isVisible())
    return max(shown, key=lambda plot: plot.width() * plot.height())


@pytest.mark.parametrize(
    ("motor", "rpm", "level", "start"),
    [
        (Motor(), 1772, "good", "✓ Healthy"),
        (Motor(), None, "neutral", "○ Cannot tell"),
        (Motor(outer_race_g=0.5), 1772, "warning", "▲ Alert · Outer-race"),
        (Motor(unbalance_mass_g=400), 1772, "error", "■ Danger · Unbalance"),
    ],
)
def test_the_banner_is_one_line_in_the_colour_of_the_state(inspect, motor, rpm, level, start):
    verdict = inspect(replace(simulate(motor), rpm=rpm, machine=PLATE)).verdict
    assert (verdict.level, verdict.headline.text()[: len(start)]) == (level, start)
    assert verdict.height() < 2 * verdict.headline.sizeHint().height()
    assert not verdict.next_step.isVisible()
    verdict.more.click()
    assert verdict.next_step.isVisible()
    assert verdict.next_step.text()


def test_a_caution_is_counted_on_the_closed_banner(inspect):
    verdict = inspect(replace(examples.faulty_motor(), warnings=("The clock jumps.",))).verdict
    assert "caution" in verdict.more.text()
    assert "The clock jumps." in verdict.cautions.text()


def test_each_finding_leads_to_its_channel_and_its_plot_is_the_largest(inspect, settle, shell):
    recording = axes(Motor(unbalance_mass_g=120), Motor(outer_race_g=1))
    view = inspect(recording, "scalogram")
    view.verdict.more.click()
    expected = {
        "unbalance": ("first", view.evidence.spectrum),
        "outer_race": ("second", view.evidence.envelope.plot),
    }
    choices = dict(
        zip((x.fault for x in view.verdict.diagnosis.findings), view.verdict.findings.buttons(), strict=True)
    )
    for fault, (channel, plot) in expected.items():
        choices[fault].click()
        settle()
        assert view.timeline.waveform.channel.name == view.fields.channel.currentText() == channel
        assert largest_plot(view) is plot
        assert plot.markers.markers[0].strong
    assert shell.work.current is recording


def test_a_gear_finding_zooms_to_its_mesh_beyond_fmax(inspect, settle, data):
    rows = read_dataset(data / "gearbox/records.csv")
    view = inspect(next(each for each in rows if each.name == "spur2_50hz_High_1"))
    type_into(view.evidence.controls.fmax, "200")
    settle()
    faults = [finding.fault for finding in view.verdict.diagnosis.findings]
    view.verdict.findings.buttons()[faults.index("gear")].click()
    settle()
    low_hz, high_hz = view.evidence.spectrum.view.viewRange()[0]
    assert 500 < low_hz < 16 * view.subject.rpm / 60 < high_hz < 1100


def test_lines_that_it_cannot_tell_about_are_marked_in_the_largest_plot(inspect):
    rig = Rig()
    view = inspect(rig.recording(rig.sound() + rig.impacts(8, 0.15)))
    assert (view.verdict.diagnosis.verdict, largest_plot(view)) == (
        "inconclusive",
        view.evidence.envelope.plot,
    )
    marked = [each.x for each in largest_plot(view).markers.markers if "?" in each.label]
    assert marked == pytest.approx(8 * rig.rpm / 60 * np.arange(1, 5), rel=0.005)


def test_a_late_fault_is_selected(inspect):
    sound, damaged = simulate(Motor(), 50), simulate(Motor(outer_race_g=1), 10, seed=1)
    samples = np.concatenate([sound.channel.samples, damaged.channel.samples])
    view = inspect(sound.with_channel(replace(sound.channel, samples=samples)))
    start_s, stop_s = view.timeline.waveform.region.getRegion()
    assert view.timeline.waveform.region.isVisible()
    assert 35 < start_s < 55 < stop_s
    plot = view.evidence.envelope.plot
    x, y = plot.curve.getData()
    assert x[y.argmax()] == pytest.approx(plot.markers.markers[0].x, abs=1)


def test_in_a_run_up_the_marked_lines_are_peaks(inspect):
    motor = Motor(1500, sweep=Sweep(1900, 8), outer_race_g=1, unbalance_mass_g=20)
    evidence = inspect(simulate(motor, 8, sensors=THREE_AXES[:1] + TACHOMETER)).evidence
    assert "steady 1700 rpm" in evidence.spectrum.title
    for plot, expected_hz in ((evidence.spectrum, 1700 / 60), (evidence.envelope.plot, 3.585 * 1700 / 60)):
        x, y = plot.curve.getData()
        assert x[y.argmax()] == pytest.approx(expected_hz, abs=1)


def test_a_first_look_stands_until_the_whole_is_judged(inspect, shell, settle, qtbot, monkeypatch):
    recording, whole, go_on = examples.faulty_motor(), verdicts.diagnose, threading.Event()
    monkeypatch.setattr(verdicts, "first_look", whole)
    monkeypatch.setattr(verdicts, "diagnose", lambda *arguments: go_on.wait(60) and whole(*arguments))
    headline = shell.show("inspect").analysis.verdict.headline
    shell.work.add([recording])
    qtbot.waitUntil(lambda: "so far" in headline.text(), timeout=60_000)
    go_on.set()
    settle()
    assert "Outer-race" in headline.text()
    assert "so far" not in headline.text()


def test_currents_alone_open_on_their_own_layout(inspect):
    view = inspect(simulate(Motor(1755), 10, 4000, sensors=CURRENTS))
    assert view.desk.chosen.key == "current"
    assert not largest_plot(view).message


def test_the_list_shows_each_state_and_a_label_needs_no_new_diagnosis(inspect, shell, settle, monkeypatch):
    view = inspect(replace(simulate(Motor()), machine=PLATE))
    shell.work.set_recordings([*shell.work.recordings, examples.faulty_motor()])
    settle()
    monkeypatch.setattr(verdicts, "diagnose", lambda *_: pytest.fail("diagnosed again"))
    view.recordings.label_selected("pump")
    settle()
    items = [view.recordings.tree.model().index(row, 0) for row in range(2)]
    tips = [item.data(Qt.ItemDataRole.ToolTipRole) for item in items]
    assert ["Healthy" in tip for tip in tips] == [True, False]
    assert "Outer-race" in tips[1]
    icons = [item.data(Qt.ItemDataRole.DecorationRole) for item in items]
    assert [icon.cacheKey() for icon in icons] == [mark("green").cacheKey(), mark("amber").cacheKey()]


def test_the_layout_and_its_heights_are_remembered(inspect, window, qtbot):
    view = inspect(examples.faulty_motor())
    qtbot.keyClick(view.desk.tabs, Qt.Key.Key_Right)
    view.evidence.spectrum.parent().moveSplitter(300, 1)
    window.close()
    again = MainWindow()
    qtbot.addWidget(again)
    again.resize(1366, 768)
    again.show()
    again.shell.work.add([examples.healthy_motor()])
    restored = again.show_workspace("inspect").analysis
    qtbot.waitUntil(lambda: abs(restored.evidence.spectrum.height() - 300) < 5)
    assert restored.desk.chosen.key == "spectrum"


def test_all_axes_share_a_zoom_a_scale_and_a_cursor(inspect, qtbot):
    view = inspect(simulate(Motor(1800, unbalance_mass_g=40), sensors=THREE_AXES + TACHOMETER), "axes")
    shown = view.desk.parts[AllAxesView]
    qtbot.waitUntil(lambda: len(shown.spectra) == 4)
    qtbot.wait(20)
    shown.spectra[2].show_between(0, 100)
    click(shown.spectra[0], QPointF(30.4, 0.5))
    assert all(plot.view.viewRange()[0] == [0, 100] for plot in shown.spectra)
    assert all("30.00 Hz" in plot.title for plot in shown.spectra)
    assert len({round(plot.view.viewRange()[1][1], 6) for plot in shown.spectra[:3]}) == 1
    assert len({plot.peak.amplitude for plot in shown.spectra}) == 4
    click(shown.waveforms[1], QPointF(2, 0))
    assert [plot.time_cursor.markers[0].x for plot in shown.waveforms] == pytest.approx([2] * 4, abs=0.03)


def test_the_peak_list_names_orders_and_sources(inspect, settle):
    view = inspect(simulate(Motor(outer_race_g=1, unbalance_mass_g=10)), "spectrum")
    view.settings.setCurrentWidget(view.peaks)
    settle()
    top = view.peaks.tree.topLevelItem(0)
    assert (top.text(0), top.text(1)) == ("29.5", "1.00")
    view.peaks.tree.setCurrentItem(top)
    assert "1.000×" in view.evidence.spectrum.title
    view.desk.choose("envelope")
    settle()
    assert "BPFO" in view.peaks.tree.topLevelItem(0).text(3)


def test_a_selection_keeps_every_channel(inspect, settle, shell):
    view = inspect(simulate(Motor(), 4, sensors=THREE_AXES + TACHOMETER))
    type_into(view.timeline.start, "1")
    view.fields.channel.setCurrentIndex(2)
    settle()
    view.open_selection()
    assert [each.duration_s for each in shell.work.current.channels] == pytest.approx([3] * 4)
    assert shell.work.current.tachometer


def test_a_correction_covers_like_channels_only(inspect, settle, shell):
    noise = np.random.default_rng(0).standard_normal((4, 8000))
    view = inspect(Recording("bare", tuple(Channel(f"c{n}", each, 4000) for n, each in enumerate(noise))))
    fields = view.fields
    fields.tachometer.setCurrentText("c3")
    type_into(fields.pulses, "4")
    fields.channel.setCurrentText("c2")
    fields.kind.setCurrentText("Current")
    fields.unit.setCurrentText("V")
    type_into(fields.clamp, "10")
    fields.channel.setCurrentText("c0")
    fields.unit.setCurrentText("mV")
    type_into(fields.sensitivity, "100")
    fields.direction.setCurrentText("Axial")
    settle()
    channels = shell.work.current.channels
    assert [(each.kind, each.calibration, each.direction) for each in channels] == [
        ("vibration", (pytest.approx(0.01), "g"), "axial"),
        ("vibration", (pytest.approx(0.01), "g"), None),
        ("current", (pytest.approx(100), "A"), None),
        ("tachometer", (1, None), None),
    ]
    assert channels[3].pulses_per_turn == 4


def test_a_drive_train_offers_its_shafts(inspect, shell):
    fields = inspect(examples.healthy_motor()).fields
    fields.drive_train.changed.emit((Shaft("motor"), Shaft("fan", drive=Belt(200, 315))))
    fields.shaft.setCurrentText("fan")
    type_into(fields.machine.power, "22")
    assert (shell.work.current.shaft, len(shell.work.current.machine.shafts)) == ("fan", 2)
    fields.drive_train.changed.emit((Shaft("motor"),))
    assert shell.work.current.shaft is None


def test_a_cwru_file_gets_its_verdict_in_four_actions(window, shell, settle, monkeypatch, data):
    """The file states neither its rate nor its unit, and the maker's bearing is in the list."""
    workspace = shell.show("inspect")
    monkeypatch.setattr(dialogs, "ask_open", lambda *_, **__: [data / "cwru/130.mat"])
    actions = (
        lambda: workspace.welcome.buttons[0].click(),
        lambda: window.findChild(ImportDialog).unit.setCurrentText("g"),
        lambda: type_into(window.findChild(ImportDialog).rate, "12000"),
        lambda: (box := workspace.analysis.fields.bearing).setCurrentIndex(
            box.findText("6205", Qt.MatchFlag.MatchContains)
        ),
    )
    for act in actions:
        act()
        settle()
    assert workspace.analysis.verdict.headline.isVisible()
    assert "Outer-race damage" in workspace.analysis.verdict.headline.text()


def test_a_finding_at_low_orders_gets_a_close_up_unless_the_user_has_zoomed(inspect):
    def shown_hz(**faults):
        plot = inspect(replace(simulate(Motor(**faults), 3), machine=PLATE)).evidence.spectrum
        return plot, plot.view.viewRange()[0]

    ten_orders, whole = pytest.approx([0, 1772 / 6], rel=0.02), pytest.approx([0, 1000], rel=0.02)
    assert shown_hz(unbalance_mass_g=100)[1] == ten_orders
    plot, seen_hz = shown_hz()
    assert seen_hz == whole
    plot.show_between(100, 200)
    assert shown_hz(unbalance_mass_g=200)[1] == pytest.approx([100, 200])


def test_a_narrow_banner_keeps_its_answer_whole_and_cuts_no_level_in_half(inspect):
    banner = inspect(simulate(Motor(outer_race_g=1), 3)).verdict
    banner.headline.setFixedWidth(round(0.8 * banner.headline.sizeHint().width()))
    texts, levels = [each.text for each in lettering_of(banner)], banner.reason.text().split(" · ")
    assert banner.headline.text() in " ".join(texts)
    (shown,) = (text.split(" · ") for text in texts if text.startswith(levels[0]))
    assert shown == levels[: len(shown)] != levels


def test_the_largest_plot_of_currents_is_the_one_that_shows_their_fault(inspect):
    faults = ((Supply(imbalance=0.15), "Line currents · up to"), (Supply(rotor_bars=0.015), "sidebands −"))
    for supply, title in faults:
        view = inspect(simulate(Motor(1755, supply=supply), 10, 4000, sensors=CURRENTS))
        assert title in largest_plot(view).title


def test_a_speed_that_a_tachometer_gives_is_not_called_unknown(inspect):
    for sensors, expected in ((THREE_AXES + TACHOMETER, "measured"), (THREE_AXES, "unknown")):
        view = inspect(replace(simulate(Motor(), 2, sensors=sensors), rpm=None))
        assert view.fields.speed.field.placeholderText() == expected
