"""Binary frames: sync bytes, one number for each channel, and perhaps a checksum.

A layout is written ``aa55:uint16,3*int16,sum8``. Numbers are little-endian unless their type ends in ``be``.
``sum8`` is the low byte of the sum of the bytes between the sync bytes and itself.
"""

import re

import numpy as np

from workbench.acquire.lines import Column
from workbench.acquire.source import MAX_CHANNELS, Gap, Piece
from workbench.core.errors import WorkbenchError

GARBLED = "garbled frames"

_FIELD = re.compile(r"(?:([1-9]\d?)\*)?(u?int(?:8|16|32)|float(?:32|64))(be)?")


def _parse_layout(layout: str) -> tuple[bytes, np.dtype, bool]:
    """The sync bytes, the numbers' record type, and whether a checksum follows."""
    sync, _, listed = re.sub(r"\s", "", layout).lower().removeprefix("0x").rpartition(":")
    fields = [_FIELD.fullmatch(text) for text in listed.removesuffix(",sum8").split(",")]
    if not all(fields) or not re.fullmatch(r"(?:[0-9a-f]{2})*", sync):
        raise WorkbenchError(
            f"“{layout}” is not a frame layout. Write the sync bytes in hexadecimal, then the numbers' "
            "types, as in aa55:uint16,3*int16,sum8."
        )
    types = [
        np.dtype(field[2]).newbyteorder(">" if field[3] else "<")
        for field in fields
        if field
        for _ in range(int(field[1] or 1))
    ]
    if len(types) > MAX_CHANNELS:
        raise WorkbenchError(f"A frame may hold at most {MAX_CHANNELS} numbers, not {len(types)}.")
    record = np.dtype([(f"ch{position}", kind) for position, kind in enumerate(types, 1)])
    return bytes.fromhex(sync), record, listed.endswith(",sum8")


class FrameDecoder:
    """Turns bytes, cut anywhere, into samples."""

    expects = "frames of the given layout"

    def __init__(self, layout: str) -> None:
        self.sync, self._record, self._summed = _parse_layout(layout)
        self._size = len(self.sync) + self._record.itemsize + self._summed
        self.columns: list[Column] = [(name, None) for name in self._record.names or ()]
        self.restart(mid_stream=False)

    def restart(self, *, mid_stream: bool) -> None:
        """Begin a new connection. Joined in mid-stream, the bytes before its first frame are no loss."""
        self._rest = b""
        self._skipped = 0
        self._flowing = not mid_stream

    def decode(self, data: bytes) -> list[Piece]:
        """A frame counts once the next one's sync bytes are seen: that is what shows a dropped byte."""
        data = self._rest + data
        pieces: list[Piece] = []
        bodies: list[bytes] = []
        at = 0
        while at + self._size + len(self.sync) <= len(data):
            body = self._body(data, at)
            if body is None:
                self._skipped += 1
                at += 1
                continue
            if self._skipped and self._flowing:
                pieces += [*self._samples(bodies), Gap(max(1, round(self._skipped / self._size)), GARBLED)]
                bodies = []
            bodies.append(body)
            self._skipped, self._flowing = 0, True
            at += self._size
        self._rest = data[at:]
        return pieces + self._samples(bodies)

    def decode_message(self, payload: bytes) -> list[Piece]:
        """A message holds whole frames, so these need no sync bytes."""
        if len(payload) % self._size:
            return [Gap(-(-len(payload) // self._size), GARBLED)]
        if not self.sync and not self._summed:
            return self._samples([payload])
        self.restart(mid_stream=False)
        pieces = self.decode(payload + self.sync)
        return [*pieces, Gap(-(-self._skipped // self._size), GARBLED)] if self._skipped else pieces

    def _body(self, data: bytes, at: int) -> bytes | None:
        end = at + self._size
        if not (data.startswith(self.sync, at) and data.startswith(self.sync, end)):
            return None
        body = data[at + len(self.sync) : end - self._summed]
        return None if self._summed and sum(body) % 256 != data[end - 1] else body

    def _samples(self, bodies: list[bytes]) -> list[Piece]:
        records = np.frombuffer(b"".join(bodies), self._record)
        if not len(records):
            return []
        with np.errstate(invalid="ignore"):
            return [np.column_stack([records[name].astype(np.float64) for name, _ in self.columns])]
