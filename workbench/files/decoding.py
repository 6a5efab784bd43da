"""Bytes to text."""

import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(content: bytes) -> tuple[str, str]:
    """The text and the name of its encoding. Latin-1 reads any bytes, so there is always one."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)[0]
    return str(match), match.encoding
