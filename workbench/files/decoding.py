"""Bytes to text."""

from charset_normalizer import from_bytes

from workbench.core.errors import WorkbenchError


def decode(content: bytes) -> tuple[str, str]:
    """The text and the name of its encoding: UTF-8, UTF-16 or the western code page of Windows."""
    match = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise WorkbenchError("is not in a known format, and is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match), match.encoding
