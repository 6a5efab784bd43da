"""Filing folders and tables: showing what goes where, and asking about the rest."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QHeaderView

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.settings import ReadSettings
from workbench.gui.machines.forms import Form, PlaceBoxes, own_sites, typed
from workbench.gui.machines.link import link_of
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.marks import mark
from workbench.gui.widgets.panels import row
from workbench.gui.widgets.rows import Rows, fit_columns
from workbench.gui.widgets.text import Text, button, em
from workbench.gui.workspace import Shell
from workbench.store.entries import Names, Node
from workbench.store.names import counted

if TYPE_CHECKING:
    from workbench.store.importing import Imported
    from workbench.store.planning import Group, Plan


def _is_open(group: "Group") -> bool:
    return group.names is None and not group.chosen


class _Groups(Rows["Group"]):
    def __init__(self) -> None:
        super().__init__("What goes where", ("Found as", "Files", "Goes to", ""))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        for stretched in (0, 2):
            self.header().setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
        fit_columns(self, {1: "Files", 3: "new point"})

    def cells(self, entry: "Group") -> tuple[str, ...]:
        if entry.names is None:
            return (
                entry.label,
                str(entry.count),
                "Left out" if entry.chosen else "Choose below, or it is left out",
                "",
            )
        return entry.label, str(entry.count), " › ".join(entry.names), "new point" * entry.new

    def icon(self, entry: "Group") -> QIcon:
        return mark("amber" if _is_open(entry) else None) if entry.names is None else QIcon()


class ImportForm(Form):
    def __init__(
        self,
        shell: Shell,
        title: str,
        plan: "Plan",
        sites: Sequence[Node],
        start: Names,
        done: Callable[["Imported"], object],
    ) -> None:
        super().__init__(shell, title, "File", self._file)
        self.plan, self._done = plan, done
        self.setMinimumWidth(em(self, 36))
        self.summary, self.groups = self.fields.add("", Text()), self.fields.add("", _Groups())
        self.groups.setMinimumHeight(em(self, min(len(plan.groups), 8) + 3))
        self.place = PlaceBoxes(sites, start)
        self.put, self.leave = button("Put here", self._put), button("Leave out", lambda: self._answer(None))
        self.fields.add("Chosen rows", row(*self.place.boxes, self.put, self.leave))
        for each in (self.put, self.leave):
            each.setAutoDefault(False)
        self.rate, self.sensitivity = NumberField("Rate (Hz)", low=0.001), NumberField("mV per g", low=1e-9)
        self.rpm = NumberField("Speed (rpm)", low=0.001)
        self.unit = Choice([("Unit", None), *((units.display(unit), unit) for unit in units.UNITS)])
        self.unit.setAccessibleName("Unit")
        for field in (self.rate, self.sensitivity, self.rpm):
            field.setAccessibleName(field.placeholderText())
        self.fields.add("If not stated", row(self.rate, self.unit, self.sensitivity, self.rpm))
        self.dates = self.fields.add(
            "", QCheckBox("Where nothing states a time, take the file's last change")
        )
        self._show_plan()
        self.groups.selectionModel().selectionChanged.connect(self._follow_choice)
        self.resize(em(self, 56), self.sizeHint().height() + em(self, 6) * (len(plan.groups) > 8))
        (self.place.first_empty() if any(map(_is_open, plan.groups)) else self.go).setFocus()

    def _show_plan(self) -> None:
        """What still needs an answer comes first, and is chosen."""
        groups = sorted(
            self.plan.groups, key=lambda each: (not _is_open(each), not each.chosen, not each.new)
        )
        self.groups.show_entries(groups)
        placed, unplaced = [each for each in groups if each.names], list(filter(_is_open, groups))
        files, points = sum(each.count for each in placed), len({each.names for each in placed})
        words = [f"{counted(files, 'recording')} for {counted(points, 'point')}."] * bool(placed)
        if new := len({each.names for each in placed if each.new}):
            words.append(f"{counted(new, 'point')} will be made.")
        if unplaced:
            words.append(
                f"Choose a point for the {counted(sum(each.count for each in unplaced), 'marked file')}."
            )
            model, flags = self.groups.model(), QItemSelectionModel.SelectionFlag
            last = 0 if placed else len(unplaced) - 1
            chosen = QItemSelection(model.index(0, 0), model.index(last, 0))
            self.groups.selectionModel().select(chosen, flags.ClearAndSelect | flags.Rows)
        self.summary.setText(" ".join(words))
        self._follow_choice()

    def _follow_choice(self) -> None:
        chosen = self.groups.chosen_entries()
        for widget in (*self.place.boxes, self.put, self.leave):
            widget.setEnabled(bool(chosen))
        if chosen and (names := chosen[0].names):
            self.place.set_names(names if len(chosen) == 1 else (*names[:2], ""))

    def _answer(self, names: Names | None) -> None:
        self.plan = self.plan.with_answer([each.label for each in self.groups.chosen_entries()], names)
        self.notice.clear()
        self._show_plan()

    def _put(self) -> None:
        try:
            self._answer(self.place.names())
        except WorkbenchError as error:
            self.notice.say(str(error))

    def _file(self) -> None:
        from workbench.store.importing import ImportOptions, carry_out

        if all(map(_is_open, self.plan.groups)):
            self._answer(self.place.names())
        rate_hz, mv_per_g, rpm = (typed(field) for field in (self.rate, self.sensitivity, self.rpm))
        fallback = ReadSettings(None, rate_hz, self.unit.value(), mv_per_g, rpm)
        options = ImportOptions(fallback=fallback, by_file_date=self.dates.isChecked())
        link, plan = link_of(self.shell), self.plan
        link.run("Filing", lambda progress: carry_out(link.history, plan, options, progress), self._done)
        self.succeeded()


def import_recordings(
    shell: Shell, sources: Sequence[Path], start: Names, done: Callable[["Imported"], object]
) -> None:
    """Match the recordings to points, and show that. `start` is offered for those that match none."""
    history = link_of(shell).history

    def match(_: Progress) -> tuple["Plan", Sequence[Node]]:
        from workbench.store.planning import plan_import

        history.claim()
        return plan_import(history, sources, usual_site=start[0]), own_sites(history)

    def ask(matched: tuple["Plan", Sequence[Node]]) -> None:
        plan, sites = matched
        title = f"File {sources[0].name if len(sources) == 1 else counted(len(sources), 'item')}"
        ImportForm(shell, title, plan, sites, (plan.directory.usual_site, *start[1:]), done).open()

    shell.jobs.submit(f"matching {sources}", match, ask, title="Matching files to points")
