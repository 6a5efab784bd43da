import numpy as np
import pytest
from scipy import stats

from workbench.core.recording import Channel
from workbench.dsp.levels import excerpt, time_statistics


def test_statistics_are_about_the_mean_and_in_g():
    g = np.random.default_rng(0).laplace(size=200_000)
    levels = time_statistics(Channel("x", 2.5 + 0.1 * g, 1000.0, "V", 100.0))
    peak = np.abs(g - g.mean()).max()
    assert (levels.rms, levels.peak, levels.peak_to_peak) == pytest.approx((g.std(), peak, np.ptp(g)))
    assert (levels.crest_factor, levels.kurtosis) == pytest.approx((peak / g.std(), stats.kurtosis(g) + 3))
    assert levels.unit == "g"


def test_a_flat_signal_has_no_shape():
    levels = time_statistics(Channel("x", np.full(100, 0.1), 1000.0))
    assert (levels.rms, levels.crest_factor, levels.kurtosis) == (0, None, None)


def test_the_excerpt_is_where_the_machine_ran_and_not_where_it_was_knocked():
    samples = np.random.default_rng(0).standard_normal(100_000)
    samples[60_000:80_000] *= 2
    samples[5000:6000] *= 100
    assert excerpt(Channel("x", samples, 1000.0)) == slice(60_000, 80_000)


def test_the_excerpt_is_unbroken():
    assert excerpt(Channel("x", np.zeros(1000), 1000.0, gaps=(100, 800))) == slice(100, 800)
