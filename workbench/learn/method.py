"""A method: which features, which classifier, and which of their settings the user has fixed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.features.registry import FEATURES, LONG, FeatureKind, WindowRule
from workbench.features.setting import Setting, Value
from workbench.learn.registry import CLASSIFIERS

AUTO = "auto"
CHANGE = "change"

WINDOW = Setting("window", "Window", "Samples in each window.", low=64, high=2**20, integer=True, log=True)
RATE = Setting(
    "rate", "Sample rate", "In Hz; by default the lowest in the table.", low=1, high=10**7, log=True
)

_NAMED = {
    "vta": ("texture", "svm"),
    "transfer": ("resnet", "head"),
    AUTO: (AUTO, AUTO),
    CHANGE: (CHANGE, CHANGE),
}
_TITLES = {
    "vta": "VTA: texture with an RBF SVM",
    "transfer": "Transfer learning on scalograms",
    AUTO: "Automatic",
    CHANGE: "Detector of change",
}


@dataclass(frozen=True)
class Method:
    """`features` may join several kinds with ``+``."""

    features: str
    classifier: str
    fixed: tuple[tuple[str, Value], ...] = ()

    @property
    def is_auto(self) -> bool:
        return self.classifier == AUTO

    @property
    def is_detector(self) -> bool:
        return self.classifier == CHANGE

    @property
    def name(self) -> str:
        pairing = (self.features, self.classifier)
        return next((name for name, named in _NAMED.items() if named == pairing), "-".join(pairing))

    @property
    def title(self) -> str:
        if self.name in _TITLES:
            return _TITLES[self.name]
        return f"{' + '.join(kind.title for kind in self.kinds)} · {CLASSIFIERS[self.classifier].title}"

    @property
    def kinds(self) -> tuple[FeatureKind, ...]:
        """Its kinds of features; none for `auto`, which has yet to choose, or for the detector."""
        return tuple(FEATURES[name] for name in self.features.split("+") if name in FEATURES)

    @property
    def alike(self) -> list[bool]:
        """For each kind, whether its features share one scale."""
        return [kind.alike and self.values.get("scaling") != "each" for kind in self.kinds]

    @property
    def window_rules(self) -> tuple[WindowRule, ...]:
        return tuple(kind.window for kind in self.kinds) or (LONG,)

    @property
    def settings(self) -> tuple[Setting, ...]:
        owned = [setting for kind in self.kinds for setting in kind.settings]
        if self.classifier in CLASSIFIERS:
            owned += CLASSIFIERS[self.classifier].settings
        return tuple(dict.fromkeys((*owned, WINDOW, RATE)))

    @property
    def values(self) -> dict[str, Any]:
        """Every setting's value, or None where it is left to the data."""
        return {setting.name: setting.default for setting in self.settings} | dict(self.fixed)

    @property
    def tuned(self) -> tuple[Setting, ...]:
        """The settings that cross-validation has yet to choose."""
        values = self.values
        return tuple(each for each in self.settings if each.grid and values[each.name] is None)

    def setting(self, name: str) -> Setting:
        for setting in self.settings:
            if setting.name == name.strip().lower():
                return setting
        names = ", ".join(setting.name for setting in self.settings)
        raise WorkbenchError(f"The method {self.name} has no setting {name}. It has {names}.")

    def with_values(self, **values: object) -> Self:
        """With these settings fixed. None hands one back to its default, or to tuning."""
        fixed = dict(self.fixed)
        for name, value in values.items():
            setting = self.setting(name)
            fixed.pop(setting.name, None)
            if value is not None:
                fixed[setting.name] = setting.parse(value)
        return replace(self, fixed=tuple(sorted(fixed.items())))

    def as_in_paper(self) -> Self:
        """With the papers' value for each setting that they state and that is not fixed already."""
        stated = {each.name: each.paper for each in self.settings}
        for kind in self.kinds:
            stated |= {name: value for name, value in kind.paper.items() if name in stated}
        return self.with_values(**(stated | dict(self.fixed)))


def parse_method(name: str, values: Mapping[str, object] | None = None) -> Method:
    """``vta``, ``transfer``, ``auto``, ``change`` or ``FEATURES-CLASSIFIER``, with any settings fixed."""
    text = name.strip().lower()
    features, _, classifier = text.rpartition("-")
    if text in _NAMED:
        features, classifier = _NAMED[text]
    elif classifier not in CLASSIFIERS or not all(part in FEATURES for part in features.split("+")):
        raise WorkbenchError(
            f"There is no method {name}. Use {', '.join(_NAMED)} or FEATURES-CLASSIFIER, where FEATURES is "
            f"one of {', '.join(FEATURES)} (or several joined by +) and CLASSIFIER is one of "
            f"{', '.join(CLASSIFIERS)}."
        )
    method = Method("+".join(dict.fromkeys(features.split("+"))), classifier)
    return method.with_values(**{method.setting(key).name: value for key, value in (values or {}).items()})
