import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.plots.overview import Overview, outline

LENGTH = 3_000_001


@given(st.integers(0, LENGTH - 1), st.integers(0, LENGTH), st.integers(0, LENGTH), st.integers(50, 2000))
def test_a_single_spike_in_view_is_always_drawn_in_its_place(spike, before, after, columns):
    samples = np.zeros(LENGTH, np.float32)
    samples[spike] = -7
    start, stop = max(0, spike - before), min(LENGTH, spike + after + 1)
    indices, values = outline(samples, start, stop, columns, Overview(samples))
    assert values.min() == -7
    assert abs(indices[values.argmin()] - spike) <= (stop - start) / columns
    assert len(values) <= 3.1 * columns + 8
