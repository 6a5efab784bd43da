"""Colours. Those of data read on both light and dark, so only frames and text follow the theme."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from PySide6.QtCore import QObject, Signal

from workbench.core.display import METRIC, Display
from workbench.core.recording import HEALTHY

SIGNAL = "#2f86d6"
SECOND = "#8d97a3"
"""A baseline, a peak hold or any other curve that stands behind the signal."""
MARK = "#e0791a"
"""Selections, cursors and the lines of a finding."""
GOOD, WARNING, BAD = "#1f9e74", "#d99a0b", "#dc4b3e"
COLOUR_MAP = "magma"

PALETTE = (
    *("#0aa37a", "#e69f00", "#2f86d6", "#cc79a7", "#d55e00"),
    *("#56b4e9", "#8a6bd1", "#a5a025", "#96694b", "#8d97a3"),
)
"""Okabe and Ito's colour-blind-safe set, extended. Beyond six classes the marker tells them apart."""
SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "t2", "h", "t3", "+")


@dataclass(frozen=True)
class Theme:
    dark: bool
    background: str
    """Of plots, lists and fields."""
    panel: str
    border: str
    text: str
    muted: str
    accent: str


LIGHT = Theme(False, "#ffffff", "#f3f5f7", "#d5dae0", "#1c2530", "#5d6874", "#1c6fc2")
DARK = Theme(True, "#15191e", "#1f242b", "#39414b", "#e4e8ec", "#9aa5b1", "#3a86d4")


class _Appearance(QObject):
    changed = Signal()
    """The theme or the size of type has changed."""
    display_changed = Signal()
    """The user has chosen other units."""
    theme = LIGHT
    display = METRIC

    def set_display(self, display: Display) -> None:
        if display != self.display:
            self.display = display
            self.display_changed.emit()


appearance = _Appearance()


def current() -> Theme:
    return appearance.theme


@dataclass(frozen=True)
class ClassStyle:
    colour: str
    symbol: str


STATE_STYLES = {
    "normal": ClassStyle(GOOD, "o"),
    "alert": ClassStyle(WARNING, "t1"),
    "danger": ClassStyle(BAD, "s"),
    "stopped": ClassStyle(SECOND, "d"),
    "unknown": ClassStyle(SECOND, "x"),
}
"""In lists and plots alike."""

_slots = {HEALTHY: 0}


def _colour(slot: int) -> str:
    """Green is healthy's alone."""
    return PALETTE[slot and 1 + (slot - 1) % (len(PALETTE) - 1)]


def class_style(label: str) -> ClassStyle:
    """The colour and marker that a class keeps everywhere."""
    if label not in _slots:
        _slots[label] = next(slot for slot in count() if slot not in _slots.values())
    return ClassStyle(_colour(_slots[label]), SYMBOLS[_slots[label] % len(SYMBOLS)])


def tell_apart(labels: Collection[str]) -> None:
    """Give these classes, which are drawn together, the first styles if any two would share a colour."""
    faults = sorted(set(labels) - {HEALTHY})
    if len({class_style(label).colour for label in faults}) < min(len(faults), len(PALETTE) - 1):
        others = [label for label in _slots if label not in (HEALTHY, *faults)]
        _slots.update({label: slot for slot, label in enumerate((*faults, *others), 1)})
        appearance.changed.emit()


def keep_classes(labels: Collection[str]) -> None:
    """Free the styles of all other classes, so that the clearest colours are used first."""
    for label in set(_slots) - {HEALTHY, *labels}:
        del _slots[label]
    for label in sorted(labels):
        class_style(label)
