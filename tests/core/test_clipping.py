import numpy as np
import pytest

from workbench.core.clipping import clipped_fraction

RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=40_000)
T = np.arange(40_000) / 10_000
IMPACTS = np.exp(-800 * (T % 0.01)) * np.sin(2 * np.pi * 3000 * T)

WHOLE = {
    "noise": NOISE,
    "sine": np.sin(2 * np.pi * 24.7 * T),
    "sine in step with the sampling": np.sin(2 * np.pi * 100 * T),
    "four samples a cycle": np.sin(2 * np.pi * 2500 * T),
    "slow sine in 8 bits": np.round(100.49 * np.sin(2 * np.pi * 3 * T)),
    "noise in a few levels": np.round(NOISE),
    "even impacts": IMPACTS,
    "noisy impacts": IMPACTS + 0.02 * NOISE,
    "constant": np.ones(100),
    "nothing": np.empty(0),
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole_signals_are_not_clipped(name):
    assert clipped_fraction(WHOLE[name]) == 0


def test_noisy_tones_are_not_clipped_by_chance():
    rng = np.random.default_rng(1)
    tones = (
        np.sin(T[:4000] * rng.uniform(50, 9000)) + rng.uniform(0, 0.3) * rng.normal(size=4000)
        for _ in range(500)
    )
    assert not any(clipped_fraction(np.round(100 * tone)) for tone in tones)


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("noise", -2.5, 2.5), ("sine", -0.9, 0.9), ("sine", -2, 0.6), ("noisy impacts", -0.5, 0.5)],
)
@pytest.mark.parametrize("hiss", [0, 2e-4])
def test_flat_tops_are_found_at_any_level(name, low, high, hiss):
    signal = WHOLE[name]
    clipped = 3.3 + signal.clip(low, high) + hiss * RNG.normal(size=len(signal))
    assert clipped_fraction(clipped.astype("f4")) == pytest.approx(
        np.mean((signal < low) | (signal > high)), rel=0.15
    )
