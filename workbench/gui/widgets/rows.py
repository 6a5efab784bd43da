"""A table that words only the rows that are on screen."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTreeView

from workbench.gui.widgets.text import em, tooltip
from workbench.plots.theme import appearance

Entry = TypeVar("Entry")
Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()


def fit_columns(view: QTreeView, widest: Mapping[int, str]) -> None:
    """Keep columns as wide as these texts, whatever the size of type, without measuring every row."""

    def fit() -> None:
        for column, text in widest.items():
            view.setColumnWidth(column, view.fontMetrics().horizontalAdvance(text) + em(view, 0.7))

    fit()
    # The type reaches the view only after the change has been announced.
    later = QTimer(view, singleShot=True, interval=0)
    later.timeout.connect(fit)
    appearance.changed.connect(later.start)


class _Model(QAbstractTableModel):
    def __init__(self, view: "Rows[Any]", header: Sequence[str]) -> None:
        super().__init__(view)
        self._view, self._header = view, header
        self.cells: Callable[[int], Sequence[str]] = lambda row: ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return self._header[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == 0:
            return self.cells(index.row())[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            details = self._view.details(self._view.entries[index.row()])
            return tooltip(details or self.cells(index.row())[index.column()])
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self._view.details(self._view.entries[index.row()])
        if role == Qt.ItemDataRole.DecorationRole and index.column() == self._view.marked_column:
            return self._view.icon(self._view.entries[index.row()])
        return None


class Rows(QTreeView, Generic[Entry]):
    """A subclass gives each entry's `cells`, in the user's units, and its `icon`."""

    entries: Sequence[Entry] = ()
    marked_column = 0

    def __init__(self, name: str, header: Sequence[str]) -> None:
        super().__init__()
        self._model = _Model(self, header)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        appearance.display_changed.connect(self._reword)

    def cells(self, entry: Entry) -> Sequence[str]:
        raise NotImplementedError

    def icon(self, entry: Entry) -> QIcon:
        raise NotImplementedError

    def details(self, entry: Entry) -> str:
        """For the row's tooltip and for screen readers, where there is more to say than its cells do."""
        return ""

    def _reword(self) -> None:
        self._model.cells = cache(lambda row: self.cells(self.entries[row]))
        self.viewport().update()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._model.beginResetModel()
        self.entries = entries
        self._reword()
        self._model.endResetModel()

    def entry(self) -> Entry | None:
        index = self.currentIndex()
        return self.entries[index.row()] if index.isValid() else None

    def chosen_entries(self) -> list[Entry]:
        return [self.entries[index.row()] for index in self.selectionModel().selectedRows()]

    def choose(self, entry: Entry) -> None:
        self.setCurrentIndex(self._model.index(self.entries.index(entry), 0))
