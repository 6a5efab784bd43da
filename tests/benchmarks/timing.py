"""What the benchmarks share. Each ``bench_*.py`` has ``run()``, which yields `Row`s."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

DATA = Path(os.environ.get("WORKBENCH_DATA") or Path(__file__).parents[3] / "shared" / "data")


@dataclass(frozen=True)
class Row:
    """`met` is None where there is no target or nothing could be measured."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def best(function, repeats=3):
    """The shortest of several runs, after one that warms up."""
    function()
    return min(seconds(function) for _ in range(repeats))


def duration(time_s):
    return f"{time_s:.3g} s" if time_s >= 1 else f"{time_s * 1000:.3g} ms"


def faster(work, ours_s, peer, peer_s, at_least=None):
    """How many times faster we are than a peer."""
    ratio = peer_s / ours_s
    measured = f"{ratio:.3g}× ({duration(ours_s)}; {peer} {duration(peer_s)})"
    return Row(work, measured, f"{at_least:g}×", ratio >= at_least) if at_least else Row(work, measured)


def within(work, time_s, limit_s):
    """A time against a limit. For a list of times, their 95th percentile."""
    time_s = float(np.percentile(time_s, 95))
    return Row(work, duration(time_s), duration(limit_s), time_s <= limit_s)
