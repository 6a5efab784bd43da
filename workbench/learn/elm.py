"""The extreme learning machine: Eq. 11–15 of the bearing paper."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg
from scipy.special import expit
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.learn.estimator import ArrayClassifier

NODES = 1000
RIDGE = 1.0


class Elm(ArrayClassifier):
    """A random sigmoid layer, then outputs fitted to ±1 by least squares with a `ridge` term.

    Standardise the features first: the random weights are scaled for inputs of unit variance.
    """

    def __init__(self, nodes: int = NODES, ridge: float = RIDGE, random_state: int | None = 0) -> None:
        self.nodes = nodes
        self.ridge = ridge
        self.random_state = random_state

    def _hidden(self, features: NDArray) -> NDArray[np.float64]:
        return expit(features @ self.input_weights_ + self.biases_)

    def _learn(self, features: NDArray, classes: NDArray[np.intp]) -> None:
        check_scalar(self.nodes, "nodes", Integral, min_val=1)
        check_scalar(self.ridge, "ridge", Real, min_val=0, include_boundaries="neither")
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        inputs = features.shape[1]
        self.input_weights_ = random.random((inputs, self.nodes), np.float32)
        self.input_weights_ -= 0.5
        self.input_weights_ *= (12 / inputs) ** 0.5
        self.biases_ = random.uniform(-1, 1, self.nodes)
        hidden = self._hidden(features)
        targets = np.where(classes[:, None] == np.arange(len(self.classes_)), 1.0, -1.0)
        normal = hidden.T @ hidden + self.ridge * np.eye(self.nodes)
        self.output_weights_ = linalg.cho_solve(linalg.cho_factor(normal), hidden.T @ targets)

    def _outputs(self, features: NDArray) -> NDArray[np.float64]:
        return self._hidden(features) @ self.output_weights_

    def _validated(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=[np.float64, np.float32], reset=False)

    def outputs(self, X: ArrayLike) -> NDArray[np.float64]:
        """Eq. 11, as (row, class): near 1 for the row's class and near −1 for the others."""
        return Elm._outputs(self, self._validated(X))
