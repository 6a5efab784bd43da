"""What a command prints: its result on standard output, all else on standard error."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.errors import MissingSetting, WorkbenchError


@dataclass(frozen=True)
class Output:
    """A result for scripts and for people. `failed` gives exit status 2: a batch had a bad file."""

    value: Any
    text: str
    failed: bool = False


def _plain(value: Any) -> Any:
    """`value` in JSON's own types, with null for numbers that are not finite."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def emit(output: Output, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_plain(output.value), indent=2, default=str), flush=True)
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print(output.text.encode(encoding, "replace").decode(encoding), flush=True)


def describe(error: WorkbenchError) -> str:
    """The error's message, with the option that mends it if there is one."""
    return f"{error} Give it with --{error.setting}." if isinstance(error, MissingSetting) else str(error)


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def show_progress(fraction: float, message: str) -> None:
    """A `Progress` that keeps one line up to date on a terminal, and leaves logs clean."""
    if sys.stderr.isatty():
        line = f"{fraction:4.0%} {message}" if fraction < 1 else ""
        print(f"{line:<79.79}", end="\r", file=sys.stderr, flush=True)


def aligned(rows: Iterable[Sequence[object]]) -> str:
    """Rows as lines with their columns lined up. None is shown as a dash."""
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
