"""A trained model, and what it says of a new recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import expit

from workbench.core import units
from workbench.core.bearing import Bearing
from workbench.core.progress import Progress, silent
from workbench.core.recording import HEALTHY, Recording, Samples
from workbench.dsp.resample import SAME_RATE
from workbench.dsp.speed import refine_rpm
from workbench.features.windows import Rows, Windows, cut_windows, longest_s, sample_rate_hz
from workbench.learn.calibration import Calibration
from workbench.learn.familiarity import Familiarity, signatures
from workbench.learn.fitted import Fitted
from workbench.learn.method import Method

CHANGED = "changed"
DETECTOR_LABELS = (HEALTHY, CHANGED)

_PORTABLE_TRUST = 0.6
"""What is left of the confidence when a fault's own signs are read on a machine unlike the training set."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A sample of the training windows in two dimensions: (features − `centre`) @ `weights`."""

    axes: tuple[str, str]
    points: Samples
    classes: Rows
    centre: Samples
    weights: Samples


@dataclass(frozen=True, eq=False)
class Prediction:
    """The answer for a whole recording, then for each of its windows."""

    label: str
    confidence: float
    unfamiliar: bool
    probabilities: dict[str, float]
    window_classes: Rows
    start_s: Samples
    points: Samples
    """On the model's plane; none if the recording could only be judged by the fallback."""
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Decider:
    fitted: Fitted
    calibration: Calibration

    @property
    def portable(self) -> bool:
        return all(kind.portable for kind in self.fitted.method.kinds)

    @property
    def needs(self) -> set[str]:
        return {need for kind in self.fitted.method.kinds for need in kind.needs}

    def lacks(self, recording: Recording) -> set[str]:
        return {need for need in self.needs if not getattr(recording, need)}


@dataclass(frozen=True, eq=False)
class Model:
    """`deciders` holds the classifier, then any fallback for unfamiliar recordings; a detector has none."""

    method: Method
    """With every setting fixed, and for `auto` the pairing that it chose."""
    labels: tuple[str, ...]
    rate_hz: float
    unit: str | None
    window: int
    deciders: tuple[Decider, ...]
    familiarity: Familiarity
    plane: Plane
    rpm: float | None = None
    """With `bearing`: what all the training recordings had, assumed for one that does not say."""
    bearing: Bearing | None = None
    reason: str = ""
    notes: tuple[str, ...] = ()
    simulated: bool = False
    scores: Mapping[str, Any] | None = None
    trained_on: Mapping[str, int] = field(default_factory=dict)
    """How many recordings of each label."""

    @property
    def window_s(self) -> float:
        return self.window / self.rate_hz

    def summary(self) -> dict[str, Any]:
        return {
            "method": self.method.name,
            "settings": {name: value for name, value in self.method.values.items() if value is not None},
            "fallback": self.deciders[1].fitted.method.name if len(self.deciders) > 1 else None,
            "reason": self.reason or None,
            "labels": list(self.labels),
            "recordings": dict(self.trained_on),
            "sample_rate_hz": self.rate_hz,
            "unit": self.unit,
            "window_samples": self.window,
            "simulated": self.simulated,
            "scores": self.scores,
            "warnings": list(self.notes),
        }

    def regions(self, xs: Samples, ys: Samples) -> Rows | None:
        """The class at each point of a grid on the plane, one row per y, if the plane is all that it sees."""
        if not self.deciders or self.deciders[0].fitted.dimensions != 2:
            return None
        fitted = self.deciders[0].fitted
        if hasattr(fitted.classifier, "decision_grid"):
            axes = (
                (each - fitted.scaler.mean_[n]) / fitted.scaler.scale_[n] for n, each in enumerate((xs, ys))
            )
            return fitted.classifier.classes_[fitted.classifier.decision_grid(*axes)[0]]
        return fitted.predict(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)).reshape(len(ys), len(xs))

    def _cut(self, recording: Recording, rate_hz: float) -> Windows:
        """A recording of at least half a window is taken whole, if the features allow."""
        length = round(self.window_s * rate_hz)
        available = int(longest_s(recording) * rate_hz)
        if length / 2 <= available < length and all(rule.any_length for rule in self.method.window_rules):
            length = available
        return cut_windows([recording], rate_hz, self.unit, length)

    def _completed(self, recording: Recording, lacking: set[str]) -> tuple[Recording, list[str]]:
        notes = []
        if "rpm" in lacking and self.rpm:
            recording = replace(recording, rpm=refine_rpm(recording.channel, self.rpm) or self.rpm)
            notes.append(f"The speed is not stated: {recording.rpm:.0f} rpm was assumed, as in training.")
        if "bearing" in lacking and self.bearing:
            recording = replace(recording, bearing=self.bearing)
            notes.append("The bearing is not stated: the one of the training recordings was assumed.")
        return recording, notes

    def predict(self, recording: Recording, progress: Progress = silent) -> Prediction:
        """Judge the recording's chosen channel. It is brought to the model's rate and unit, or refused."""
        traveller = next(
            (each for each in self.deciders if each.portable and not each.lacks(recording)), None
        )
        slower = traveller is not None and sample_rate_hz(recording) < self.rate_hz * (1 - SAME_RATE)
        windows = self._cut(recording, sample_rate_hz(recording) if slower else self.rate_hz)
        signature = signatures(windows.samples, self.window)
        each_strangeness = (
            np.full(len(windows), np.inf) if slower else self.familiarity.strangeness(signature)
        )
        strangeness = float(np.median(each_strangeness))
        notes = list(windows.notes)
        if self.unit is None and recording.channel.unit:
            notes.append(
                f"The model was trained without a unit; {units.display(recording.channel.unit)} was assumed."
            )

        features: Samples | None = signature
        if not self.deciders:
            changed = 0.02 + 0.96 * expit(8 * np.log(each_strangeness + 1e-9))
            each_probability = np.column_stack([1 - changed, changed])
            probabilities = np.median(each_probability, axis=0)
        else:
            decider = traveller if traveller and strangeness > 1 else self.deciders[0]
            completed, assumed = self._completed(recording, decider.lacks(recording))
            features = decider.fitted.extract(replace(windows, recordings=(completed,)), progress)
            trust = max(1 / max(strangeness, 1) ** 2, _PORTABLE_TRUST * (decider is traveller))
            each_probability = decider.calibration.probabilities(decider.fitted.decide(features)[1], trust)
            probabilities = each_probability.mean(axis=0)
            notes += assumed
            if decider is not self.deciders[0]:
                notes.append(f"Being unlike the training set, it was judged by {decider.fitted.method.name}.")
                features = None
        return Prediction(
            self.labels[int(probabilities.argmax())],
            float(probabilities.max()),
            strangeness > 1,
            dict(zip(self.labels, probabilities.tolist(), strict=True)),
            each_probability.argmax(axis=1),
            windows.start_s,
            np.empty((0, 2)) if features is None else (features - self.plane.centre) @ self.plane.weights,
            tuple(notes),
        )
