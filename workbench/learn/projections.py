"""Pictures of many features: two-dimensional projections, and each class's mean vector."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.recording import Samples
from workbench.features.windows import Rows
from workbench.learn.fitted import Scaler
from workbench.learn.method import Method
from workbench.learn.sampling import spread_evenly
from workbench.learn.study import Study

_MOST_WINDOWS = 2000
_MOST_TSNE_WINDOWS = 1500
_TSNE_COMPONENTS = 30


@dataclass(frozen=True, eq=False)
class Projection:
    """One point for each of the windows in `rows`."""

    points: Samples
    rows: Rows
    axes: tuple[str, str]


@dataclass(frozen=True, eq=False)
class Components:
    """Principal components of standardised features, as a linear map from the raw ones."""

    centre: Samples
    weights: Samples
    shares: Samples
    """Of the variance."""

    @classmethod
    def learn(cls, features: Samples, count: int = 2) -> Self:
        sample = features[spread_evenly(np.arange(len(features)), _MOST_WINDOWS)].astype(np.float32)
        scaler = Scaler.learn([sample], [False])
        scaled = scaler.transform(sample)
        # SciPy's LU, the default between iterations, would hold the GIL.
        _, sizes, directions = randomized_svd(
            scaled, min(count, *scaled.shape), power_iteration_normalizer="QR", random_state=0
        )
        missing = (0, max(0, 2 - len(sizes)))
        weights = np.pad(directions.T / scaler.scale_[:, None], ((0, 0), missing))
        return cls(scaler.mean_, weights, np.pad(sizes**2 / (np.vdot(scaled, scaled) or 1), missing))

    @property
    def axes(self) -> tuple[str, str]:
        first, second = (f"principal component {n + 1} ({self.shares[n]:.0%} of variance)" for n in (0, 1))
        return first, second

    def project(self, features: Samples) -> Samples:
        return (features - self.centre) @ self.weights


def pca(features: Samples) -> Projection:
    components = Components.learn(features)
    return Projection(components.project(features), np.arange(len(features)), components.axes)


def tsne(features: Samples, progress: Progress = silent) -> Projection:
    """A t-SNE map of an even sample of the windows. Only nearness means anything in it."""
    from sklearn.manifold import TSNE

    rows = spread_evenly(np.arange(len(features)), _MOST_TSNE_WINDOWS)
    if len(rows) < 4:
        raise WorkbenchError("t-SNE needs at least four windows.")
    progress(0, "Reducing the features")
    reduced = Components.learn(features, _TSNE_COMPONENTS).project(features[rows])
    progress(0.1, "Laying out t-SNE")
    layout = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=500, angle=0.8, random_state=0)
    return Projection(layout.fit_transform(reduced), rows, ("t-SNE 1 (no unit)", "t-SNE 2 (no unit)"))


@dataclass(frozen=True, eq=False)
class MeanVectors:
    """One row per label, one column per feature."""

    labels: tuple[str, ...]
    names: list[str]
    means: Samples
    deviations: Samples


def mean_vectors(study: Study, method: Method, progress: Progress = silent) -> MeanVectors:
    features, classes = study.features(method, progress=progress), study.windows(method).classes
    present = np.unique(classes[classes >= 0])
    members = [features[classes == number] for number in present]
    return MeanVectors(
        tuple(study.labels[number] for number in present),
        study.feature_names(method),
        np.array([each.mean(axis=0, dtype=np.float64) for each in members]),
        np.array([each.std(axis=0, dtype=np.float64) for each in members]),
    )
