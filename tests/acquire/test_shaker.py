import numpy as np
import pytest

from workbench.acquire.shaker import Shaker, calibrate
from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel

TIME_S = np.arange(16_000) / 8000
TONE = np.sqrt(2) * np.sin(2 * np.pi * 160.3 * TIME_S)
NOISE = np.random.default_rng(0).normal(size=len(TONE))


def test_volts_get_a_sensitivity_whatever_the_old_one_was():
    channel = Channel("x", 2.5 + 0.0987 * (TONE + 0.05 * NOISE), 8000, "V", sensitivity_mv_per_g=10)
    assert calibrate(channel, 1.0, Shaker()).sensitivity_mv_per_g == pytest.approx(98.7, rel=0.002)


def test_counts_get_a_scale_that_allows_for_the_one_in_use():
    found = calibrate(Channel("x", 3 * 128 * TONE, 8000), 3.0, Shaker(rms_g=0.5))
    assert (found.unit, found.scale) == ("g", pytest.approx(1 / 256, rel=0.002))


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (NOISE, "no clear tone"),
        (0 * TONE, "no clear tone"),
        (np.sin(2 * np.pi * 100 * TIME_S), "no clear tone"),
        (TONE.clip(-1.2, 1.2), "clipping"),
        (TONE * (1 + TIME_S), "steady"),
        (TONE[:4000], "unbroken"),
    ],
)
def test_anything_but_a_clean_steady_tone_is_refused(samples, message):
    with pytest.raises(WorkbenchError, match=message):
        calibrate(Channel("x", samples, 8000), 1.0, Shaker())
