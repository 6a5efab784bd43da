import numpy as np
import pytest

from workbench.files import read_recording

T = np.arange(8000) / 4000


@pytest.fixture
def source(tmp_path):
    columns = np.column_stack([T, np.sin(2 * np.pi * 50 * T), np.cos(2 * np.pi * 80 * T)])
    np.savetxt(tmp_path / "in.csv", columns, delimiter=",", header="time (s),x (g),y (g)", comments="")
    return tmp_path / "in.csv"


@pytest.mark.parametrize("suffix", [".csv", ".wav", ".mat"])
def test_a_part_is_exported_exactly(source, cli, suffix):
    output = source.with_name(f"out{suffix}")
    assert (
        cli("export", source, "--output", output, "--start", 0.5, "--stop", 1, "--json").json["samples"]
        == 2000
    )
    for written, whole in zip(read_recording(output).channels, read_recording(source).channels, strict=True):
        np.testing.assert_array_equal(written.samples, whole.samples[2000:4000])
        assert (written.name, written.unit, written.sample_rate_hz) == (whole.name, "g", 4000)


def test_one_channel_as_velocity(source, cli):
    cli("export", source, "--output", source.with_name("out.csv"), "--channel", "y", "--to", "mm/s")
    (channel,) = cli("info", source.with_name("out.csv"), "--json").json["channels"]
    assert (channel["unit"], channel["rms"]) == (
        "mm/s",
        pytest.approx(9806.65 / (2 * np.pi * 80) / 2**0.5, rel=0.01),
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--start", 5], "no samples"),
        (["--to", "V"], "--sensitivity"),
        (["--to", "Pa"], "cannot be converted"),
    ],
)
def test_an_impossible_export_writes_nothing(source, cli, options, cause):
    result = cli("export", source, "--output", source.with_name("out.csv"), *options)
    assert (result.status, cause in result.err, list(source.parent.iterdir())) == (2, True, [source])
