from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.core.errors import WorkbenchError
from workbench.features.texture import FEATURES, Texture, quantise, texture_features


def by_the_equations(levels, d):
    """Eq. 5–12, and Unser's other features from the same two histograms."""
    f = [int(level) for level in levels]
    pairs = range(len(f) - d)
    sums = {k: n / len(pairs) for k, n in Counter(f[t] + f[t + d] for t in pairs).items()}
    differences = {k: n / len(pairs) for k, n in Counter(f[t] - f[t + d] for t in pairs).items()}
    mu = sum(k * p for k, p in sums.items())
    about_mu = {power: sum((k - mu) ** power * p for k, p in sums.items()) for power in (2, 3, 4)}
    contrast = sum(k**2 * p for k, p in differences.items())
    return {
        "mean": mu / 2,
        "variance": (about_mu[2] + contrast) / 2,
        "energy": sum(p**2 for p in sums.values()) * sum(p**2 for p in differences.values()),
        "correlation": (about_mu[2] - contrast) / 2,
        "entropy": -sum(p * log(p) for p in (*sums.values(), *differences.values())),
        "contrast": contrast,
        "homogeneity": sum(p / (1 + k**2) for k, p in differences.items()),
        "cluster_shade": about_mu[3],
        "cluster_prominence": about_mu[4],
    }


@parametrize_with_checks([Texture(), Texture(features=FEATURES, span="training")])
def test_it_is_a_scikit_learn_transformer(estimator, check):
    check(estimator)


@given(st.lists(st.integers(0, 255), min_size=9, max_size=300), st.integers(1, 8), st.permutations(FEATURES))
def test_every_feature_matches_the_histogram_equations(levels, d, names):
    reference = by_the_equations(levels, d)
    ours = texture_features(np.array([levels], np.uint8), d, names)[0]
    assert ours == pytest.approx([reference[name] for name in names], rel=1e-9, abs=1e-6)


def test_a_long_bright_window_does_not_overflow():
    levels = np.random.default_rng(0).integers(254, 256, (1, 70_000)).astype(np.uint8)
    reference = by_the_equations(levels[0], 3)
    assert texture_features(levels, 3, FEATURES)[0] == pytest.approx(list(reference.values()), abs=1e-8)


def test_many_windows_give_the_same_rows_as_each_alone():
    windows = np.random.default_rng(0).normal(size=(601, 4096)).astype(np.float32)
    texture = Texture(d=2, features=FEATURES)
    assert np.array_equal(texture.transform(windows)[[0, 300, 600]], texture.transform(windows[::300]))


def test_levels_span_each_window_and_so_discard_amplitude():
    assert quantise([[-1, 0, 3], [90, 100, 130], [7, 7, 7]]).tolist() == [
        [0, 64, 255],
        [0, 64, 255],
        [0, 0, 0],
    ]


def test_levels_that_span_the_training_windows_keep_amplitude_ignore_offset_and_clip():
    texture = Texture(span="training").fit([[-2.0, 0, 2], [9, 10, 11]])
    levels = texture.quantise([[49.0, 50, 51], [-30, 0, 30]])
    assert levels.tolist() == [[64, 128, 191], [0, 128, 255]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"d": 0}, "from 1 to 15"),
        ({"d": 16}, "from 1 to 15"),
        ({"d": 1.5}, "whole number"),
        ({"features": ["colour"]}, "no texture feature named colour"),
        ({"span": "all"}, "window or training"),
    ],
)
def test_a_bad_setting_names_its_cause(settings, cause):
    with pytest.raises(WorkbenchError, match=cause):
        Texture(**settings).fit_transform(np.eye(16))
