import shutil
from pathlib import Path

import pytest

from workbench.core.bearing import Bearing
from workbench.core.errors import WorkbenchError
from workbench.diagnosis.catalogue import (
    catalogue,
    find_bearing,
    import_bearings,
    read_bearings,
    save_bearing,
)


def table(tmp_path, text):
    (tmp_path / "own.csv").write_text(text, encoding="utf-8")
    return tmp_path / "own.csv"


@pytest.mark.parametrize(
    ("name", "geometry"), [("6205", (9, 7.94, 39.04)), ("ldk-uer 204", (8, 7.92, 34.55))]
)
def test_shipped_orders_agree_with_their_geometry(name, geometry):
    expected = Bearing.from_geometry(*geometry).fault_orders()
    assert find_bearing(name).fault_orders() == pytest.approx(expected, rel=2e-4)
    assert all(entry.source for entry in catalogue())


def test_a_name_is_never_guessed():
    with pytest.raises(WorkbenchError, match="nearest are SKF 620"):
        find_bearing("620")
    save_bearing(Bearing(3.6, name="NSK 6205"))
    with pytest.raises(WorkbenchError, match="could be NSK 6205 or SKF 6205"):
        find_bearing("6205")


def test_a_table_as_people_type_it_is_kept(tmp_path):
    text = "Our bearings\n\nBearing;BPFO;BPFI;Balls;Ball diameter (mm);Pitch (mm)\n"
    text += "skf 6205;3,6;5,4;;;\n\nP-1;;;9;7,94;39,04\n"
    import_bearings(table(tmp_path, text))
    assert find_bearing("6205") == Bearing(3.6, 5.4, name="skf 6205")
    assert find_bearing("p1").bpfo == pytest.approx(3.5848, abs=1e-4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,-1", "line 2: BPFO must be"),
        ("a,3\nb,", "line 3: b needs"),
        (",3", "no name"),
        ("a,3\nA,4", "listed twice"),
        ("", "no bearings"),
    ],
)
def test_a_bad_table_is_refused_by_its_line(tmp_path, rows, message):
    with pytest.raises(WorkbenchError, match=message):
        read_bearings(table(tmp_path, f"name,bpfo\n{rows}\n"))


def test_the_first_stored_format_opens(home):
    (home / "data").mkdir()
    shutil.copy(Path(__file__).parent / "samples" / "bearings-1.json", home / "data" / "bearings.json")
    assert find_bearing("fan nde") == Bearing(3.1, 4.9, name="Fan NDE")


@pytest.mark.parametrize("text", ["{broken", '{"version": 2, "bearings": []}'])
def test_a_list_that_cannot_be_read_is_not_overwritten(home, text):
    (home / "data").mkdir()
    (home / "data" / "bearings.json").write_text(text)
    with pytest.raises(WorkbenchError, match=r"bearings\.json"):
        save_bearing(Bearing(3.0, name="new"))
    assert (home / "data" / "bearings.json").read_text() == text
