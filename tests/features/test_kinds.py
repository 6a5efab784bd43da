"""The features other than the papers', against independent references."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import signal, stats
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_get_params_invariance, check_no_attributes_set_in_init

from tests.learn.signals import changed, machine, tone
from workbench.core.errors import MissingSetting, WorkbenchError
from workbench.features.envelope import FaultLines, FrequencyLines, OrderLines
from workbench.features.extraction import construct
from workbench.features.orders import OrderAmplitudes
from workbench.features.registry import FEATURES, UNSER
from workbench.features.spectrum import LogSpectrum, OctaveLevels
from workbench.features.statistics import TimeStatistics
from workbench.features.texture import FEATURES as TEXTURE_FEATURES
from workbench.features.texture import Texture
from workbench.learn.linear import Lda
from workbench.learn.method import parse_method
from workbench.learn.study import Study

KINDS = {name: kind for name, kind in FEATURES.items() if name != "resnet"}
"""The pretrained network needs the deep extra, and has tests of its own."""
NOISE = np.random.default_rng(0).standard_normal((4, 4096))


def test_time_statistics_agree_with_scipy():
    windows = NOISE**3 + NOISE**2
    values = TimeStatistics().fit_transform(windows)
    centred = windows - windows.mean(axis=1, keepdims=True)
    assert 10 ** (values[:, 0] / 20) == pytest.approx(windows.std(axis=1))
    assert 10 ** (values[:, 2] / 20) == pytest.approx(np.abs(centred).max(axis=1) / windows.std(axis=1))
    assert np.exp(values[:, 6]) == pytest.approx(stats.kurtosis(windows, axis=1, fisher=False))
    assert values[:, 8] == pytest.approx(stats.skew(windows, axis=1))


def test_the_log_spectrum_sums_a_periodogram():
    windows = signal.lfilter([1], [1, -0.9], NOISE[:, :4000])
    density = signal.periodogram(windows, window="hann", detrend=False)[1]
    # Each of 18 bands is 100 lines wide, with half of the line on either edge.
    lines = (density[:, 100:1800] + density[:, 101:1801]) / 2 / 4000
    expected = 10 * np.log10(lines.reshape(4, 17, 100).sum(axis=2))
    assert LogSpectrum(18).fit_transform(windows)[:, 1:] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("length", [3000, 4096, 12000])
def test_a_sine_reads_its_rms_in_its_third_octave_at_any_window_length(length):
    sine = 2 * np.sin(2 * np.pi * 950 * np.arange(length) / 12000)
    levels = OctaveLevels(12000.0).fit(sine[None])
    values = levels.transform(sine[None])[0]
    assert values.max() == pytest.approx(20 * np.log10(2**0.5), abs=0.01)
    assert float(levels.get_feature_names_out()[values.argmax()].split()[0]) == pytest.approx(950, rel=0.12)


@pytest.mark.parametrize("rpm", [600, 1765, 3000])
def test_one_unbalance_reads_the_same_at_any_speed(rpm):
    shaft_hz = 1.02 * rpm / 60
    phase = 2 * np.pi * shaft_hz * np.arange(24000) / 12000
    window = shaft_hz**2 * 2**0.5 * (np.sin(phase) + 0.1 * np.sin(2 * phase))
    first, second, third, *_ = OrderAmplitudes(12000.0, rpm, "g").fit_transform(window[None])[0]
    assert (first, second) == pytest.approx((0, -20), abs=0.4) and third < -60


@pytest.mark.parametrize(("number", "rate_hz"), [(0, 12000.0), (1, 48000.0), (2, 20000.0), (3, 8000.0)])
def test_the_faulty_part_has_the_strongest_lines_on_any_machine(number, rate_hz):
    study = Study(machine(number, ("healthy", "outer_race", "inner_race", "ball"), 1, rate_hz, 2.0))
    method = parse_method("envelope-lda")
    healthy, *faulty = (study.features(method)[span.start] for _, span in study.windows(method).spans())
    assert healthy.max() < 1.9
    assert [each.argmax() for each in faulty] == [0, 1, 2] and min(each.max() for each in faulty) > 2.5


def test_lines_are_found_without_the_bearing_or_the_speed():
    (recording,) = machine(0, ("outer_race",), 1)
    window = recording.channel.samples[None, :24000]
    for lines, expected in [
        (OrderLines(12000.0, recording.rpm), recording.bearing.bpfo),
        (FrequencyLines(12000.0), recording.bearing.bpfo * recording.rpm / 60),
    ]:
        name = lines.get_feature_names_out()[lines.fit_transform(window).argmax()]
        assert float(name.split()[2].rstrip("×")) == pytest.approx(expected, rel=0.03)


def test_the_rise_over_a_baseline_cancels_the_machine():
    loud = [
        changed(each, samples=10 * each.channel.samples)
        for each in (tone("a", 0, 10.0, hz=300), tone("a", 1, 1.0, hz=300))
    ]
    rise = Study([replace(loud[0], baseline=loud[1])]).features(parse_method("rise-lda"))
    assert np.median(rise) == pytest.approx(0, abs=1) and rise.max() == pytest.approx(20, abs=1.5)


@pytest.mark.parametrize(
    ("features", "error", "words"),
    [("orders", MissingSetting, "shaft speed"), ("rise", WorkbenchError, "baseline other than")],
)
def test_features_say_what_they_need(features, error, words):
    recording = tone("a", 0)
    with pytest.raises(error, match=f"a-0: .*{words}"):
        Study([replace(recording, baseline=recording)]).features(parse_method(f"{features}-lda"))


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(
    ("rate_hz", "seconds", "gain"), [(12000.0, 1.2, 1.0), (200.0, 0.4, 1e12), (200.0, 0.4, 1e-12)]
)
def test_every_kind_names_its_finite_features(name, rate_hz, seconds, gain):
    first, second = (
        changed(each, samples=each.channel.samples * gain)
        for each in machine(0, ("healthy",), 2, rate_hz, seconds)
    )
    study, method = Study([replace(first, baseline=second)]), parse_method(f"{name}-lda")
    features, names = study.features(method), study.feature_names(method)
    assert features.shape == (len(study.windows(method)), len(set(names))) and np.isfinite(features).all()


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_kind_is_a_scikit_learn_transformer(kind):
    transformer = construct(kind.transformer, {})
    check_get_params_invariance(kind.name, transformer)
    check_no_attributes_set_in_init(kind.name, transformer)
    assert set(make_pipeline(transformer, Lda()).fit(NOISE, ["a", "b"] * 2).predict(NOISE)) <= {"a", "b"}


def test_an_unknown_bearing_part_reads_alike_everywhere():
    assert np.ptp(FaultLines().fit_transform(NOISE)) == 0


@pytest.mark.parametrize("span", ["window", "training"])
def test_texture_through_a_study_equals_the_transformer(span):
    study, method = (
        Study([tone("a", 0), tone("b", 1, 5.0)]),
        parse_method("unser-lda", {"d": 3, "span": span}),
    )
    samples = study.windows(method).samples
    expected = Texture(3, TEXTURE_FEATURES, span).fit(samples[:2]).transform(samples)
    assert UNSER == TEXTURE_FEATURES and study.features(method, np.arange(2)) == pytest.approx(
        expected, rel=1e-5
    )
