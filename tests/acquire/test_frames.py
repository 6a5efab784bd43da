import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.acquire.test_lines import flat
from workbench.acquire.frames import FrameDecoder
from workbench.core.errors import WorkbenchError

LAYOUT = "AA55: uint16, 2*int16, sum8"


def frame(n):
    body = struct.pack("<Hhh", n, -n, 0x55AA)
    return b"\xaa\x55" + body + bytes([sum(body) % 256])


def row(n):
    return [n, -n, 0x55AA]


@given(st.integers(1, 9), st.integers(1, 40))
def test_frames_joined_anywhere_and_cut_anywhere_even_with_sync_bytes_among_the_numbers(skip, size):
    data = b"".join(map(frame, range(20)))[skip:]
    decoder = FrameDecoder(LAYOUT)
    decoder.restart(mid_stream=True)
    pieces = [piece for at in range(0, len(data), size) for piece in decoder.decode(data[at : at + size])]
    assert flat(pieces) == [row(n) for n in range(1, 19)]


@pytest.mark.parametrize("bad", [frame(2)[:4] + frame(2)[5:], frame(2)[:4] + b"\x00" + frame(2)[5:]])
def test_a_dropped_or_changed_byte_costs_one_frame(bad):
    pieces = FrameDecoder(LAYOUT).decode(frame(1) + bad + frame(3) + frame(4))
    assert flat(pieces) == [row(1), None, row(3)]


def test_messages_hold_whole_frames():
    decoder = FrameDecoder("float32be,int8")
    assert flat(decoder.decode_message(struct.pack(">fbfb", 1.5, -2, 3, 4))) == [[1.5, -2], [3, 4]]
    assert flat(decoder.decode_message(bytes(9))) == [None, None]
    assert flat(FrameDecoder(LAYOUT).decode_message(frame(1) + frame(2))) == [row(1), row(2)]


@pytest.mark.parametrize("layout", ["aa5:int16", "aa55:", "aa55:int24", "aa55:sum8", "zz:int8", "aa:40*int8"])
def test_a_bad_layout_is_refused(layout):
    with pytest.raises(WorkbenchError, match="frame"):
        FrameDecoder(layout)
