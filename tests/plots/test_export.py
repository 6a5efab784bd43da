import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage

from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel
from workbench.plots import export
from workbench.plots.theme import LIGHT, SIGNAL
from workbench.plots.waveform import WaveformPlot

SAMPLES = np.sin(np.arange(5000) / 40)


@pytest.fixture
def plot(qtbot):
    plot = WaveformPlot("<b>pump</b> & fan", theme=LIGHT)
    qtbot.addWidget(plot)
    plot.show_signal(Channel("x", SAMPLES, 1000, "V", 100))
    return plot


def test_png_holds_the_curve(plot, tmp_path):
    export.save(plot, tmp_path / "a.png", QSize(500, 200))
    image = QImage(str(tmp_path / "a.png"))
    assert image.size() == QSize(1000, 400)
    assert any(abs(image.pixelColor(x, 200).hue() - QColor(SIGNAL).hue()) < 5 for x in range(900, 960))


def test_svg_keeps_the_title_as_text(plot, tmp_path):
    export.save(plot, tmp_path / "a.svg", QSize(500, 200))
    assert "<b>pump</b> & fan" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_csv_holds_every_sample_in_the_axis_unit(plot, tmp_path):
    export.save(plot, tmp_path / "a.csv")
    header, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert header == ["Time (s)", "Acceleration (g)"]
    np.testing.assert_allclose(np.array(rows, float), np.c_[np.arange(5000) / 1000, 10 * SAMPLES], atol=1e-6)


def test_other_formats_are_refused(plot, tmp_path):
    with pytest.raises(WorkbenchError, match=r"a\.gif"):
        export.save(plot, tmp_path / "a.gif")
