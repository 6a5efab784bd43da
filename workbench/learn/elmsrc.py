"""The bearing paper's classifier: an ELM, and sparse representation wherever the ELM is in doubt."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_scalar

from workbench.learn.elm import NODES, RIDGE, Elm, Weights
from workbench.learn.src import MAX_ATOMS, SPARSITY, Src


def _margins(outputs: NDArray) -> NDArray:
    ranked = np.sort(outputs, axis=1)
    return ranked[:, -1] - ranked[:, -2]


@dataclass(frozen=True, eq=False)
class Opinions:
    """Both classifiers' labels for each row, and the ELM's margin: all that any `delta` needs."""

    elm: NDArray
    src: NDArray
    margin: NDArray[np.float64]

    def doubtful(self, delta: float) -> NDArray[np.bool_]:
        """The rows that SRC decides, which the paper calls noisy."""
        return self.margin < delta

    def labels(self, delta: float) -> NDArray:
        return np.where(self.doubtful(delta), self.src, self.elm)

    def curve(self, truth: ArrayLike, deltas: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The paper's Fig. 14: at each delta, the ELM's mistakes that go to SRC, and all rows that do."""
        mistaken = self.margin[self.elm != np.asarray(truth)]
        return np.searchsorted(np.sort(mistaken), deltas), np.searchsorted(np.sort(self.margin), deltas)


class ElmSrc(Elm, Src):
    """Where the ELM's two largest outputs differ by less than `delta`, SRC decides.

    Training does not depend on `delta`, so it may be changed on a fitted classifier.
    """

    def __init__(
        self,
        delta: float = 0.5,
        nodes: int = NODES,
        ridge: float = RIDGE,
        weights: Weights = "contrasts",
        sparsity: float = SPARSITY,
        max_atoms: int = MAX_ATOMS,
        random_state: int | None = 0,
    ) -> None:
        Elm.__init__(self, nodes, ridge, weights, random_state)
        Src.__init__(self, sparsity, max_atoms)
        self.delta = delta

    def _learn(self, features: NDArray, classes: NDArray[np.intp]) -> None:
        check_scalar(self.delta, "delta", Real, min_val=0)
        Elm._learn(self, features, classes)
        Src._learn(self, features, classes)

    def _outputs(self, features: NDArray) -> NDArray:
        """The ELM's outputs. SRC's class trades places with the highest, so a doubtful lead stays thin."""
        scores = Elm._outputs(self, features)
        rows = np.flatnonzero(_margins(scores) < self.delta)
        if len(rows):
            first, chosen = scores[rows].argmax(axis=1), Src._outputs(self, features[rows]).argmax(axis=1)
            scores[rows, first], scores[rows, chosen] = scores[rows, chosen], scores[rows, first]
        return scores

    def opinions(self, X: ArrayLike) -> Opinions:
        """Ask both classifiers about every row."""
        features = self._validated(X)
        outputs = Elm._outputs(self, features)
        elm, src = outputs.argmax(axis=1), Src._outputs(self, features).argmax(axis=1)
        return Opinions(self.classes_[elm], self.classes_[src], _margins(outputs))
