from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.files.cells import parse_number, parse_time


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("12 000", 12000),
        ("−2", -2),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("１２", 12),
        ("1,5E-3", 0.0015),
        ("1'000", 1000),
        ("1.234", 1.234),
    ],
)
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "1,234", "1_000", "nan", "inf", "1e999", "1.2.3", "12 5"])
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(WorkbenchError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-14T15:30",
        "14/03/2024 15:30",
        "3/14/2024 3:30 PM",
        "14.03.24 15:30",
        "2024/03/14 15:30:00",
        "14 March 2024 15:30",
        "2024.03.14.15.30.00",
        "20240314153000",
        "45365.645833333",
    ],
)
def test_times(text):
    assert parse_time(text) == datetime(2024, 3, 14, 15, 30)


def test_unix_time_and_zones():
    moment = datetime(2024, 3, 14, 15, 30, tzinfo=UTC)
    assert (
        parse_time("1710430200")
        == parse_time("1710430200000")
        == parse_time("2024-03-14 16:30+0100")
        == moment
    )


@pytest.mark.parametrize("text", ["01/02/2024", "15:30", "March", "7", "soon", "2024-13-40"])
def test_a_doubtful_or_partial_date_is_refused(text):
    with pytest.raises(WorkbenchError):
        parse_time(text)


@given(st.text("0123456789.,:/-+ eETZAPM()", max_size=24) | st.text(max_size=12))
def test_any_text_gives_a_value_or_a_clear_error(text):
    for parse, kind in ((parse_number, float), (parse_time, datetime)):
        with suppress(WorkbenchError):
            assert isinstance(parse(text), kind)
