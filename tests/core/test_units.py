import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core import units
from workbench.core.errors import MissingSetting, WorkbenchError


@pytest.mark.parametrize(
    ("written", "unit"),
    [
        ("G", "g"),
        ("m/s²", "m/s^2"),
        ("M/S2", "m/s^2"),
        ("m s^-2", "m/s^2"),
        ("m/sec/sec", "m/s^2"),
        ("IPS", "in/s"),
        ("μm", "µm"),
        ("um", "µm"),
        ("mils", "mil"),
        ("Volts", "V"),
        (" Pa ", "Pa"),
        ("", None),
    ],
)
def test_spellings(written, unit):
    assert units.canonical(written) == unit


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [("g", "m/s²", 9.80665), ("in/s", "mm/s", 25.4), ("mils", "um", 25.4), ("V", "g", 10), ("g", "mV", 100)],
)
def test_factors(source, target, factor):
    assert units.factor(source, target, sensitivity_mv_per_g=100) == pytest.approx(factor)


@given(st.lists(st.sampled_from(["g", "mg", "m/s^2", "in/s^2", "V", "mV"]), min_size=2), st.floats(0.1, 1e4))
def test_a_round_of_conversions_changes_nothing(path, sensitivity):
    steps = zip(path, path[1:] + path[:1], strict=True)
    assert np.prod([units.factor(a, b, sensitivity) for a, b in steps]) == pytest.approx(1)


@pytest.mark.parametrize(("source", "setting"), [(None, "unit"), ("V", "sensitivity")])
def test_nothing_is_guessed(source, setting):
    with pytest.raises(MissingSetting) as raised:
        units.factor(source, "g")
    assert raised.value.setting == setting


def test_other_quantities_do_not_convert_by_a_factor():
    with pytest.raises(WorkbenchError, match="velocity"):
        units.factor("g", "mm/s")
