"""The method ``auto``: choosing, from the training windows alone, the features that carry to new data."""

import math
from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.features.extraction import require
from workbench.features.windows import Rows
from workbench.learn.fitted import Fitted, fit_fixed
from workbench.learn.method import Method, parse_method
from workbench.learn.selection import Trial, inner_split, thinned, try_method
from workbench.learn.study import Study

_NEAREST_MEAN = {"shrinkage": 1.0}
_SHRUNK = {"shrinkage": 0.1}

CANDIDATES = (
    parse_method("envelope-lda", _NEAREST_MEAN),
    parse_method("orders-lda", _SHRUNK),
    parse_method("envelope+orders-lda", _SHRUNK),
    parse_method("modulation-lda", _NEAREST_MEAN),
    parse_method("repetition-lda", _NEAREST_MEAN),
    parse_method("rise-lda", _SHRUNK),
    parse_method("envelope+statistics-lda", _SHRUNK),
    parse_method("orders+statistics-lda", _SHRUNK),
    parse_method("envelope+orders+statistics-lda", _SHRUNK),
    parse_method("statistics-lda", _SHRUNK),
    parse_method("bands-lda", _SHRUNK),
    parse_method("spectrum-lda", _SHRUNK),
)
"""From those that rest most on the physics of a fault to those that learn most about one machine."""

_MOST_WINDOWS = 1500


def _candidates(study: Study, auto: Method) -> tuple[list[Method], list[str]]:
    """Those that the table says enough for, on `auto`'s windows, and what the rest need."""
    rate_hz, length = study.shape(auto)
    recordings = [recording for recording, _ in study.windows(auto).spans()]
    usable, lacking = [], []
    for candidate in CANDIDATES:
        try:
            for kind in candidate.kinds:
                require(kind, recordings)
            usable.append(candidate.with_values(rate=rate_hz, window=length))
        except WorkbenchError:
            lacking += [need for kind in candidate.kinds for need in kind.needs]
    return usable, lacking


def _simplest_of_the_best(trials: list[Trial], groups: int) -> Trial:
    """The first that the evidence of so many independent groups cannot tell from the best."""
    best = max(trial.accuracy for trial in trials)
    error = math.sqrt(best * (1 - best) / groups)
    return next(trial for trial in trials if trial.accuracy >= best - error - 1e-9)


def fit_auto(study: Study, auto: Method, rows: Rows, outer: str, progress: Progress = silent) -> Fitted:
    windows = study.windows(auto)
    candidates, _ = _candidates(study, auto)
    split = inner_split(study, auto, thinned(windows, rows, _MOST_WINDOWS), outer)
    trials = [
        try_method(study, each, split.folds, [study.states(each)] * len(split.folds))
        for n, each in enumerate(candidates)
    ]
    groups = len(np.unique(study.groups[windows.source[rows]]))
    chosen = _simplest_of_the_best(trials, groups)
    return replace(fit_fixed(study, chosen.method, rows), reason=chosen.method.name)
