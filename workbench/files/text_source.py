"""A text file, packed or not, as its first lines and then as blocks of whole lines."""

import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import WorkbenchError
from workbench.files import limits
from workbench.files.decoding import decode

_HEAD_BYTES = 1 << 15
_BLOCK_BYTES = 1 << 21


class TextSource:
    """Blocks are in `encoding`, in which digits and separators are always ASCII."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size
        self._packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        stream = gzip.GzipFile(fileobj=file) if self._packed else file
        head = stream.read(_HEAD_BYTES)
        whole_characters = head.rstrip(bytes(range(128, 256))) if len(head) == _HEAD_BYTES else head
        text, self.encoding = decode(whole_characters)
        if len(re.findall(r"[\0-\x08\x0e-\x19]", text[:512].rstrip("\0"))) > len(text[:512]) // 20:
            raise WorkbenchError("is neither text nor in a format that is known here.")
        self._read, self._held, self._taken = stream.read, head, len(head)
        if self.encoding == "utf_16":
            stream.seek(0)
            wide = io.TextIOWrapper(stream, "utf_16", errors="replace", newline="")
            self._read, self._held, self.encoding = lambda count: wide.read(count).encode(), b"", "utf_8"  # type: ignore[assignment]
        self._held = self._held.removeprefix(b"\xef\xbb\xbf")
        self.unended = b""
        """The last line, if the file stops without ending it. It is in no block."""

    @property
    def fraction(self) -> float:
        return self._file.tell() / self._size

    def _more(self, count: int) -> bytes:
        data = self._read(count)
        self._taken += len(data)
        if self._packed:
            limits.check_unpacked(self._taken, self._file.tell())
        return data

    def head(self, count: int) -> list[str]:
        """Up to `count` first lines, without their ends."""
        while len(lines := self._held.splitlines()) <= count and len(self._held) < 2 * limits.MAX_LINE_BYTES:
            if not (data := self._more(max(_HEAD_BYTES, len(self._held)))):
                lines.append(b"")
                break
            self._held += data
        if max(map(len, lines)) > limits.MAX_LINE_BYTES:
            raise _line_too_long()
        return [line.decode(self.encoding, "replace").replace("\0", "") for line in lines[:-1][:count]]

    def expected_rows(self) -> int:
        """A generous guess, before any block is taken."""
        return (
            int(1.25 * (self._held.count(b"\n") or self._held.count(b"\r")) / max(self.fraction, 1e-9)) + 16
        )

    def blocks(self, first_line: int) -> Iterator[bytes | memoryview]:
        """Everything from that line on."""
        skipped = sum(map(len, self._held.splitlines(keepends=True)[:first_line]))
        rest = self._held[skipped:]
        while data := self._more(_BLOCK_BYTES):
            end = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1
            # Only the line that straddles two reads is copied.
            start = data.find(b"\n", 0, end) + 1 or end
            if end:
                yield rest + data[:start]
                yield memoryview(data)[start:end]
                rest = b""
            rest += data[end:].rstrip(b"\0")
            if len(rest) > 4 * limits.MAX_LINE_BYTES:
                raise _line_too_long()
        end = max(rest.rfind(b"\n"), rest.rfind(b"\r")) + 1
        self.unended = rest[end:].strip(b"\0\x1a ")
        yield rest[:end]


def _line_too_long() -> WorkbenchError:
    return WorkbenchError(f"has a line longer than the limit of {limits.MAX_LINE_BYTES >> 20} MiB.")


@contextmanager
def open_text(path: Path) -> Iterator[TextSource]:
    with path.open("rb") as file:
        yield TextSource(file, path.stat().st_size)
