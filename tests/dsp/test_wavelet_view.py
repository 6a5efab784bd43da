import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.recording import Channel
from workbench.dsp import scalogram
from workbench.dsp.wavelet_view import scalogram_view

NOISE = np.random.default_rng(0).standard_normal(60_000)


def test_a_zoomed_view_agrees_with_the_whole_up_to_its_edges():
    view = scalogram_view(Channel("x", NOISE, 8000, "V", 100), slice(30_000, 30_500), 1000)
    whole = 10 * scalogram(NOISE, 8000, view.frequencies_hz)
    assert (view.start_s, view.stop_s, view.unit) == (3.75, 3.8125, "g")
    assert (np.abs(view.magnitudes - whole[:, 30_000:30_500]).max(axis=1) < 0.02 * whole.max(axis=1)).all()


def test_a_step_at_a_gap_is_no_impact():
    samples = 0.01 * NOISE + 50 * (np.arange(len(NOISE)) >= 20_017)
    assert (
        scalogram_view(Channel("x", samples, 8000, gaps=(20_017,)), slice(0, 60_000), 500).magnitudes.max()
        < 0.1
    )


def test_a_slow_wavelet_asks_for_a_shorter_view():
    with pytest.raises(WorkbenchError, match="Zoom in"):
        scalogram_view(Channel("x", np.zeros(2**21), 8000), slice(0, 2**21), 500, wavelet="mexh")
