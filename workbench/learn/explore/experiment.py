"""What the user has chosen: the recordings, the method, the split and the view. Light to import."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from workbench.core.recording import Recording
from workbench.features.setting import Setting
from workbench.learn.method import Method, parse_method

if TYPE_CHECKING:
    from workbench.learn.study import Study

View = str | tuple[str, str]
"""A key of `VIEWS`, or the names of two features."""

VIEWS = {"discriminant": "Discriminants", "pca": "Principal components", "tsne": "t-SNE"}
EXAMPLE = "example"
"""The column that names the example which a simulated recording belongs to."""


def is_number(setting: Setting) -> bool:
    return not (setting.choices or setting.text)


@dataclass(frozen=True, eq=False)
class DataSet:
    recordings: tuple[Recording, ...]

    @cached_property
    def study(self) -> Study:
        """First use imports the numerical libraries."""
        from workbench.learn.study import Study

        return Study(self.recordings)

    @property
    def simulated(self) -> bool:
        return any(each.simulated for each in self.recordings)


@dataclass(frozen=True)
class Experiment:
    data: DataSet
    method: Method
    split: str = "recording"
    view: View = "discriminant"

    @property
    def study(self) -> Study:
        return self.data.study

    def choices(self) -> dict[str, Any]:
        """All but the recordings, in JSON's types."""
        view = self.view if isinstance(self.view, str) else list(self.view)
        return {
            "method": self.method.name,
            "settings": dict(self.method.fixed),
            "split": self.split,
            "view": view,
        }

    def with_choices(self, choices: dict[str, Any]) -> Self:
        view = choices.get("view", self.view)
        return replace(
            self,
            method=parse_method(choices.get("method", self.method.name), choices.get("settings")),
            split=choices.get("split", self.split),
            view=view if isinstance(view, str) else (view[0], view[1]),
        )


def _folder(recording: Recording) -> str:
    """Its folder, or the one above if each label has its own."""
    if recording.path is None:
        return ""
    folder = recording.path.parent
    return (folder.parent if folder.name.casefold() == str(recording.label).casefold() else folder).name


def data_sets(recordings: Sequence[Recording]) -> dict[str, tuple[Recording, ...]]:
    """The labelled recordings that may be learned from together, by title.

    Real and simulated ones are never in one set. A folder with several classes is also a set of its own.
    """
    wholes: dict[str, list[Recording]] = {}
    for each in recordings:
        if each.label:
            simulated = f"Simulated {each.columns.get(EXAMPLE, 'recordings')}"
            wholes.setdefault(simulated if each.simulated else "Your recordings", []).append(each)
    found = {}
    for title, whole in sorted(wholes.items(), key=lambda item: item[1][0].simulated):
        found[title] = tuple(whole)
        for folder in dict.fromkeys(filter(None, map(_folder, whole))):
            part = tuple(each for each in whole if _folder(each) == folder)
            if len(part) < len(whole) and len({each.label for each in part}) > 1:
                found[f"{'Simulated folder' if part[0].simulated else 'Folder'} {folder}"] = part
    return found


def follow(
    before: dict[str, tuple[Recording, ...]], after: dict[str, tuple[Recording, ...]], chosen: str
) -> str:
    """The set to use once the open recordings have changed: the one that the user has just added to."""
    new = {each for part in after.values() for each in part}.difference(*before.values())
    holding = [title for title, part in after.items() if new and new <= set(part)]
    fresh = [title for title in holding if title not in before]
    if chosen in after and not fresh and (chosen in holding or not holding):
        return chosen
    return min(fresh or holding, key=lambda title: len(after[title]), default=next(iter(after), ""))
