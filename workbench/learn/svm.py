"""The support vector machine of the unbalance paper, with the kernel of its Eq. 15."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from workbench.core.errors import WorkbenchError
from workbench.learn.estimator import ArrayClassifier

_KERNEL_ENTRIES = 2**25
"""The most kernel values held at once."""
_WIDE = 64
"""From this many features, one matrix product gives the kernel faster than libsvm does."""


def _decay(squared_distances: NDArray, sigma: float) -> NDArray:
    """Eq. 15, in place. The floor keeps products clear of subnormal numbers, which are slow."""
    squared_distances *= -1 / sigma
    return np.exp(np.maximum(squared_distances, -300, out=squared_distances), out=squared_distances)


class RbfSvm(ArrayClassifier):
    """One machine for each pair of classes, with kernel exp(−‖x − x′‖² / `sigma`); they vote.

    Standardise the features first. A `sigma` of None stands for the number of features.
    """

    def __init__(
        self,
        sigma: float | None = 3.0,
        C: float = 1.0,
        class_weight: Literal["balanced"] | dict | None = None,
    ) -> None:
        self.sigma = sigma
        self.C = C
        self.class_weight = class_weight

    def _class_weights(self, classes: NDArray[np.intp]) -> NDArray[np.float64]:
        if self.class_weight == "balanced":
            return len(classes) / (len(self.classes_) * np.bincount(classes))
        return np.array([dict(self.class_weight or {}).get(label, 1.0) for label in self.classes_])

    def _kernel(self, rows: NDArray, others: NDArray) -> NDArray:
        if rows.shape[1] >= _WIDE:
            return rbf_kernel(rows, others, 1 / self.sigma_)
        return _decay(cdist(rows, others, "sqeuclidean"), self.sigma_)

    def _learn(self, features: NDArray, classes: NDArray[np.intp]) -> None:
        self.sigma_ = float(features.shape[1] if self.sigma is None else self.sigma)
        check_scalar(self.sigma_, "sigma", float, min_val=0, include_boundaries="neither")
        weights = self._class_weights(classes)
        wide = features.shape[1] >= _WIDE and len(features) ** 2 <= _KERNEL_ENTRIES
        machine = SVC(C=self.C, kernel="precomputed" if wide else "rbf", gamma=1 / self.sigma_)
        with config_context(assume_finite=True):
            machine.fit(self._kernel(features, features) if wide else features, classes, weights[classes])
        sign = -1 if len(self.classes_) == 2 else 1  # scikit-learn flips libsvm's signs for two classes.
        self.support_ = machine.support_
        self.support_vectors_ = features[machine.support_]
        self.support_classes_ = classes[machine.support_]
        self.dual_coef_ = sign * machine.dual_coef_
        self.intercept_ = sign * machine.intercept_

    def _pairs(self) -> Iterator[tuple[int, int, NDArray[np.float64], float]]:
        """Two classes, each support vector's weight and the intercept. Above zero means the first class."""
        pairs = combinations(range(len(self.classes_)), 2)
        for (first, second), intercept in zip(pairs, self.intercept_, strict=True):
            weights = self.dual_coef_[second - 1] * (self.support_classes_ == first)
            yield (
                first,
                second,
                weights + self.dual_coef_[first] * (self.support_classes_ == second),
                intercept,
            )

    def _tally(self, decisions: list[NDArray]) -> NDArray:
        """Scores (class, …): the votes, with ties broken by the summed decisions as scikit-learn does."""
        votes = np.zeros((len(self.classes_), *decisions[0].shape), np.int16)
        totals = np.zeros(votes.shape)
        for (first, second), decision in zip(combinations(range(len(votes)), 2), decisions, strict=True):
            votes[first] += decision >= 0
            votes[second] += decision < 0
            totals[first] += decision
            totals[second] -= decision
        return votes + totals / (3 * (np.abs(totals) + 1))

    def _outputs(self, features: NDArray) -> NDArray:
        weights = np.column_stack([weights for _, _, weights, _ in self._pairs()])
        step = max(1, _KERNEL_ENTRIES // 8 // len(weights))
        kernels = (
            self._kernel(features[at : at + step], self.support_vectors_)
            for at in range(0, len(features), step)
        )
        decisions = np.concatenate([kernel @ weights for kernel in kernels]) + self.intercept_
        if len(self.classes_) == 2:
            return decisions * [0.5, -0.5]
        return self._tally(list(decisions.T)).T

    def decision_grid(self, x: ArrayLike, y: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The winning class's index, and its margin, at every (y, x) of a grid over two features.

        The kernel is a product of one factor for each axis, so the whole grid is one matrix product for
        each pair of classes, with no approximation. The margin is the winner's smallest lead over another
        class: 0 on the boundary, and 1 at the support vectors that lie on the machine's own margin.
        """
        check_is_fitted(self)
        if self.n_features_in_ != 2:
            raise WorkbenchError(f"A decision grid needs two features, not {self.n_features_in_}.")
        across, up = (
            _decay(np.subtract.outer(centres, np.asarray(axis, float)) ** 2, self.sigma_)
            for axis, centres in zip((x, y), self.support_vectors_.T, strict=True)
        )
        decisions = []
        for _, _, weights, intercept in self._pairs():
            used = np.flatnonzero(weights)
            decisions.append((up[used].T * weights[used]) @ across[used] + intercept)
        if len(decisions) == 1:
            return (decisions[0] < 0).astype(np.intp), np.abs(decisions[0])
        winner = self._tally(decisions).argmax(axis=0)
        leads = np.full((len(self.classes_), *winner.shape), np.inf)
        for (first, second, _, _), decision in zip(self._pairs(), decisions, strict=True):
            np.minimum(leads[first], decision, out=leads[first])
            np.minimum(leads[second], -decision, out=leads[second])
        return winner, np.maximum(leads.max(axis=0), 0)
