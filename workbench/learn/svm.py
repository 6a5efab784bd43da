"""The support vector machine of the unbalance paper, with the kernel of its Eq. 15."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import check_scalar, gen_batches
from sklearn.utils.validation import check_is_fitted

from workbench.core.errors import WorkbenchError
from workbench.learn.estimator import ArrayClassifier

_KERNEL_ENTRIES = 2**25
"""The most kernel values held at once."""
_WIDE = 64
"""From this many features, one matrix product gives the kernel faster than libsvm does."""


def _falloff(axis: ArrayLike, centres: NDArray, sigma: float) -> NDArray[np.float64]:
    """The kernel along one axis. The floor keeps products clear of subnormal numbers, which are slow."""
    exponents = np.subtract.outer(np.asarray(axis, float), centres) ** 2 / -sigma
    return np.exp(np.maximum(exponents, -300, out=exponents), out=exponents)


class RbfSvm(ArrayClassifier):
    """One machine for each pair of classes, with kernel exp(−‖x − x′‖² / `sigma`); they vote.

    Standardise the features first. A `sigma` of None stands for the number of features.
    """

    def __init__(
        self, sigma: float | None = 3.0, C: float = 1.0, class_weight: str | dict | None = None
    ) -> None:
        self.sigma = sigma
        self.C = C
        self.class_weight = class_weight

    def _learn(self, features: NDArray, classes: NDArray[np.intp]) -> None:
        self.sigma_ = float(features.shape[1] if self.sigma is None else self.sigma)
        check_scalar(self.sigma_, "sigma", float, min_val=0, include_boundaries="neither")
        machine = SVC(C=self.C, gamma=1 / self.sigma_, class_weight=self.class_weight)
        if features.shape[1] >= _WIDE and len(features) ** 2 <= _KERNEL_ENTRIES:
            kernel = rbf_kernel(features, gamma=1 / self.sigma_)
            machine.set_params(kernel="precomputed").fit(kernel, self.classes_[classes])
        else:
            machine.fit(features, self.classes_[classes])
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
        batches = gen_batches(len(features), max(1, _KERNEL_ENTRIES // 8 // len(weights)))
        kernels = (rbf_kernel(features[rows], self.support_vectors_, 1 / self.sigma_) for rows in batches)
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
        across = _falloff(x, self.support_vectors_[:, 0], self.sigma_)
        up = _falloff(y, self.support_vectors_[:, 1], self.sigma_)
        decisions = []
        for _, _, weights, intercept in self._pairs():
            used = np.flatnonzero(weights)
            decisions.append((up[:, used] * weights[used]) @ across[:, used].T + intercept)
        if len(decisions) == 1:
            return (decisions[0] < 0).astype(np.intp), np.abs(decisions[0])
        winner = self._tally(decisions).argmax(axis=0)
        leads = np.full((len(self.classes_), *winner.shape), np.inf)
        for (first, second, _, _), decision in zip(self._pairs(), decisions, strict=True):
            np.minimum(leads[first], decision, out=leads[first])
            np.minimum(leads[second], -decision, out=leads[second])
        return winner, np.maximum(leads.max(axis=0), 0)
