"""Which point each file goes to."""

import json
from dataclasses import replace
from itertools import product

import pytest

from tests.store.histories import new_point, recorded, tree, written_table
from workbench.files import write_recording
from workbench.store.importing import ImportOptions, carry_out
from workbench.store.planning import plan_import

PLANT = [
    ("North", "Pump 3", "DE horizontal"),
    ("North", "Pump 3", "DE"),
    ("North", "Pump 31", "DE"),
    ("North", "Mill", "P1"),
    ("North", "Fan 1", "Motor NDE"),
    ("South", "Fan 1", "Motor NDE"),
]


def planned(history, folder, *files, given=("", "", "")):
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        write_recording(folder / file, recorded(len(file), 0.3))
    return plan_import(history, [folder], given)


@pytest.mark.parametrize(
    ("file", "names", "new"),
    [
        ("Pump 3/DE horizontal/2024-03-01.wav", PLANT[0], False),
        ("pump_03/de-h/20240301_1405 run2.wav", PLANT[0], False),
        ("2024-03-01/Pump 3/DE/horizontal.wav", PLANT[0], False),
        ("March 2024/pump3_DEH_2024-03-01.wav", PLANT[0], False),
        ("Pump 3/DE/Pump 3 DE 2024-03-01.wav", PLANT[1], False),
        ("Pump 31/DE/2024-03-01/a1.wav", PLANT[2], False),
        ("Pump 3/1 Mar 2024/DE.wav", PLANT[1], False),
        ("Pump 3 March 2024/DE.wav", PLANT[1], False),
        ("Pump 3/DE 2024-3-1.wav", PLANT[1], False),
        ("Pump 3/DE/2024-03-01T140500Z.wav", PLANT[1], False),
        ("Pump 3/DE/old/2024-03-01.wav", PLANT[1], False),
        ("Pump 3/DE (1).wav", PLANT[1], False),
        ("Pump 3/DE 2024-03-01 - Copy (2).wav", PLANT[1], False),
        ("Pump 3/de copy 2.wav", PLANT[1], False),
        ("Mill/Vertical (2).wav", ("North", "Mill", "Vertical (2)"), True),
        ("Mill/2024-03-01.wav", PLANT[3], False),
        ("South/Fan 1/Motor NDE/2024-03-01.wav", PLANT[5], False),
        ("Fan 1/Motor NDE/2024-03-01.wav", None, False),
        ("Pump 3/2024-03-01.wav", None, False),
        ("spare/test.wav", None, False),
        ("Pump 3/DE/vertical 2024-03-01.wav", ("North", "Pump 3", "DE vertical"), True),
        ("Pump 3/DE/x 2024-03-01.wav", ("North", "Pump 3", "DE x"), True),
        ("pump3_NDE_V_2024-03-01.wav", ("North", "Pump 3", "NDE V"), True),
        ("Mill/P2 2024-03-01.wav", ("North", "Mill", "P2"), True),
        ("Pump 3B/DE/2024-03-01.wav", ("My site", "Pump 3B", "DE"), True),
        ("Pump 3 B DE 2024-03-01.wav", ("My site", "Pump 3 B", "DE"), True),
        ("Kiln/Fan DE/2024-03-01.wav", ("My site", "Kiln", "Fan DE"), True),
        ("Kiln/Top/2024/03/01.wav", ("My site", "Kiln", "Top"), True),
        ("South/Pump 3/DE/2024-03-01.wav", ("South", "Pump 3", "DE"), True),
        ("Blower 2 motor DE 2024-03-01.wav", ("My site", "Blower 2", "motor DE"), True),
    ],
)
def test_folders_and_names_are_matched_to_points(history, tmp_path, file, names, new):
    for each in PLANT:
        new_point(history, each)
    (group,) = planned(history, tmp_path / "route", file).groups
    assert (group.names, group.new) == (names, new)


def test_machines_of_one_name_under_two_folders_stay_apart(history, tmp_path):
    plan = planned(history, tmp_path / "route", "East/Pump/DE/2024-03-01.wav", "West/Pump/DE/2024-03-01.wav")
    assert [group.names for group in plan.groups] == [("East", "Pump", "DE"), ("West", "Pump", "DE")]


def test_a_machines_own_folder_and_a_given_machine(history, tmp_path):
    assert planned(history, tmp_path / "Pump 7", "DE/2024-03-01.wav").groups[0].names == (
        "My site",
        "Pump 7",
        "DE",
    )
    plan = planned(history, tmp_path / "stick", "NDE 2024-03-01.wav", given=("Annex", "Lathe", ""))
    assert plan.groups[0].names == ("Annex", "Lathe", "NDE")


def test_an_answer_is_not_asked_for_again_next_month(history, tmp_path):
    plan = planned(history, tmp_path / "2024-03", "big one 2024-03-01.wav")
    assert plan.groups[0].names is None
    carry_out(history, plan.with_answer(["big one"], PLANT[3]), ImportOptions())
    assert tree(history)[0].condition.count == 1
    assert planned(history, tmp_path / "2024-04", "Big One 2024-04-02.wav").groups[0].names == PLANT[3]


def trended(cli, source):
    result = cli("trend", source, "--json")
    return [(each.get("machine"), each.get("point")) for each in json.loads(result.out)]


@pytest.mark.parametrize("layout", ["{}/{}/2024-03-0{}.wav", "{} {} 2024-03-0{}.wav"])
def test_the_trend_of_a_routes_folder_keeps_its_points_apart(cli, tmp_path, layout):
    places = [("Fan 1", "DE"), ("Pump 3", "DE"), ("Pump 3", "NDE")]
    for number, (day, place) in enumerate(product((1, 2), places)):
        (path := tmp_path / layout.format(*place, day)).parent.mkdir(parents=True, exist_ok=True)
        write_recording(path, replace(recorded(number, 0.5), time=None))
    assert trended(cli, tmp_path) == places * 2


def test_one_points_folder_stays_one_trend_however_it_is_sorted(cli, tmp_path):
    for number, file in enumerate(["before/pump 2024-03-01.wav", "after/pump 2024-04-01.wav"]):
        (tmp_path / file).parent.mkdir()
        write_recording(tmp_path / file, recorded(number, 0.5))
    assert trended(cli, tmp_path) == [(None, None)] * 2


def test_a_table_names_its_places_under_a_machine_lists_headings(history, cli, tmp_path):
    columns = {"Plant": ["North"] * 2, "Asset": ["Fan", "Pump"], "Measurement point": ["DE", "NDE"]}
    table = written_table(tmp_path / "table", (0, 0), **columns)
    groups = plan_import(history, [table]).groups
    assert [group.names for group in groups] == [("North", "Fan", "DE"), ("North", "Pump", "NDE")]
    assert trended(cli, table) == [("Fan", "DE"), ("Pump", "NDE")]
