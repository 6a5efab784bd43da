import numpy as np
import pytest

from workbench.core.atomic import replacing
from workbench.core.bearing import Bearing
from workbench.core.errors import MissingSetting, WorkbenchError
from workbench.core.recording import Channel


def test_a_cut_keeps_the_gaps_inside_it():
    channel = Channel("x", np.arange(100.0), 10, gaps=(20, 50, 90)).cut(20, 80)
    assert [channel.samples[part][[0, -1]].tolist() for part in channel.segments()] == [[20, 49], [50, 79]]


def test_volts_are_calibrated_only_with_a_sensitivity():
    assert Channel("x", np.ones(2), 10, "V").calibrated().unit == "V"
    assert Channel("x", np.ones(2), 10, "V", 20).calibrated().samples == pytest.approx([50, 50])


def test_a_missing_rate_is_never_guessed():
    with pytest.raises(MissingSetting, match="sample rate"):
        _ = Channel("x", np.ones(2)).duration_s


def test_the_geometry_of_a_6205_gives_its_published_orders():
    published = {"outer_race": 3.5848, "inner_race": 5.4152, "ball": 4.7135, "cage": 0.3983}
    assert Bearing.from_geometry(9, 7.94, 39.04).fault_orders() == pytest.approx(published, abs=3e-4)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(WorkbenchError, match="No space"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"table.csv": "old"}
