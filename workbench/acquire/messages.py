"""Messages that hold samples as JSON or as text lines.

JSON may be a list of one channel's samples, a list of rows, or an object with a list for each channel.
"""

import json

import numpy as np

from workbench.acquire.lines import Column, LineDecoder
from workbench.acquire.source import MAX_CHANNELS, Gap, Piece
from workbench.core.recording import Samples

GARBLED = "garbled messages"


def _table(value: object) -> tuple[list[str], Samples]:
    """Names, and samples of shape (samples, channels). Raises ValueError for anything else."""
    names = []
    if isinstance(value, dict):
        # Beside lists of samples, single numbers are a time stamp, a battery level and the like.
        lists = {name: item for name, item in value.items() if isinstance(item, list)}
        fields = lists or {name: [item] for name, item in value.items() if type(item) in (int, float)}
        names = list(fields)
        table = np.array(list(fields.values())).T
        if table.ndim == 3 and len(names) == 1:
            names, table = [], table[..., 0].T
    else:
        table = np.array(value)
    if table.dtype.kind not in "iuf" or table.ndim not in (1, 2) or not table.size:
        raise ValueError("not a table of numbers")
    table = table.reshape(len(table), -1).astype(np.float64)
    if table.shape[1] > MAX_CHANNELS:
        raise ValueError("too many channels")
    return names or [f"ch{position}" for position in range(1, table.shape[1] + 1)], table


class MessageDecoder:
    """The first message with samples settles the format and the channels."""

    expects = "JSON or lines of numbers"

    def __init__(self) -> None:
        self._lines = LineDecoder()
        self._names: list[str] = []
        self._usual_samples = 1

    @property
    def columns(self) -> list[Column]:
        return self._lines.columns or [(name, None) for name in self._names]

    def decode_message(self, payload: bytes) -> list[Piece]:
        if self._lines.columns or not (self._names or payload.lstrip().startswith((b"[", b"{"))):
            return self._lines.decode_message(payload)
        try:
            names, table = _table(json.loads(payload))
            self._names = self._names or names
            if len(names) != len(self._names):
                raise ValueError("other channels")
            table = table[:, [names.index(name) for name in self._names]]
        except (ValueError, RecursionError):
            return [Gap(self._usual_samples, GARBLED)]
        self._usual_samples = len(table)
        return [table]
