"""The scrolling scalogram and the level meter."""

import numpy as np
import pytest

from tests.acquire.scripted import Scripted
from workbench.acquire import Calibration
from workbench.acquire.meter import levels
from workbench.acquire.scrolling import COLUMNS, ScrollingScalogram
from workbench.dsp import scalogram


def test_scrolling_gives_the_scalogram_of_the_whole(feed_from):
    feed = feed_from(source := Scripted(rate_hz=4096, calibration=Calibration("V", None, 100)))
    random = np.random.default_rng(0)
    volts = 0.1 * random.normal(size=16384)
    source.give(volts[:5])
    scrolling = ScrollingScalogram(feed.signal.layout, seconds=2)
    for block in np.split(volts[5:], np.unique(random.integers(1, 16000, 60))):
        scrolling.update(feed.signal.ring)
        source.give(block)
    scroll = scrolling.update(feed.signal.ring)

    whole = scalogram(10 * volts, 4096, scroll.frequencies_hz, 2 * COLUMNS)[:, COLUMNS:]
    assert (scroll.start, scroll.stop) == (8192, 16384)
    assert (np.abs(scroll.magnitudes - whole).max(axis=1) < 0.04 * whole.max(axis=1)).all()


def test_levels_and_clipping_at_or_below_full_scale(feed_from):
    feed = feed_from(source := Scripted(3, 8000, calibration=Calibration("V", 2, 100)))
    sine = np.sin(np.arange(4000) * 0.3137)
    spike = np.where(np.arange(4000) == 3900, 1.0, 0.01 * sine)
    source.give(np.column_stack([0.25 + 0.25 * sine, sine.clip(-0.5, 0.5), spike]))
    clean, flat_topped, at_the_rail = levels(feed.signal, full_scale=1.0)
    assert (clean.rms, clean.peak, clean.of_full_scale) == pytest.approx((5 / 2**0.5, 5, 0.5), rel=0.01)
    assert (clean.unit, clean.clipping, flat_topped.clipping, at_the_rail.clipping) == (
        "g",
        False,
        True,
        True,
    )
