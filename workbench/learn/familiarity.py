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
_LIMITS = {False: (2.2, 1.65), True: (4.0, 1.25)}
"""For the bands together and for the worst band: the least limit, in scatters, and the allowance over what
held-out recordings need. With the least scatter, a band has changed once its level has doubled or halved."""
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


def _distances(
    signature: Samples, prototypes: Samples, scale: Samples, worst_band: bool
) -> NDArray[np.float64]:
    distances = cdist(signature / scale, prototypes / scale, "chebyshev" if worst_band else "euclidean")
    return distances if worst_band else distances / np.sqrt(len(scale))


@dataclass(frozen=True, eq=False)
class Familiarity:
    """`prototypes` are mean signatures of stretches of the training recordings."""

    prototypes: Samples
    tolerance_db: Samples
    """How far each band may lie from the nearest prototype."""
    worst_band: bool
    """Whether one band can make a window unfamiliar, as a new fault does, or only the bands' rms."""

    @classmethod
    def learn(
        cls, windows: Windows, every_signature: Samples, cases: Rows, rows: Rows, worst_band: bool = False
    ) -> Self:
        """The tolerance is what the training `rows` need when their own case is left out, and some more.

        `cases` has a number for each recording, shared by those that are not independent.
        """
        source = windows.source[rows]
        stretch = max(4, round(1 / windows.duration_s), len(rows) // _MOST_PROTOTYPES)
        within = np.arange(len(rows)) - np.searchsorted(source, source)
        starts = np.flatnonzero(within % stretch == 0)
        prototypes = (
            np.add.reduceat(every_signature[rows], starts) / np.diff(starts, append=len(rows))[:, None]
        )

        tried = spread_evenly(rows, _MOST_TRIED)
        own = cases[windows.source[tried], None] == cases[source[starts]]
        # A class with one case has nothing to be compared with but itself.
        kin = windows.classes[tried, None] == windows.classes[rows[starts]]
        own &= (kin & ~own).any(axis=1, keepdims=True)
        signature = every_signature[tried]
        nearest = prototypes[np.where(own, np.inf, cdist(signature, prototypes)).argmin(axis=1)]
        scatter = np.maximum(np.sqrt(np.mean((signature - nearest) ** 2, axis=0)), _LEAST_SCATTER_DB)
        needed = np.where(own, np.inf, _distances(signature, prototypes, scatter, worst_band)).min(axis=1)
        least, allowance = _LIMITS[worst_band]
        return cls(prototypes, scatter * max(least, allowance * np.quantile(needed, 0.95)), worst_band)

    def strangeness(self, signature: Samples) -> NDArray[np.float64]:
        """Each window's distance from the nearest prototype, in tolerances. Above 1 is unfamiliar."""
        return _distances(signature, self.prototypes, self.tolerance_db, self.worst_band).min(axis=1)
