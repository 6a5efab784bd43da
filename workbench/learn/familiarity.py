"""Telling whether a signal is like those that a model was trained on.

It rests on third-octave levels and impulsiveness, whatever the model's own features: those may be blind to
the very things, such as level, that mark another machine.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from workbench.core.recording import Samples
from workbench.features.spectrum import band_levels_db, octave_edges
from workbench.features.statistics import moments
from workbench.features.windows import Rows, Windows

_NARROWEST_LINES = 4
_MOST_PROTOTYPES = 1000
_MOST_TRIED = 2000
_LEAST_SCATTER_DB = 1.5
_LEAST_LIMIT = 4.0
"""With the least scatter, no band counts as changed before its level has doubled or halved."""
_ALLOWANCE = 1.25
_BATCH_SAMPLES = 2**20


def signatures(samples: Samples, length: int) -> Samples:
    """One row per window, in dB, on the bands that suit windows of `length` samples."""
    edges = octave_edges(_NARROWEST_LINES / length)
    rows = []
    for batch in np.array_split(samples, min(len(samples), 1 + samples.size // _BATCH_SAMPLES)):
        kurtosis = moments(np.diff(batch).astype(np.float64))[2]
        rows.append(np.column_stack([band_levels_db(batch, edges), 10 * np.log10(kurtosis + 1e-9)]))
    return np.concatenate(rows)


def spread_evenly(rows: Rows, most: int) -> Rows:
    """At most that many of the rows, from all along them."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


@dataclass(frozen=True, eq=False)
class Familiarity:
    """`prototypes` are mean signatures of stretches of the training recordings."""

    prototypes: NDArray[np.floating]
    tolerance_db: NDArray[np.floating]
    """How far each band may lie from the nearest prototype."""

    @classmethod
    def learn(cls, windows: Windows, every_signature: Samples, groups: Rows, rows: Rows) -> Self:
        """The tolerance is a little more than training recordings need when their own group is left out."""
        source = windows.source[rows]
        stretch = max(4, round(1 / windows.duration_s), len(rows) // _MOST_PROTOTYPES)
        within = np.arange(len(rows)) - np.searchsorted(source, source)
        starts = np.flatnonzero(within % stretch == 0)
        sizes = np.diff(starts, append=len(rows))
        prototypes = np.add.reduceat(every_signature[rows], starts) / sizes[:, None]
        prototype_groups, prototype_classes = groups[source[starts]], windows.classes[rows[starts]]

        tried = spread_evenly(rows, _MOST_TRIED)
        own = groups[windows.source[tried], None] == prototype_groups
        # A class with one group has nothing to be compared with but itself.
        own &= (~own & (windows.classes[tried, None] == prototype_classes)).any(axis=1, keepdims=True)
        signature = every_signature[tried]
        nearest = np.where(own, np.inf, cdist(signature, prototypes)).argmin(axis=1)
        scatter = np.maximum(
            np.sqrt(np.mean((signature - prototypes[nearest]) ** 2, axis=0)), _LEAST_SCATTER_DB
        )
        distances = np.where(own, np.inf, cdist(signature / scatter, prototypes / scatter, "chebyshev"))
        limit = max(_LEAST_LIMIT, _ALLOWANCE * float(np.quantile(distances.min(axis=1), 0.95)))
        return cls(prototypes, limit * scatter)

    def strangeness(self, signature: Samples) -> NDArray[np.float64]:
        """For each window, its worst band's distance from the nearest prototype. Above 1 is unfamiliar."""
        return cdist(signature / self.tolerance_db, self.prototypes / self.tolerance_db, "chebyshev").min(
            axis=1
        )
