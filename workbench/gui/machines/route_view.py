"""A site after a route: what needs action, what has changed and what is overdue."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from workbench.gui.machines.banner import Banner
from workbench.gui.widgets.marks import mark, state_word
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.rows import Rows, fit_columns
from workbench.gui.widgets.tabs import TabBar
from workbench.gui.widgets.text import button, em
from workbench.plots.theme import appearance
from workbench.store.entries import Node
from workbench.store.names import counted
from workbench.store.route import Stop

_HEADER = ("State", "Machine", "Point", "Diagnosis", "Was", "Level", "Change", "Measured", "Due")
_DIAGNOSIS, _WAS, _LEVEL, _CHANGE, _MEASURED, _DUE = range(3, 9)
_DIAGNOSIS_EM = 11


def _needs_action(stop: Stop) -> bool:
    now = stop.condition
    return now.in_alarm or now.state == "unknown" or now.has_changed


class _Stops(Rows[Stop]):
    overdue = False
    """Whether it lists when each point was due, in place of its earlier state."""

    def __init__(self) -> None:
        super().__init__("Points, worst first", _HEADER)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_DIAGNOSIS, QHeaderView.ResizeMode.Stretch)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        widest = {
            0: "MM danger, seen",
            _WAS: "unknown",
            _LEVEL: "Outer-race line 0.0000 mm/s rms",
            _CHANGE: "Change",
        }
        fit_columns(self, widest | dict.fromkeys((_MEASURED, _DUE), "2000-00-00"))

    def fit(self) -> None:
        """The names get what they need, up to a share of the table. Others give way to the diagnosis."""
        for at in (1, 2):
            names = {_HEADER[at], *(each.place.names[at] for each in self.entries)}
            widest = self.fontMetrics().horizontalAdvance(max(names, key=len)) + em(self, 1.2)
            self.setColumnWidth(at, min(widest, self.width() // 5))
        spare = [(_LEVEL, _CHANGE), (_MEASURED,)] if self.overdue else [(_MEASURED,), (_LEVEL, _CHANGE)]
        for at in range(_WAS, len(_HEADER)):
            self.setColumnHidden(at, at == (_WAS if self.overdue else _DUE))
        for columns in spare:
            others = sum(self.columnWidth(at) for at in range(len(_HEADER)) if at != _DIAGNOSIS)
            for at in columns:
                self.setColumnHidden(at, self.viewport().width() - others < em(self, _DIAGNOSIS_EM))

    def cells(self, entry: Stop) -> tuple[str, ...]:
        now, change = entry.condition, entry.condition.change
        return (
            state_word(now.assessment) + ", seen" * now.acknowledged if now.state else "",
            entry.place.machine.name,
            entry.place.point.name,
            now.assessment.title,
            str(now.state_before) if now.has_changed else "",
            f"{change.title} {change.scale(appearance.display).text(change.value)}" if change else "",
            _growth(change.value / change.before) if change and change.before else "",
            f"{now.last:%Y-%m-%d}" if now.last else "",
            str(entry.due or ""),
        )

    def icon(self, entry: Stop) -> QIcon:
        return mark(entry.condition.state and entry.condition.assessment.colour)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


def _growth(ratio: float) -> str:
    return f"×{ratio:.{1 if ratio < 10 else 0}f}" if ratio >= 2 else f"{ratio - 1:+.0%}".replace("-", "−")


class RouteView(QWidget):
    opened = Signal(int)
    """The user asked for the point with this id."""

    def __init__(self, report: Callable[[], object]) -> None:
        super().__init__()
        self.banner, self.lists, self.table = Banner(), TabBar(), _Stops()
        self.report = self.banner.add(button("Report…", report, primary=True, tip="A PDF of the whole site"))
        self._lists: dict[str, Sequence[Stop]] = dict.fromkeys(
            ("Alarms and changes", "Overdue", "All points"), ()
        )
        for title in self._lists:
            self.lists.addTab(title)
        self.lists.setAccessibleName("Which points")
        self._site_id = 0
        column(self.banner, self.lists, (self.table, 1), into=self)
        self.lists.currentChanged.connect(self._show_list)
        self.table.activated.connect(
            lambda index: self.opened.emit(self.table.entries[index.row()].place.point.id)
        )

    def show_site(self, site: Node, stops: Sequence[Stop]) -> None:
        """`stops` come worst first."""
        today = date.today()
        overdue = sorted(
            (each for each in stops if each.is_overdue(today)), key=lambda each: each.due or today
        )
        lists = [each for each in stops if _needs_action(each)], overdue, stops
        self._lists = dict(zip(self._lists, lists, strict=True))
        for index, (title, listed) in enumerate(self._lists.items()):
            self.lists.setTabText(index, f"{title} ({len(listed)})")
        if site.id != self._site_id or not lists[self.lists.currentIndex()]:
            self.lists.setCurrentIndex(0 if lists[0] else 2)
        self._site_id = site.id
        states = Counter(
            state_word(each.condition.assessment) if each.condition.state else "not measured"
            for each in site.children
        )
        alarms = sum(machine.condition.in_alarm for machine in site.children)
        self.banner.say(
            site.condition.assessment.colour,
            f"{site.name} · {counted(len(site.children), 'machine')}, {counted(len(stops), 'point')}",
            f"{counted(alarms, 'machine')} in alarm" if alarms else "No machine is in alarm",
            " · ".join(f"{count} {state}" for state, count in states.items()),
        )
        self._show_list()

    def _show_list(self) -> None:
        self.table.show_entries(list(self._lists.values())[self.lists.currentIndex()])
        self.table.overdue = self.lists.currentIndex() == 1
        self.table.fit()
