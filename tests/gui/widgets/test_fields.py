from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from tests.gui.gestures import type_into
from workbench.diagnosis.catalogue import find_bearing
from workbench.gui.widgets.bearing_choice import BearingDialog
from workbench.gui.widgets.fields import Choice, NumberField, Slider
from workbench.gui.widgets.recording_list import RecordingList
from workbench.simulate import examples


@pytest.mark.parametrize(
    ("typed", "value"), [("1772", 1772), ("29,5", 29.5), (" ", None), ("fast", 7), ("-1", 7)]
)
def test_a_number_is_taken_only_if_it_is_one(qtbot, typed, value):
    field = NumberField()
    qtbot.addWidget(field)
    field.set_value(7)
    type_into(field, typed)
    assert field.value() == value
    assert bool(field.problem) == (value == 7)


def test_a_choice_starts_on_its_first_option_and_keeps_its_value(qtbot):
    choice = Choice([("one", 1), ("none", None)])
    qtbot.addWidget(choice)
    assert choice.value() == 1
    choice.set_options([("two", 2), ("one", 1)])
    assert choice.currentText() == "one"


def test_a_slider_moves_while_held_and_settles_when_let_go(qtbot):
    slider, heard = Slider("sigma", 0.01, 100, 3, log=True), []
    qtbot.addWidget(slider)
    slider.moved.connect(lambda value: heard.append(("moved", value)))
    slider.settled.connect(lambda value: heard.append(("settled", value)))
    slider.track.setSliderDown(True)
    slider.track.setValue(100)
    slider.track.setValue(150)
    slider.track.setSliderDown(False)
    assert heard == [("moved", 1), ("moved", 10), ("settled", 10)]


def test_geometry_gives_orders_and_a_named_bearing_is_kept(window):
    dialog = BearingDialog(window, None)
    for field, text in ((dialog.balls, "9"), (dialog.ball_mm, "7.94"), (dialog.pitch_mm, "39.04")):
        type_into(field, text)
    type_into(dialog.name, "=fan, drive end")
    dialog.finish()
    assert find_bearing("=fan, drive end").bpfi == pytest.approx(5.4152, abs=1e-3)


def test_the_list_selects_labels_and_closes(shell, qtbot):
    view = RecordingList(shell)
    qtbot.addWidget(view)
    shell.work.add([examples.healthy_motor(), examples.faulty_motor()])
    qtbot.keyClick(view.tree, Qt.Key.Key_Down)
    view.label_selected("<b>bad</b>")
    assert (shell.work.current.name, shell.work.current.label) == ("outer-race", "<b>bad</b>")
    assert view.tree.currentIndex().siblingAtColumn(1).data() == "<b>bad</b>"
    view.close_selected()
    assert [each.name for each in shell.work.recordings] == ["healthy"]


def test_a_long_list_keeps_its_place_through_an_edit_and_its_labels_follow_the_type(shell, qtbot):
    view, recording = RecordingList(shell), examples.healthy_motor()
    qtbot.addWidget(view)
    shell.work.add(replace(recording, name=f"motor {number}") for number in range(300))
    view.show()
    shell.work.select(shell.work.recordings[200])
    qtbot.waitUntil(lambda: view.tree.verticalScrollBar().value() > 0)
    view.tree.verticalScrollBar().setValue(197)
    view.label_selected("outer_race")
    view.grab()
    assert (view.tree.verticalScrollBar().value(), view.selected()) == (197, [shell.work.recordings[200]])
    view.setFont(QFont(view.font().family(), 2 * view.font().pointSize()))
    assert view.tree.columnWidth(1) > view.fontMetrics().horizontalAdvance("outer_race")


@pytest.mark.parametrize("pattern", ["{}_Ch08_100g_PE_Acceleration_run", "OuterRaceFault_at_varying_load_{}"])
def test_long_names_are_cut_where_they_are_alike(shell, qtbot, pattern):
    view, recording = RecordingList(shell), examples.healthy_motor()
    qtbot.addWidget(view)
    shell.work.add(replace(recording, name=pattern.format(number)) for number in range(5))
    metrics, mode = view.fontMetrics(), view.tree.textElideMode()
    shown = [view.tree.model().index(row, 0).data() for row in range(5)]
    assert len({metrics.elidedText(name, mode, 110) for name in shown}) == 5
