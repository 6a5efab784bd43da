import numpy as np
import pytest

from tests.acquire.rigs import until
from tests.acquire.scripted import Scripted
from workbench.acquire import Calibration, Recorder, RecordPlan
from workbench.acquire.source import Gap
from workbench.core.errors import WorkbenchError
from workbench.files import read_recording


@pytest.mark.parametrize("suffix", [".csv", ".wav"])
def test_the_file_reads_back_with_all_that_is_known(feed_from, tmp_path, suffix):
    each = {1: Calibration("V", None, 100), 2: Calibration("V", None, 50)}
    feed = feed_from(source := Scripted(2, 1000.5, by_channel=each, rpm=1480))
    source.give([[9, 9]])
    recorder = Recorder(feed, RecordPlan(tmp_path / f"a{suffix}", 0.1, label="worn", channel=1)).start()
    samples = np.random.default_rng(0).normal(size=(150, 2)).astype(np.float32)
    source.give(samples[:30], Gap(1, "a"), samples[30:70], Gap(2, "a"), Gap(5, "b"), samples[70:])
    assert recorder.wait(30)

    assert (recorder.outcome.complete, recorder.outcome.losses.causes) == (True, {"a": 3, "b": 5})
    back = read_recording(recorder.plan.path)
    assert np.array_equal(np.column_stack([c.samples for c in back.channels]), samples[:100])
    described = [(c.unit, c.sample_rate_hz, c.sensitivity_mv_per_g, c.gaps) for c in back.channels]
    assert described == [("V", 1000.5, 100, (30, 70)), ("V", 1000.5, 50, (30, 70))]
    assert (back.rpm, back.label, back.chosen) == (1480, "worn", 1)
    assert abs(back.time - recorder.outcome.layout.time).total_seconds() < 1
    assert any("8 samples" in warning for warning in back.warnings)


def test_stopping_keeps_all_that_had_arrived(feed_from, tmp_path):
    feed = feed_from(source := Scripted())
    recorder = Recorder(feed, RecordPlan(tmp_path / "a.wav")).start()
    source.give(np.arange(50_000))
    recorder.stop()
    assert recorder.wait(30)
    assert recorder.outcome.error is None
    assert np.array_equal(read_recording(tmp_path / "a.wav").channel.samples, np.arange(50_000))


def test_the_trigger_is_in_g_ignores_an_offset_and_keeps_what_came_before(feed_from, tmp_path):
    feed = feed_from(source := Scripted(calibration=Calibration("V", None, 100)))
    volts = 2.5 + 0.01 * np.sin(np.arange(3000))
    volts[1700] -= 0.08
    recorder = Recorder(
        feed, RecordPlan(tmp_path / "a.csv", 1, trigger_level=0.5, pre_trigger_s=0.25)
    ).start()
    source.give(volts[:1600])
    until(lambda: recorder.outcome.state == "armed")
    assert not recorder.plan.path.exists()
    source.give(volts[1600:])
    assert recorder.wait(30)
    assert np.array_equal(read_recording(recorder.plan.path).channel.samples, volts[1450:2450])


def test_a_recorder_that_falls_behind_the_ring_counts_what_it_missed(feed_from, tmp_path):
    feed = feed_from(source := Scripted())
    recorder = Recorder(feed, RecordPlan(tmp_path / "a.wav", 1)).start()
    source.give(np.arange(400))
    until(lambda: recorder.outcome.samples == 400)
    source.give(400 + np.arange(feed.signal.ring.capacity + 70))
    assert recorder.wait(30)
    channel = read_recording(tmp_path / "a.wav").channel
    assert (channel.gaps, channel.samples[400]) == ((400,), 470)
    assert recorder.outcome.losses.causes == {"the disk was too slow": 70}


def test_a_file_that_appears_while_it_waits_is_not_overwritten(feed_from, tmp_path):
    feed = feed_from(source := Scripted())
    recorder = Recorder(feed, RecordPlan(tmp_path / "a.csv")).start()
    recorder.plan.path.write_text("precious")
    source.give([1, 2])
    assert recorder.wait(30)
    assert "exists" in recorder.outcome.error
    assert recorder.plan.path.read_text() == "precious"


@pytest.mark.parametrize(
    "plan",
    [
        {"seconds": 0},
        {"seconds": float("nan")},
        {"trigger_level": -1},
        {"pre_trigger_s": 1},
        {"seconds": 1, "trigger_level": 1, "pre_trigger_s": 1},
        {"trigger_level": 1, "pre_trigger_s": 99},
    ],
)
def test_impossible_plans(tmp_path, plan):
    with pytest.raises(WorkbenchError):
        RecordPlan(tmp_path / "a.csv", **plan)
