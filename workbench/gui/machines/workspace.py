"""The Machines workspace: the tree on the left, a point in the middle, its settings on the right."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QVBoxLayout, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.gui.machines.commands import Commands
from workbench.gui.machines.details import Details, Entries
from workbench.gui.machines.link import link_of
from workbench.gui.machines.point_view import PointView
from workbench.gui.machines.tree import MachineTree, path_to
from workbench.gui.widgets.panels import column, row, splitter
from workbench.gui.widgets.text import EmptyView, Notice, em
from workbench.gui.workspace import Shell, Workspace
from workbench.store import register
from workbench.store.entries import Node
from workbench.store.timeline import Timeline, load_timeline, settle


class _Sidebar(QWidget):
    def sizeHint(self) -> QSize:
        return QSize(em(self, 19), em(self, 16))


class MachinesWorkspace(Workspace):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._link = link_of(shell)
        self.history = self._link.history
        self.tree, self.view, self.details = MachineTree(), PointView(shell), Details(self._link)
        self.commands = commands = Commands(shell, self, self.tree, self.view)
        self.problem, self.search = Notice(), QLineEdit()
        self.search.setPlaceholderText("Find a machine")
        self.search.setAccessibleName("Find a machine")
        self.search.setClearButtonEnabled(True)
        sidebar = _Sidebar()
        layout = QVBoxLayout(sidebar)
        layout.setContentsMargins(10, 8, 10, 8)
        for widget in (self.search, self.tree, row(*commands.menus)):
            layout.addWidget(widget)

        importing = [("Import a table…", commands.import_table), ("Import a folder…", commands.import_folder)]
        listing = ("Import a machine list…", commands.import_list)
        self.empty = {
            "history": EmptyView(
                "No machines yet",
                "Keep each motor's recordings here, to see which has got worse and since when.",
                [
                    ("Show an example", commands.show_example),
                    ("Add a machine…", partial(commands.add, "machine")),
                    listing,
                ],
            ),
            "site": EmptyView(
                "This site has no points yet",
                "Add its machines, then a point for each place where a sensor goes.",
                [("Add a machine…", partial(commands.add, "machine")), listing],
            ),
            "machine": EmptyView(
                "This machine has no points yet",
                "A point is one place and direction where a sensor goes.",
                [("Add a point…", partial(commands.add, "point")), *importing],
            ),
            "point": EmptyView(
                "This point has not been measured yet",
                "File a recording from Inspect or Live, or import those that you have.",
                importing,
            ),
            "problem": EmptyView(
                "The machine history cannot be read",
                "Nothing in it has been changed.",
                [("Try again", self.reload), ("Restore a backup…", commands.restore)],
            ),
        }
        self.pages, self._blank = QStackedWidget(), QWidget()
        for page in (self._blank, self.view, *self.empty.values()):
            self.pages.addWidget(page)
        middle = column(self.problem, commands.notice, (self.pages, 1))
        column(splitter("columns", (sidebar, 0), (middle, 1), (self.details, 0)), into=self)
        self.details.hide()

        self.search.textChanged.connect(self.tree.find_names)
        self.tree.picked.connect(self._show_chosen)
        self._link.changed.connect(self.reload)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.reload()

    def save_state(self) -> dict[str, Any]:
        return {"tab": self.view.tabs.currentIndex(), "logarithmic": self.view.logarithmic.isChecked()}

    def restore_state(self, state: dict[str, Any]) -> None:
        if state.get("tab") in range(self.view.tabs.count()):
            self.view.tabs.setCurrentIndex(int(state["tab"]))
        self.view.logarithmic.setChecked(bool(state.get("logarithmic")))

    def reload(self) -> None:
        """Read the tree again. Points that a stopped program left unjudged are judged first."""

        def load(progress: Progress) -> tuple[Sequence[Node], str]:
            try:
                self.history.claim()
                settle(self.history, progress)
                warning = ""
            except WorkbenchError as error:  # What cannot be changed may still be read.
                warning = str(error)
            with self.history.reading() as db:
                return register.tree(db), warning

        if self.isVisible():
            self.shell.jobs.submit("machines tree", load, self._show_tree, self._unreadable)

    def _show_tree(self, loaded: tuple[Sequence[Node], str]) -> None:
        self.problem.say(loaded[1], "warning")
        wanted = self._link.wanted
        if path_to(loaded[0], wanted):  # A tree that was read before the change does not have it yet.
            self._link.wanted = None
            self.search.clear()
        self.tree.show_sites(loaded[0], wanted)
        self._show_chosen()

    def _unreadable(self, message: str) -> None:
        self.problem.say(message)
        self.pages.setCurrentWidget(self.empty["problem"])
        self.details.hide()

    def _show_chosen(self) -> None:
        """A site or a machine is shown by its worst point."""
        self.commands.follow_tree()
        path = self.tree.path()
        if not path:
            self.shell.jobs.cancel("machines point")
            self.details.hide()
            self.pages.setCurrentWidget(self._blank if self.tree.sites else self.empty["history"])
            return
        worst = next(iter(path[-1].points()), None)

        def load(progress: Progress) -> tuple[Entries, Timeline | None]:
            if worst:
                timeline = load_timeline(self.history, worst.id, progress)
                return (timeline.place.site, timeline.place.machine, timeline.place.point), timeline
            with self.history.reading() as db:
                machine = register.load_machine(db, path[1].id) if path[1:] else None
                return (register.load_site(db, path[0].id), machine, None), None

        def show(loaded: tuple[Entries, Timeline | None]) -> None:
            entries, timeline = loaded
            self.details.show_entries(entries)
            self.details.show()
            if timeline and timeline.measurements:
                self.pages.setCurrentWidget(self.view)
                if timeline != self.view.timeline:
                    self.view.show_timeline(timeline)
            else:
                self.pages.setCurrentWidget(self.empty["point" if timeline else path[-1].kind])

        self.shell.jobs.submit("machines point", load, show, self._unreadable)
