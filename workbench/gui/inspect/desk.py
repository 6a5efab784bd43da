"""The row of layouts, and under it the plots of the chosen one."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.recording import Kind
from workbench.gui.inspect.view import Subject, View
from workbench.gui.inspect.views import LAYOUTS, Layout, Part, Shared
from workbench.gui.widgets.panels import column, rule, splitter
from workbench.gui.widgets.tabs import TabBar
from workbench.gui.workspace import Shell
from workbench.plots.base import Plot

_LAYOUT = "layout/inspect"


class Desk(QWidget):
    """It remembers the user's layout, and how they divided the height in each."""

    arranged = Signal()
    """Other parts are on show."""
    built = Signal(object)
    """This `View` has just been made."""

    def __init__(self, shell: Shell, shared: Mapping[Shared, QWidget]) -> None:
        super().__init__()
        self._shell, self._settings = shell, shell.settings
        self.parts: dict[Part, QWidget] = dict(shared.items())
        self.shown: list[Part] = []
        self._subject: Subject | None = None
        self._told: dict[View, Subject] = {}
        self._building: dict[type[View], tuple[View, Iterator[bool]]] = {}
        self._answer = Shared.SPECTRUM
        self.tabs, self._plots = TabBar(), splitter("", vertical=True)
        self.tabs.setAccessibleName("Layout")
        for layout in LAYOUTS:
            self.tabs.addTab(layout.title)
        for plot in shared.values():
            self._plots.addWidget(plot)
            plot.hide()
        column(self.tabs, rule(), (self._plots, 1), into=self)
        self.tabs.currentChanged.connect(lambda index: self.choose(LAYOUTS[index].key))
        self._plots.splitterMoved.connect(self._keep_shares)
        self._turn_to(self._settings.value(_LAYOUT))

    @property
    def chosen(self) -> Layout:
        return LAYOUTS[self.tabs.currentIndex()]

    def choose(self, key: str) -> None:
        self._settings.setValue(_LAYOUT, key)
        self._turn_to(key)

    def explain(self, kind: Kind, plot: Shared) -> None:
        """Turn to where a finding on that kind of channel shows, unless it shows already."""
        keys = [layout.key for layout in LAYOUTS if layout.explains == kind]
        if keys and not (kind == "vibration" and plot in self.shown):
            self.choose(keys[0])

    def show_subject(self, subject: Subject | None) -> None:
        self._subject = subject
        if subject is None:
            self._told.clear()
        else:
            with QSignalBlocker(self.tabs):
                for index, layout in enumerate(LAYOUTS):
                    if self.tabs.isTabVisible(index) != (applies := layout.applies(subject.recording)):
                        self.tabs.setTabVisible(index, applies)
            if subject.diagnosis:  # Until then the plots stay put, so that they do not jump twice.
                self._answer = Shared.ENVELOPE if subject.envelope_lines else Shared.SPECTRUM
        self.tabs.setEnabled(subject is not None)
        self._turn_to(self._settings.value(_LAYOUT) if subject else "spectrum")

    def _turn_to(self, key: object) -> None:
        """To that layout or, if this recording lacks it, to the first that it has."""
        offered = [index for index in range(len(LAYOUTS)) if self.tabs.isTabVisible(index)]
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(next((at for at in offered if LAYOUTS[at].key == key), offered[0]))
        other = Shared.SPECTRUM if self._answer == Shared.ENVELOPE else Shared.ENVELOPE
        meant: dict[Part, Part] = {Shared.ANSWER: self._answer, Shared.OTHER: other}
        wanted = [meant.get(part, part) for part in self.chosen.parts]
        if unbuilt := [part for part in wanted if part not in self.parts and not isinstance(part, Shared)]:
            self._build(unbuilt[0])
            return
        if wanted != self.shown:
            self._arrange(wanted)
        for view in (self.parts[part] for part in wanted):
            if isinstance(view, View) and self._subject and self._told.get(view) is not self._subject:
                self._told[view] = self._subject
                view.show_subject(self._subject)

    def _build(self, kind: type[View]) -> None:
        """A step at a time, since to build and paint it at once would stall the window."""
        if kind not in self._building:
            self._plots.addWidget(view := kind(self._shell))
            view.hide()
            self._building[kind] = view, view.build()
        view, steps = self._building[kind]
        if not next(steps, False):
            self.parts[kind] = view
            self.built.emit(view)
        QTimer.singleShot(5, self, lambda: self._turn_to(self.chosen.key))

    def _arrange(self, wanted: list[Part]) -> None:
        for part in set(self.shown) - set(wanted):
            self.parts[part].hide()
        self.shown = wanted
        for place, part in enumerate(wanted):
            self._plots.insertWidget(place, self.parts[part])
            self.parts[part].show()
        kept = str(self._settings.value(f"{_LAYOUT}-{self.chosen.key}-heights", "")).split()
        fits = len(kept) == len(wanted) and all(map(str.isdecimal, kept))
        shares = list(map(int, kept) if fits else self.chosen.parts.values())
        self._plots.setSizes([10_000 * share // (sum(shares) or 1) for share in shares])
        self.arranged.emit()
        if plots := [plot for part in wanted if isinstance(plot := self.parts[part], Plot)]:
            plots[0].line_up(*plots[1:])

    def _keep_shares(self) -> None:
        heights = self._plots.sizes()[: len(self.shown)]
        self._settings.setValue(f"{_LAYOUT}-{self.chosen.key}-heights", " ".join(map(str, heights)))
