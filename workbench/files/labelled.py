"""Logs of a serial monitor, whose lines read ``10:00:00.125 -> x:0.12,y:0.40``."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.files import names
from workbench.files.dialect import find_separator
from workbench.files.layout import Layout

_ARROW = " -> "
_LABEL = re.compile(r"\b[A-Za-z][A-Za-z0-9_]{0,30} ?[:=] ?(?=[+-]?\.?\d)")


@dataclass(frozen=True)
class Labels:
    """What stands in every row besides values and separators, and what takes its place."""

    changes: tuple[tuple[str, str], ...] = ()

    def strip(self, line: str) -> str:
        for old, new in self.changes:
            line = re.sub(rf"(?<![A-Za-z_]){re.escape(old)}", new, line)
        return line

    def strip_bytes(self, text: bytes | memoryview) -> bytes | memoryview:
        return self.strip(str(text, "latin_1")).encode("latin_1") if self.changes else text

    def naming(self, layout: Layout) -> Layout:
        """The layout with the labels as its columns' names, if there is one for each."""
        labels = [old.strip(" :=") for old, _ in self.changes if old != _ARROW]
        numbers = [field for field in layout.fields if not field.stamped]
        if len(labels) != len(numbers):
            return layout
        named = {
            field.index: replace(field, name=label, unit=field.unit or names.split_unit(label)[1])
            for field, label in zip(numbers, labels, strict=True)
        }
        return replace(layout, fields=tuple(named.get(field.index, field) for field in layout.fields))


def find_labels(lines: Sequence[str]) -> Labels:
    sample = [line[:2000] for line in lines[-30:] if line.strip()]
    if len(sample) < 8 or not re.search("[=:>]", sample[-2]):
        return Labels()
    usual, count = Counter(tuple(_LABEL.findall(line)) for line in sample).most_common(1)[0]
    labels = Labels(tuple((label, "") for label in usual) if count > 0.8 * len(sample) else ())
    if sum(_ARROW in line for line in sample) <= 0.8 * len(sample):
        return labels
    separator = find_separator([labels.strip(line.partition(_ARROW)[2]) for line in sample])
    return Labels((*labels.changes, (_ARROW, separator)))
