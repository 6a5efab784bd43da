"""The grid of the table editor, with a spreadsheet's keys."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableView

from workbench.gui.files.table_model import TableModel
from workbench.gui.widgets.text import em


class TableView(QTableView):
    def __init__(self, model: TableModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName("Recording table")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.45))
        self.verticalHeader().setMinimumWidth(em(self, 1.8))
        self.horizontalHeader().setStretchLastSection(True)
        self._add("Copy", "Ctrl+C", self.copy)
        self._add("Paste", "Ctrl+V", self.paste)
        self._add("Clear", "Del", lambda: model.set_cells(dict.fromkeys(self._selected(), "")))
        self._add("Fill down", "Ctrl+D", self.fill_down)
        self._add("Remove rows", "Ctrl+-", self.remove_rows)
        self._add("Undo", "Ctrl+Z", model.undo)
        model.modelReset.connect(self._fit)
        model.dataChanged.connect(self._show_verdicts)
        self._fit()

    def _add(self, text: str, keys: str, act: Callable[[], object]) -> None:
        action = self.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())

    def _fit(self) -> None:
        header, metrics, draft = self.horizontalHeader(), self.fontMetrics(), self._model.draft
        for column in range(header.count()):
            header.moveSection(header.visualIndex(column), column)
            header.showSection(column)
        for column, key in enumerate(draft.columns):
            widest = max(
                map(metrics.horizontalAdvance, (key, *(row.get(key, "") for row in draft.rows[:40])))
            )
            header.resizeSection(column, min(max(widest + em(self, 1.2), em(self, 4)), em(self, 18)))
        header.resizeSection(len(draft.columns), em(self, 18))
        header.moveSection(len(draft.columns), 1)
        self._show_verdicts()

    def _show_verdicts(self) -> None:
        """They stand beside the file, where they are seen without scrolling."""
        self.setColumnHidden(len(self._model.draft.columns), not self._model.verdicts)

    def _selected(self) -> list[tuple[int, int]]:
        return sorted((index.row(), index.column()) for index in self.selectedIndexes())

    def _text(self, row: int, column: int) -> str:
        return str(self._model.data(self._model.index(row, column)))

    def copy(self) -> None:
        lines: dict[int, list[str]] = {}
        for row, column in self._selected():
            lines.setdefault(row, []).append(self._text(row, column))
        QGuiApplication.clipboard().setText("\n".join("\t".join(cells) for cells in lines.values()))

    def paste(self) -> None:
        """One value fills the selection. A block starts at its corner, and adds rows if it needs them."""
        block = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
        selected = self._selected()
        if selected and [len(cells) for cells in block] == [1]:
            self._model.set_cells(dict.fromkeys(selected, block[0][0]))
        elif block:
            top, left = selected[0] if selected else (self._model.rowCount(), 0)
            with self._model.reshaping() as draft:
                draft.rows += [{} for _ in range(top + len(block) - len(draft.rows))]
                for row, cells in zip(draft.rows[top:], block, strict=False):
                    row.update(zip(draft.columns[left:], map(str.strip, cells), strict=False))

    def fill_down(self) -> None:
        """Each column's top selected cell into the others selected; a lone cell into all rows below."""
        selected = self._selected()
        if len({row for row, _ in selected}) == 1:
            selected = [
                (row, column) for top, column in selected for row in range(top, self._model.rowCount())
            ]
        tops: dict[int, str] = {}
        self._model.set_cells(
            {(r, c): tops.get(c) or tops.setdefault(c, self._text(r, c)) for r, c in selected}
        )

    def remove_rows(self) -> None:
        if gone := {row for row, _ in self._selected()}:
            with self._model.reshaping() as draft:
                draft.rows = [row for index, row in enumerate(draft.rows) if index not in gone]
