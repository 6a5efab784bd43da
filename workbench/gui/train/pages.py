"""Train's tabs. Each page is imported and built when it is first shown."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui.train.page import Page
from workbench.gui.train.trainer import Trainer
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.tabs import Tabs
from workbench.gui.workspace import Shell
from workbench.learn.explore.lessons import PageName

TITLES: dict[PageName, str] = {
    "boundary": "Boundary",
    "mechanism": "Mechanism",
    "charts": "Charts",
    "compare": "Compare",
    "runs": "Runs",
    "transfer": "Transfer learning",
    "model": "Apply",
}


def page_class(name: PageName) -> type[Page]:
    match name:
        case "boundary":
            from workbench.gui.train.boundary_page import BoundaryPage

            return BoundaryPage
        case "mechanism":
            from workbench.gui.train.mechanism_page import MechanismPage

            return MechanismPage
        case "charts":
            from workbench.gui.train.charts_page import ChartsPage

            return ChartsPage
        case "compare":
            from workbench.gui.train.compare_page import ComparePage

            return ComparePage
        case "runs":
            from workbench.gui.train.runs_page import RunsPage

            return RunsPage
        case "transfer":
            from workbench.gui.train.transfer_page import TransferPage

            return TransferPage
        case "model":
            from workbench.gui.train.model_page import ModelPage

            return ModelPage


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    if isinstance(widget, QSplitter):  # It keeps its children last to first.
        children = [widget.widget(index) for index in range(widget.count())]
    else:
        children = [each for each in widget.children() if isinstance(each, QWidget)]
    for child in children:
        if child and not child.isWindow():
            yield from _in_reading_order(child)


def _tab_after(previous: QWidget, page: QWidget) -> None:
    """A page that is built late would otherwise come last for the Tab key."""
    for each in _in_reading_order(page):
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy():
            QWidget.setTabOrder(previous, each)
            previous = each


class Pages(Tabs):
    grown = Signal()

    def __init__(self, shell: Shell, trainer: Trainer) -> None:
        super().__init__()
        self._shell, self._trainer = shell, trainer
        self.built: dict[PageName, Page] = {}
        for title in TITLES.values():
            self.addTab(column(), title)
        self.currentChanged.connect(lambda: self.page(self.name))

    @property
    def name(self) -> PageName:
        """Of the page on show."""
        return list(TITLES)[self.currentIndex()]

    def page(self, name: PageName) -> Page:
        if name not in self.built:
            page = self.built[name] = page_class(name)(self._shell, self._trainer)
            self.widget(list(TITLES).index(name)).layout().addWidget(page)  # type: ignore[union-attr]
            page.page_asked.connect(self.show_page)
            page.show()
            _tab_after(self.tabBar(), page)
            self.grown.emit()
        return self.built[name]

    def show_page(self, name: PageName) -> Page:
        self.setCurrentIndex(list(TITLES).index(name))
        return self.page(name)
