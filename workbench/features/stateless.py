"""What the transformers that learn nothing from their training windows have in common."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import validate_data

from workbench.core.recording import Samples


class WindowFeatures(TransformerMixin, BaseEstimator):
    """Turns windows, one per row, into features. A subclass gives `_compute` and `_names`."""

    def _compute(self, windows: Samples) -> Samples:
        raise NotImplementedError

    def _names(self) -> list[str]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        validate_data(self, X)
        return self

    def transform(self, X: ArrayLike) -> Samples:
        windows = validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
        return self._compute(windows)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        return np.array(self._names(), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
