"""Cross-validation inside a training set, by which settings are tuned and methods are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.core.progress import Progress, portion, silent
from workbench.features.extraction import State
from workbench.features.windows import Rows, Windows
from workbench.learn.familiarity import spread_evenly
from workbench.learn.fitted import fit_fixed
from workbench.learn.method import Method
from workbench.learn.scores import score
from workbench.learn.splits import RECORDING, WINDOWS, Fold, Split, make_folds, tested_rows
from workbench.learn.study import Study

_INNER_FOLDS = 5
_TUNING_WINDOWS = 600


@dataclass(frozen=True)
class Trial:
    """How a method did on the inner folds."""

    method: Method
    accuracy: float
    """Balanced."""
    clearance: float
    """How far the right answer led the next, in standard deviations of that lead. It settles ties."""

    @property
    def rank(self) -> tuple[float, float]:
        return round(self.accuracy, 9), self.clearance


def thinned(windows: Windows, rows: Rows, most: int) -> Rows:
    """About that many of the rows, shared equally between the classes and spread over their recordings."""
    if len(rows) <= most:
        return rows
    classes = windows.classes[rows]
    present = np.unique(classes)
    return np.sort(
        np.concatenate([spread_evenly(rows[classes == each], most // len(present)) for each in present])
    )


def inner_split(study: Study, method: Method, rows: Rows, outer: str) -> Split:
    """Folds among the training rows that ask what the outer split asks, or as nearly as those rows allow."""
    windows = study.windows(method)
    present = len(np.unique(windows.classes[rows]))
    for name in dict.fromkeys((outer, RECORDING, WINDOWS)):
        folds = make_folds(windows, study.groups, name, rows, _INNER_FOLDS)
        if len(np.unique(windows.classes[tested_rows(folds)])) >= max(2, present / 2):
            return Split(name, folds)
    return Split(RECORDING, ())


def try_method(
    study: Study, method: Method, folds: Sequence[Fold], states: Sequence[tuple[State, ...]]
) -> Trial:
    """Score a method that leaves nothing to tune, given what its features have learned in each fold."""
    windows = study.windows(method)
    answers, leads = [], []
    for fold, learned in zip(folds, states, strict=True):
        fitted = fit_fixed(study, method, fold.train, learned)
        predicted, outputs = fitted.decide(fitted.features(study)[fold.test])
        right = (np.arange(len(outputs)), windows.classes[fold.test])
        own = outputs[right]
        outputs[right] = -np.inf
        answers.append(predicted)
        leads.append(own - outputs.max(axis=1))
    true, lead = windows.classes[tested_rows(folds)], np.concatenate(leads)
    accuracy = score(true, np.concatenate(answers), windows.labels).balanced_accuracy
    return Trial(method, accuracy, float(lead.mean() / (lead.std() + 1e-12)))


def tune(
    study: Study, method: Method, rows: Rows, outer: str, progress: Progress = silent
) -> tuple[Method, str]:
    """The method with its open settings fixed from `rows` alone, and a sentence that says how.

    The features' settings are searched with the classifier's at their first values; the classifier's are
    then searched with the best three of those.
    """
    own = {setting for kind in method.kinds for setting in kind.settings}
    states = study.states(method, rows)
    dimensions = sum(block.shape[1] for block in study.blocks(method, states, portion(progress, 0, 0.3)))
    grids = {setting: setting.tried(dimensions) for setting in method.tuned}
    start = method.with_values(**{setting.name: grid[0] for setting, grid in grids.items()})
    split = inner_split(study, method, thinned(study.windows(method), rows, _TUNING_WINDOWS), outer)
    if not split.folds:
        return start, "There were too few windows to tune by, so the first values were kept."

    def search(bases: list[Method], of_features: bool, step: Progress) -> list[Trial]:
        axes = {setting.name: grid for setting, grid in grids.items() if (setting in own) == of_features}
        candidates = [
            base.with_values(**dict(zip(axes, values, strict=True)))
            for base in bases
            for values in product(*axes.values())
        ]
        trials = []
        for number, candidate in enumerate(candidates):
            step(number / len(candidates), f"Tuning {' and '.join(axes)}")
            trials.append(try_method(study, candidate, split.folds, [states] * len(split.folds)))
        return sorted(trials, key=lambda trial: trial.rank, reverse=True)

    leaders = [trial.method for trial in search([start], True, portion(progress, 0.3, 0.6))[:3]]
    best = search(leaders, False, portion(progress, 0.6, 1))[0]
    values = " and ".join(f"{setting.name} = {best.method.values[setting.name]:g}" for setting in grids)
    return best.method, f"Tuning chose {values}, which scored {best.accuracy:.1%} on {split.title}."
