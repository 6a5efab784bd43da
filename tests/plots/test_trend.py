from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tests.diagnosis.trend.readings import channel
from tests.gui.gestures import pixel
from tests.gui.lettering import flaws, lettering_of
from tests.store.histories import day
from workbench.core.display import METRIC, Display
from workbench.diagnosis.trend.alarms import judge
from workbench.diagnosis.trend.reading import Reading
from workbench.plots.theme import appearance
from workbench.plots.trend import TrendPlot
from workbench.store.entries import Event


@pytest.fixture
def plot(qtbot):
    qtbot.addWidget(widget := TrendPlot(), before_close_func=lambda _: appearance.set_display(METRIC))
    return widget


@pytest.fixture
def timeline():
    readings = [Reading((channel(), channel(mm_s, name="y"))) for mm_s in (1, 1, 1, 1, 3, 12)]
    measurements = [SimpleNamespace(time=day(number)) for number in range(len(readings))]
    return SimpleNamespace(measurements=measurements, judgements=judge(readings), events=())


def counts(plot):
    return {state: len(marker.data) for state, marker in plot.markers.items() if len(marker.data)}


def test_markers_have_the_state_of_the_trend_that_is_drawn(plot, timeline):
    plot.show_trend(timeline, "velocity")
    assert (plot.title, counts(plot)) == ("Velocity, y", {"normal": 4, "alert": 1, "danger": 1})
    assert np.sum(plot.curves["value"].yData > plot.curves["alert"].yData) == 2
    plot.show_trend(timeline, "overall")
    assert counts(plot) == {"normal": 6}
    plot.show_trend(timeline, "velocity", channel="x")
    assert counts(plot) == {"normal": 6}


@pytest.mark.parametrize("in_view", [True, False])
def test_it_follows_the_users_units(plot, timeline, in_view):
    plot.show_trend(timeline, "velocity")
    plot.setVisible(in_view)
    appearance.set_display(Display("imperial"))
    plot.show()
    assert plot.y_label == "in/s rms"
    assert plot.curves["value"].yData[-1] == pytest.approx(12 / 25.4)
    assert plot.table()[1][-1][1:3] == ("danger", pytest.approx(12 / 25.4))


def test_the_labels_of_events_keep_above_the_lines_and_clear_of_the_legend(plot, timeline):
    kinds = {0: "note", 3: "acknowledgement", 4: "repair"}
    timeline.events = [Event(1, day(number), kind, "") for number, kind in kinds.items()]
    plot.resize(700, 330)
    plot.show()
    plot.show_trend(timeline, "velocity")
    labels = [each for each in lettering_of(plot) if each.text.lower() in kinds.values()]
    highest = max(np.nanmax(curve.yData) for curve in plot.curves.values())
    assert len(labels) == 3 and not flaws(plot)
    assert max(each.ink.bottom() for each in labels) < pixel(plot, QPointF(0, highest)).y()
