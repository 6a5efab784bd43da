import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.acquire.rigs import until
from tests.acquire.scripted import Scripted
from workbench.acquire import Calibration, SourceSettings, make_source
from workbench.acquire.conditioning import Conditioner
from workbench.acquire.ring import Ring
from workbench.acquire.source import Gap
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel, Recording
from workbench.files import write_recording
from workbench.simulate import Motor


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12), st.integers(-5, 200), st.integers(0, 60))
def test_the_ring_gives_what_a_list_would(sizes, start, length):
    ring, marks = Ring(2, 16, float), []
    for size in sizes:
        marks.append(ring.total)
        counts = np.arange(ring.total, ring.total + size)
        ring.append(np.column_stack([counts, -counts]), [Gap(1, "test")])
    held = [n for n in range(max(0, ring.total - 16), ring.total) if start <= n < start + length]
    stretch = ring.read(start, start + length)
    assert stretch.samples.tolist() == [held, [-n for n in held]]
    assert [at for at, _ in stretch.gaps] == [mark for mark in marks if mark in held]


def test_channels_are_picked_scaled_and_described(feed_from):

    first = {1: Calibration("m/s2", 0.5)}
    source = Scripted(3, channels=(3, 1), calibration=Calibration("volts", 2, 100), by_channel=first)
    feed = feed_from(source)
    source.give([[1, 2, 3], [4, 5, 6]])
    described = [
        (c.name, c.unit, c.sensitivity_mv_per_g, list(c.samples)) for c in feed.signal.latest(1).channels
    ]
    assert described == [("ch3", "V", 100, [6, 12]), ("ch1", "m/s^2", None, [0.5, 2])]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"channels": (3,)}, "no channel 3"),
        ({"counter": 1, "channels": (1,)}, "besides its counter"),
    ],
)
def test_settings_that_do_not_fit_the_source(settings, message):
    with pytest.raises(WorkbenchError, match=message):
        Conditioner(Scripted(2, **settings), np.zeros((1, 2)))


@pytest.mark.parametrize(
    ("counts", "lost"),
    [
        ([254, 255, 0, 1], 0),
        ([65535, 0], 0),
        ([7, 8, 12, 13], 3),
        ([65533, 65534, 1], 2),
        ([2**32 - 1, 0], 0),
    ],
)
def test_a_counter_tells_exactly_what_was_lost(feed_from, counts, lost):
    feed = feed_from(source := Scripted(2, counter=1))
    for count in counts:
        source.give([[count, 0.5]], Gap(1, "garbled lines"))
    assert (feed.losses.samples, feed.losses.exact) == (lost, True)
    assert [list(channel.samples) for channel in feed.signal.latest(1).channels] == [[0.5] * len(counts)]


def test_a_column_of_counts_is_kept_but_is_not_the_one_on_view(feed_from):
    feed = feed_from(source := Scripted(2))
    source.give([[1000 + 200 * n, n % 3] for n in range(8)])
    assert (len(feed.signal.layout.channels), feed.signal.layout.chosen) == (2, 1)


def test_a_counter_that_starts_again_is_a_gap_of_estimated_length(feed_from):
    feed = feed_from(source := Scripted(2, counter=1))
    source.give([[5000, 1], [5001, 2], [0, 3]])
    assert feed.signal.latest(1).channel.gaps == (2,)
    assert not feed.losses.exact


def test_values_that_are_not_numbers_are_lost_samples(feed_from):
    feed = feed_from(source := Scripted())
    source.give([np.nan, 1, np.nan, np.inf, 2, np.nan], [3])
    channel = feed.signal.latest(1).channel
    assert (list(channel.samples), channel.gaps) == ([1, 2, 3], (1, 2))
    assert str(feed.losses) == "3 samples lost in 2 gaps (not numbers)"


def test_a_silence_is_told_and_marked(feed_from, monkeypatch):
    monkeypatch.setattr("workbench.acquire.feed.SILENCE_S", 0.3)
    feed = feed_from(source := Scripted())
    source.give([1, 2])
    until(lambda: feed.state == "interrupted")
    assert "No samples" in feed.problem
    until(lambda: feed.quiet_s > 0.4)
    source.give([3])
    assert feed.signal.latest(1).channel.gaps == (2,)
    assert feed.losses.samples >= 399


def test_the_simulator_follows_its_motor(feed_from):
    source = make_source("simulator", SourceSettings(sample_rate_hz=8000))
    feed = feed_from(source)
    until(lambda: feed.signal and feed.signal.ring.total > 800)
    assert feed.signal.layout.simulated
    assert feed.signal.latest(0.1).channel.samples.std() < 0.1
    source.motor = Motor(noise_g=1.0)
    until(lambda: feed.signal.latest(0.1).channel.samples.std() > 0.9)


def test_a_replay_keeps_its_gaps_and_marks_where_it_starts_again(feed_from, tmp_path):
    channel = Channel("x", np.arange(100.0) ** 2, 1000.0, "g", gaps=(40,))
    write_recording(tmp_path / "a.csv", Recording("a", (channel,), rpm=1500))
    feed = feed_from(f"file:{tmp_path / 'a.csv'}", repeat=True)
    until(lambda: feed.signal and feed.signal.ring.total >= 200)
    played = feed.signal.recording(0, 200)
    assert np.array_equal(played.channel.samples, np.tile(channel.samples, 2))
    assert (played.channel.gaps, played.channel.unit, played.rpm) == ((40, 100, 140), "g", 1500)
    assert feed.losses.samples == 0
