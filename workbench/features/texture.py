"""Unser's sum and difference texture features of a signal: Eq. 5–12 of the unbalance paper.

Each pair of grey levels d apart gives a sum k and a difference l. Their histograms Ps and Pd are divided by
the number of pairs, where the paper has the image's size, so that each sums to 1. μ is the mean of k.

==================  ================================
mean                μ / 2
variance            ½ (Σ (k − μ)² Ps + Σ l² Pd)
correlation         ½ (Σ (k − μ)² Ps − Σ l² Pd)
contrast            Σ l² Pd
homogeneity         Σ Pd / (1 + l²)
energy              Σ Ps² · Σ Pd²
entropy             −Σ Ps ln Ps − Σ Pd ln Pd
cluster_shade       Σ (k − μ)³ Ps
cluster_prominence  Σ (k − μ)⁴ Ps
==================  ================================
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.core.errors import WorkbenchError
from workbench.core.threads import CORES, thread_map
from workbench.features.registry import UNSER

WINDOW = 4096
TOP = 255
"""The highest grey level."""
FEATURES = UNSER
PAPER_FEATURES = ("variance", "correlation")

_WORTH_THREADS = 2**21
_EXACT_IN_32_BITS = 2**13
"""This many squared sums fit a 32-bit total, which adds up twice as fast as a 64-bit one."""

Levels = NDArray[np.uint8]
Span = Literal["window", "training"]


def _by_rows(function: Callable[[NDArray], NDArray], rows: NDArray) -> NDArray:
    parts = np.array_split(rows, min(CORES, len(rows))) if rows.size >= _WORTH_THREADS else [rows]
    return np.concatenate(list(thread_map(function, parts)))


@njit(cache=True, nogil=True)
def _scaled(windows: NDArray[np.floating], lows: NDArray[np.float64], span: NDArray[np.float64]) -> Levels:
    levels = np.empty(windows.shape, np.uint8)
    for row in range(len(windows)):
        low, scale = lows[row], TOP / span[row] if span[row] > 0 else 0.0
        for at in range(windows.shape[1]):
            levels[row, at] = np.int32(min(max((windows[row, at] - low) * scale, 0.0), TOP) + 0.5)
    return levels


def quantise(windows: ArrayLike, limits: NDArray[np.float64] | None = None) -> Levels:
    """Grey levels 0–255 that span each window, or else `limits` about its mean, past which they clip."""

    def levels(part: NDArray) -> Levels:
        part = np.ascontiguousarray(part, np.float32 if part.dtype == np.float32 else np.float64)
        if limits is None:
            lows = part.min(axis=1).astype(float)
            return _scaled(part, lows, part.max(axis=1) - lows)
        return _scaled(part, part.mean(axis=1, dtype=float) + limits[0], np.full(len(part), np.ptp(limits)))

    return _by_rows(levels, np.asarray(windows))


@njit(cache=True, nogil=True)
def _moments(levels: Levels, d: int) -> NDArray[np.float64]:
    """The means of the sum, of its square and of the squared difference."""
    pairs = levels.shape[1] - d
    moments = np.zeros((len(levels), 3))
    for row in range(len(levels)):
        for start in range(0, pairs, _EXACT_IN_32_BITS):
            first, second = levels[row, start:pairs], levels[row, start + d :]
            total = square = contrast = np.int32(0)
            for at in range(min(len(first), _EXACT_IN_32_BITS)):
                both = np.int32(np.int32(first[at]) + np.int32(second[at]))
                apart = np.int32(np.int32(first[at]) - np.int32(second[at]))
                total = np.int32(total + both)
                square = np.int32(square + both * both)
                contrast = np.int32(contrast + apart * apart)
            moments[row, 0] += total
            moments[row, 1] += square
            moments[row, 2] += contrast
    return moments / pairs


@njit(cache=True, nogil=True, fastmath=True)
def _from_histograms(levels: Levels, d: int, surprise: NDArray[np.float64]) -> NDArray[np.float64]:
    """Energy, entropy, homogeneity, cluster shade and prominence. `surprise` is −P·ln P by count."""
    pairs = levels.shape[1] - d
    features = np.empty((len(levels), 5))
    sums, differences = np.empty(2 * TOP + 1, np.uint32), np.empty(2 * TOP + 1, np.uint32)
    closeness = 1 / (1 + np.arange(-TOP, TOP + 1) ** 2)
    for row in range(len(levels)):
        sums[:] = differences[:] = 0
        first, second = levels[row], levels[row, d:]
        for at in range(pairs):
            a, b = np.uint64(first[at]), np.uint64(second[at])
            sums[a + b] += 1
            differences[a + np.uint64(TOP) - b] += 1
        mean = sum_energy = difference_energy = entropy = homogeneity = shade = prominence = 0.0
        for k in range(len(sums)):
            mean += k * float(sums[k])
        for k in range(len(sums)):
            p, q, centred = sums[k] / pairs, differences[k] / pairs, k - mean / pairs
            sum_energy += p * p
            difference_energy += q * q
            entropy += surprise[sums[k]] + surprise[differences[k]]
            homogeneity += q * closeness[k]
            shade += centred**3 * p
            prominence += centred**4 * p
        for place, value in enumerate(
            (sum_energy * difference_energy, entropy, homogeneity, shade, prominence)
        ):
            features[row, place] = value
    return features


def texture_features(levels: Levels, d: int, features: Sequence[str] = PAPER_FEATURES) -> NDArray[np.float64]:
    """The named features (window, feature) of quantised windows, from pairs of samples `d` apart."""
    if unknown := [name for name in features if name not in FEATURES]:
        raise WorkbenchError(
            f"There is no texture feature named {unknown[0]}. Choose from {', '.join(FEATURES)}."
        )
    if not 1 <= d < levels.shape[1] or d != int(d):
        raise WorkbenchError(f"d must be a whole number of samples from 1 to {levels.shape[1] - 1}, not {d}.")
    levels, d = np.ascontiguousarray(levels, np.uint8), int(d)
    total, square, contrast = _by_rows(lambda part: _moments(part, d), levels).T
    spread = square - total**2
    values = {
        "mean": total / 2,
        "variance": (spread + contrast) / 2,
        "correlation": (spread - contrast) / 2,
        "contrast": contrast,
    }
    if others := [name for name in FEATURES if name not in values and not values.keys() >= set(features)]:
        shares = np.linspace(0, 1, levels.shape[1] - d + 1)
        surprise = -shares * np.log(shares, where=shares > 0, out=np.zeros_like(shares))
        values.update(
            zip(others, _by_rows(lambda part: _from_histograms(part, d, surprise), levels).T, strict=True)
        )
    return np.column_stack([values[name] for name in features])


class Texture(TransformerMixin, BaseEstimator):
    """Windows, one per row, to Unser's texture features: `transform` gives one column for each.

    Parameters
    ----------
    d
        How many samples apart the two points of each pair are.
    features
        Names from `FEATURES`.
    span
        With "window", as in the paper, the grey levels span each window, which discards its amplitude. With
        "training", the default of ``evaluate``, they span all the training windows, each about its own mean.
    """

    def __init__(self, d: int = 1, features: Sequence[str] = PAPER_FEATURES, span: Span = "window") -> None:
        self.d = d
        self.features = features
        self.span = span

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        windows = validate_data(self, X, dtype=(np.float32, np.float64), ensure_min_features=2)
        if self.span not in ("window", "training"):
            raise WorkbenchError(f"The span of the grey levels is window or training, not {self.span}.")
        if self.span == "training":
            means = windows.mean(axis=1, dtype=float)
            self.limits_ = np.array(
                [(windows.min(axis=1) - means).min(), (windows.max(axis=1) - means).max()]
            )
        return self

    def quantise(self, X: ArrayLike) -> Levels:
        """The grey levels, from which `texture_features` gives any displacement."""
        check_is_fitted(self)
        windows = validate_data(self, X, dtype=(np.float32, np.float64), reset=False)
        return quantise(windows, self.limits_ if self.span == "training" else None)

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        return texture_features(self.quantise(X), self.d, self.features)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array(self.features, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.span != "window"
        return tags
