"""The sample interval, gaps and jitter that a column of times shows."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Steps = NDArray[np.floating]
Indices = NDArray[np.intp]

_NO_GAPS = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Timebase:
    """Lengths are in the column's own unit. `error` and `jitter` are fractions of the step."""

    step: float
    error: float
    jitter: float = 0.0
    gaps: Indices = field(default_factory=lambda: _NO_GAPS)
    lost: float = 0.0
    reversals: int = 0
    coarse: bool = False
    """The times are rounded to about the step or more, so a short gap would not show."""

    def rate_hz(self, seconds_per_unit: float) -> float:
        """The roundest rate that the times allow: 12000, not 11999.9987."""
        rate_hz = 1 / (self.step * seconds_per_unit)
        for digits in range(1, 10):
            rounded = float(f"{rate_hz:.{digits}g}")
            if abs(rounded - rate_hz) <= min(self.error, 1e-3) * rate_hz:
                return rounded
        return rate_hz


def _sample(values: NDArray) -> NDArray:
    """Enough values for a median, picked at random so that no period in them is favoured."""
    if len(values) <= 20_000:
        return values
    return values[np.random.default_rng(0).integers(len(values), size=20_000)]


def timebase(steps: Steps) -> Timebase | None:
    """From the differences between successive times. None if time does not advance.

    The median step finds the gaps. The rate comes from the mean of the other steps, which is not
    biased when the times are rounded.
    """
    if not len(steps):
        return None
    shortest, longest = float(steps.min()), float(steps.max())
    if not 0 < longest < math.inf:
        return None
    if shortest > 0 and longest < 1.1 * shortest:
        span = float(steps.sum(dtype=np.float64))
        return Timebase(span / len(steps), 2e-7 + (longest - shortest) / span)
    if shortest <= 0 and np.count_nonzero(steps == 0):
        moves = np.flatnonzero(steps)
        counts = np.diff(moves, prepend=-1).astype(np.float32)
        # The file may start at any moment within its first repeated time.
        return _uneven(steps[moves[1:]], counts[1:], moves[1:]) if len(moves) > 1 else None
    return _uneven(steps, np.broadcast_to(np.float32(1), len(steps)), None)


def _uneven(moves: Steps, counts: Steps, places: Indices | None) -> Timebase | None:
    """Time moves on by `moves[i]` over `counts[i]` samples, after sample `places[i]`."""
    some_moves, some_counts = _sample(moves), _sample(counts)
    usual_move = float(np.quantile(some_moves, 0.5, method="lower"))
    step = float(np.quantile(some_moves / some_counts, 0.5, method="lower"))
    if step <= 0:
        return None
    scatter = float(np.median(np.abs(some_moves - some_counts * step)))

    def excess(at: Indices) -> Steps:
        at = at.clip(0, len(moves) - 1)
        return moves[at] - counts[at] * step

    long = np.flatnonzero(moves > 1.5 * usual_move)
    # A time that was merely stamped late is made up for by a short step beside it.
    unexplained = excess(long) + np.minimum(excess(long - 1), 0) + np.minimum(excess(long + 1), 0)
    long = long[unexplained > np.maximum(0.5 * step * counts[long], 6 * scatter)]
    rounded = _is_rounding(long, moves, usual_move)
    backward = np.flatnonzero(moves < -6 * scatter)
    breaks = np.union1d(_NO_GAPS if rounded else long, backward)
    span = float(moves.sum(dtype=np.float64) - moves[breaks].sum(dtype=np.float64))
    samples = float(counts.sum(dtype=np.float64) - counts[breaks].sum(dtype=np.float64))
    if span <= 0:
        return None
    step = span / samples
    deviations = np.abs(some_moves - some_counts * step)
    deviations = deviations[(some_moves > 0) & (deviations <= max(0.5 * step, 6 * scatter))]
    spread = float(deviations.max(initial=0)) + step * (rounded or samples > 1.01 * len(moves))
    # Stamps that wander by a tenth of a step come from a clock that is itself good to about 100 ppm.
    error = 2e-7 + 2 * spread * math.sqrt(len(breaks) + 1) / span + 1e-4 * (spread > 0.1 * step)
    return Timebase(
        step,
        error,
        jitter=float(deviations.max(initial=0)) / step,
        gaps=(breaks if places is None else places[breaks]) + 1,
        lost=0.0 if rounded else float(excess(long).sum()),
        reversals=len(backward),
        coarse=rounded or samples > 1.01 * len(moves),
    )


def _is_rounding(long: Indices, moves: Steps, usual: float) -> bool:
    """Times in whole ms at 800 Hz step by 1, 1, 1, 2: doubled steps, evenly spread, are not gaps."""
    if len(long) < 8 or not np.allclose(moves[long], 2 * usual, rtol=0.01, atol=0):
        return False
    spacing = np.diff(long)
    covers_all = long[0] <= spacing.max() and len(moves) - long[-1] <= spacing.max() + 1
    return bool(covers_all and np.ptp(spacing) <= max(1, 0.1 * spacing.mean()))


def rate_from_interval(interval_s: float, digits: int) -> float:
    """The rate for an interval that was written to so many digits: 51200 for 1.95312e-05."""
    return Timebase(
        interval_s, 0.6 * 10.0 ** (math.floor(math.log10(interval_s)) + 1 - digits) / interval_s
    ).rate_hz(1)
