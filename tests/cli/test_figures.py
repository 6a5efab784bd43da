import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from workbench.features import pretrained_source
from workbench.files import read_dataset, write_recording
from workbench.learn.study import Study
from workbench.report.figures import Trial
from workbench.report.figures_bearings import BEARINGS
from workbench.simulate import examples


def table_of(recordings, samples, folder):
    """A folder for each label, of recordings cut short."""
    for number, recording in enumerate(recordings):
        (folder / recording.label).mkdir(parents=True, exist_ok=True)
        short = recording.with_channel(recording.channel.cut(0, samples))
        write_recording(folder / recording.label / f"{number}.csv", short)
    return folder


@pytest.fixture(autouse=True)
def without_the_deep_extra(qapp, monkeypatch):
    monkeypatch.setattr(pretrained_source, "find_spec", lambda module: None)


def test_the_unbalance_papers_figures_and_scores(cli, tmp_path):
    table = table_of(examples.unbalance_dataset()[::2], 5 * 4096, tmp_path / "a_[b]")
    output = tmp_path / "new" / "figures"
    paper = cli("figures", "--unbalance", table, "--output", output, "--json").json["unbalance"]

    names = [*(f"unbalance-fig-0{number}.png" for number in range(2, 8)), "unbalance-table-01.png"]
    assert sorted(path.name for path in output.glob("*.png")) == names
    for name in names:
        image = QImage(str(output / name)).convertToFormat(QImage.Format.Format_RGB32)
        blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).T.astype(int)
        assert np.mean(abs(blue - red) > 60) > 1e-4, f"{name} has no coloured marks"

    scores = cli("evaluate", table, "--method", "vta", "--paper", "--split", "windows", "--json").json
    first = paper["results"][0]
    assert (first["paper"], first["shuffled"]) == (0.997, scores["accuracy"])
    assert first["by_recording"] == scores["by_recording"]["accuracy"]
    page = (output / "papers.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\]\((unbalance\S+)\)", page)) == names
    assert r"a\_\[b\]" in page
    with (output / "papers.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["Paper"] == "99.70%"


def test_the_bearing_papers_figures_say_what_could_not_be_checked(cli, tmp_path):
    recordings = [each for each in examples.bearing_dataset() if each.label in ("healthy", "outer_race")]
    table = table_of(recordings[::2], 7 * 1024, tmp_path / "table")
    result = cli("figures", "--bearings", table, "--output", tmp_path, "--format", "svg", "--json")
    paper = result.json["bearings"]

    drawn = [re.search(r"(fig|table)-\d+", name)[0] for name in paper["figures"]]
    assert sorted(drawn) == [*(f"fig-{number:02}" for number in (2, 3, 5, 6, 11, 12, 13, 14, 15)), "table-03"]
    words = "".join(ElementTree.parse(tmp_path / "bearings-fig-12.svg").getroot().itertext())
    assert "A scalogram of each class" in words and "outer_race" in words
    assert "cannot be checked on these recordings, because they are simulated" in paper["standing"]
    assert not any(row["checked"] for row in paper["results"])
    assert paper["results"][0]["paper"] == 0.9859 and paper["results"][0]["shuffled"] > 0.9
    assert paper["omitted"][-1]["name"] == "Fig. 16 and 17" and "[deep]" in paper["omitted"][-1]["reason"]


def test_only_recordings_like_the_papers_can_check_it(data):
    recordings = read_dataset(data / "cwru" / "paper.csv")
    assert Trial(BEARINGS, Study(recordings), "").difference is None
    assert Trial(BEARINGS, Study(recordings[:5]), "").difference == "they have 2 classes at 12000 Hz"


def test_bad_input_is_refused_before_anything_is_written(cli, tmp_path):
    result = cli("figures", "--bearings", tmp_path / "absent.csv", "--output", tmp_path / "out")
    assert result.status == 2 and "absent.csv" in result.err
    assert not (tmp_path / "out").exists()

    (tmp_path / "file").touch()
    table = table_of(examples.bearing_dataset()[2:6], 2048, tmp_path / "table")
    result = cli("figures", "--bearings", table, "--output", tmp_path / "file")
    assert result.status == 2 and "cannot be used as a folder" in result.err
