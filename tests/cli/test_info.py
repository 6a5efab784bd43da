import csv
from itertools import groupby

import numpy as np
import pytest


def test_info_agrees_with_every_instrument_file(data, cli):
    before = sorted((data / "formats").rglob("*"))
    for row in csv.DictReader((data / "formats" / "readings.csv").read_text("utf-8").splitlines()):
        result = cli("info", data / "formats" / row["file"], "--json")
        if not row["sample_rate_hz"]:
            assert (result.status, "time record" in result.err) == (2, True), row["file"]
            continue
        channels = result.json["channels"]
        timings = groupby((channel["sample_rate_hz"], channel["samples"]) for channel in channels)
        found = [
            number for (rate_hz, samples), group in timings for number in (rate_hz, samples, len(list(group)))
        ]
        stated = zip(*(row[key].split(";") for key in ("sample_rate_hz", "samples", "channels")), strict=True)
        assert found == pytest.approx([float(number) for group in stated for number in group], rel=1e-4), row[
            "file"
        ]
        units = row["units"].removesuffix(" via CAL1 chunk").split("; ")
        assert [channel["unit"] or "none" for channel in channels] == units * (len(channels) // len(units))
        claims = (
            "header claims" in row["notes"]
            or "header says 100" in row["notes"]
            or "says 51200" in row["notes"]
        )
        assert claims == any("header claims" in warning for warning in result.json["warnings"]), row["file"]
    assert sorted((data / "formats").rglob("*")) == before


def test_digiducer_levels(data, cli):
    channels = cli("info", data / "formats/wav/digiducer_333D01_24bit.wav", "--json").json["channels"]
    assert [channel["rms"] for channel in channels] == pytest.approx([0.750, 0.752], abs=1e-3)


def test_speed_and_rate_come_from_the_file_where_it_has_them(data, cli):
    cwru = cli("info", data / "cwru/105.mat", "--json").json
    assert (cwru["rpm"], cwru["channels"][0]["sample_rate_hz"], len(cwru["channels"])) == (1797, None, 3)
    mfpt = cli("info", data / "mfpt/OuterRaceFault_vload_1.mat", "--json").json
    assert (mfpt["rpm"], mfpt["channels"][0]["sample_rate_hz"]) == (1500, 48828)
    assert "clipped" in cli("info", data / "cwru/236.mat").err


def test_what_is_missing_is_named_and_options_supply_it(tmp_path, cli):
    volts = np.random.default_rng(0).normal(0.9, 0.02, size=(500, 2))
    np.savetxt(tmp_path / "a.txt", volts)
    result = cli("info", tmp_path / "a.txt", "--json")
    assert [(c["sample_rate_hz"], c["unit"]) for c in result.json["channels"]] == [(None, None)] * 2
    assert ("--rate" in result.err, "--unit" in result.err) == (True, True)
    options = ("--rate", 2000, "--unit", "volts", "--sensitivity", 20, "--channel", 2, "--rpm", 1480)
    result = cli("info", tmp_path / "a.txt", *options, "--json")
    (channel,) = result.json["channels"]
    assert (channel["unit"], channel["sample_rate_hz"], result.json["rpm"], result.err) == (
        "g",
        2000,
        1480,
        "",
    )
    assert channel["rms"] == pytest.approx(volts[:, 1].std() / 0.02)
    assert "Channel 2  g" in cli("info", tmp_path / "a.txt", *options).out
