"""The frame of the papers' classifiers, which give each class a score and choose the highest."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.core.errors import WorkbenchError


def check_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < math.inf:
            raise WorkbenchError(f"{name} must be a number above zero, not {value:g}.")


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """A subclass gives `_learn` and `_scores`, and keeps what it learns as plain arrays and numbers."""

    def _learn(self, features: NDArray, classes: NDArray[np.intp]) -> None:
        """`classes` are indices into `classes_`."""
        raise NotImplementedError

    def _scores(self, features: NDArray) -> NDArray:
        """(row, class)."""
        raise NotImplementedError

    def _checked(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=(np.float64, np.float32), reset=False)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(self, X, y, dtype=(np.float64, np.float32))
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("A classifier cannot be trained on one class.")
        self._learn(features, classes)
        return self

    def decision_function(self, X: ArrayLike) -> NDArray:
        """Scores (row, class), or for two classes the second's lead over the first."""
        scores = self._scores(self._checked(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray:
        winners = self._scores(self._checked(X)).argmax(axis=1)
        return self.classes_[winners]
