import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.acquire.lines import LineDecoder
from workbench.acquire.messages import MessageDecoder
from workbench.acquire.source import Gap
from workbench.core.errors import WorkbenchError


def flat(pieces):
    """Rows as lists, with None for each sample lost."""
    return [row for p in pieces for row in ([None] * p.lost if isinstance(p, Gap) else p.tolist())]


def joined(data):
    decoder = LineDecoder()
    decoder.restart(mid_stream=True)
    return decoder, flat(decoder.decode(data))


PLAIN = [("ch1", None), ("ch2", None)]


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("1.5,-20\n", PLAIN),
        ("1.5, -20,\r\n", PLAIN),
        ("  1.5   -20 \r", PLAIN),
        ("1.5\t-2e1\n\n", PLAIN),
        ("1,5;-20\n", PLAIN),
        ("1,5\t-20,0\n", PLAIN),
        ("(+1.5, -20.)\n", PLAIN),
        ("1.5|-20\n", PLAIN),
        ("x1:1.5,x2:-20\n", [("x1", None), ("x2", None)]),
        ("ax = 1.5 ay = -20\n", [("ax", None), ("ay", None)]),
        ('{"x": 1.5, "y": -20}\n', [("x", None), ("y", None)]),
        ("X: 1.5 \tY: -20  m/s^2 \n", [("X", "m/s^2"), ("Y", "m/s^2")]),
        ("1.5g,-20mV\n", [("ch1", "g"), ("ch2", "mV")]),
    ],
)
def test_lines_as_boards_print_them(line, columns):
    decoder = LineDecoder()
    assert flat(decoder.decode(line.encode() * 10)) == [[1.5, -20]] * 10
    assert decoder.columns == columns


@pytest.mark.parametrize(
    ("opening", "columns"),
    [
        (b"45\n", PLAIN),
        (b"5,7\n", PLAIN),
        (b"\xff\xfe\x00\nADXL345 v1.2\nRate: 3200\n42\nMPU6050 ready\n", PLAIN),
        (b"x (g),y [m/s2]\r\n", [("x", "g"), ("y", "m/s^2")]),
        (b"\nBooting\n# left, right\n", [("left", None), ("right", None)]),
        (b"\na,a\n", PLAIN),
        (b"e-05,7\n", PLAIN),
    ],
)
def test_what_comes_before_the_data_is_neither_data_nor_loss(opening, columns):
    decoder, rows = joined(opening + b"".join(b"%d,7\n" % n for n in range(100, 120)))
    assert rows == [[n, 7] for n in range(100, 120)]
    assert decoder.columns == columns


@pytest.mark.parametrize(
    "bad", [b"1,", b"1,2,3", b"1,2x", b"nan,1", b"1,ovf", b"1.2.3,4", b"\xff1,2", b"1_0,2", b"T: 5,6", b"#@!"]
)
def test_a_garbled_line_is_one_lost_sample(bad):
    _, rows = joined(b"\n" + b"1,2\n" * 9 + bad + b"\n3,4\n# a remark\n5,6\n")
    assert rows == [*[[1, 2]] * 9, None, [3, 4], [5, 6]]


def test_a_garbled_line_of_many_long_numbers_is_not_puzzled_over():
    line = b",".join([b"1234567"] * 32)
    _, rows = joined(b"\n" + (line + b"\n") * 9 + line + b"x\n")
    assert rows == [*[[1234567] * 32] * 9, None]


def test_a_line_with_no_end_does_not_fill_the_memory():
    decoder, _ = joined(b"\n" + b"1\n" * 9)
    assert [decoder.decode(b"7" * 50_000) for _ in range(40)] == [[]] * 40
    assert flat(decoder.decode(b"\n2\n")) == [None, [2]]


def test_a_burst_on_one_line_is_refused_rather_than_taken_for_channels():
    with pytest.raises(WorkbenchError, match="512 numbers"):
        LineDecoder().decode(b",".join([b"1"] * 512) + b"\n")


@given(
    st.lists(
        st.tuples(*[st.floats(allow_nan=False, allow_infinity=False, width=32)] * 3), min_size=8, max_size=30
    ),
    st.sampled_from([",", " ", "\t", ";", ", "]),
    st.integers(1, 50),
)
def test_any_numbers_cut_anywhere_come_back_exactly(rows, separator, size):
    data = "".join(separator.join(map(repr, row)) + "\r\n" for row in rows).encode()
    decoder = LineDecoder()
    pieces = [piece for at in range(0, len(data), size) for piece in decoder.decode(data[at : at + size])]
    assert flat(pieces) == [list(row) for row in rows]


@given(st.binary(max_size=400))
def test_noise_never_raises_or_spoils_what_follows(noise):
    decoder, _ = joined(b"\n" + b"1,2\n" * 9)
    rows = flat(decoder.decode(noise + b"\n3,4\n"))
    assert rows[-1] == [3, 4]


@pytest.mark.parametrize(
    ("payload", "names", "rows"),
    [
        (b"[1, 2.5, 3]", ["ch1"], [[1], [2.5], [3]]),
        (b"[[1, 2], [3, 4]]", ["ch1", "ch2"], [[1, 2], [3, 4]]),
        (b'{"ts": 17, "x": [1, 3], "y": [2, 4]}', ["x", "y"], [[1, 2], [3, 4]]),
        (b'{"ts": 17, "data": [[1, 2], [3, 4], [5, 6]]}', ["ch1", "ch2"], [[1, 2], [3, 4], [5, 6]]),
        (b'{"id": "a", "ok": true, "x": 1, "y": 2}', ["x", "y"], [[1, 2]]),
        (b"1,2\n" * 7 + b"3,4", ["ch1", "ch2"], [*[[1, 2]] * 7, [3, 4]]),
    ],
)
def test_messages(payload, names, rows):
    decoder = MessageDecoder()
    assert flat(decoder.decode_message(payload)) == rows
    assert [name for name, _ in decoder.columns] == names


@pytest.mark.parametrize(
    "bad", [b"[[1,2],", b"[[1,2],[3]]", b'[["1","2"]]', b"[1,2]", b"[[1,2,3]]", b"[]", b"\xff", b"[" * 5000]
)
def test_a_garbled_message_costs_the_usual_number_of_samples(bad):
    decoder = MessageDecoder()
    decoder.decode_message(b"[[1,2],[3,4],[5,6]]")
    assert flat(decoder.decode_message(bad)) == [None] * 3


def test_keys_may_change_their_order():
    decoder = MessageDecoder()
    decoder.decode_message(b'{"x": [1], "y": [2]}')
    assert flat(decoder.decode_message(b'{"y": [4], "x": [3]}')) == [[3, 4]]
