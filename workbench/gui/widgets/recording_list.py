"""The open recordings, with their labels or their states."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QInputDialog, QTreeView, QVBoxLayout, QWidget

from workbench.core.recording import HEALTHY, Recording
from workbench.diagnosis.assess import Assessment
from workbench.gui.widgets.marks import class_icon, mark
from workbench.gui.widgets.names import telling_names
from workbench.gui.widgets.panels import row
from workbench.gui.widgets.rows import Rows
from workbench.gui.widgets.text import Text, button, em
from workbench.gui.widgets.verdict import answer_line
from workbench.gui.workspace import Shell

Assessed = Callable[[Recording], Assessment | None]


def _details(recording: Recording, assessment: Assessment | None) -> str:
    lines = [
        answer_line(assessment) if assessment else "",
        str(recording.path or recording.name),
        f"Channel {recording.channel.name}",
        f"Label {recording.label}" if recording.label else "",
        f"{recording.rpm:g} rpm" if recording.rpm is not None else "",
        "Simulated" if recording.simulated else "",
    ]
    return "\n".join(filter(None, lines))


def _telling_cut(names: list[str], kept: int = 14) -> Qt.TextElideMode:
    """Where to shorten long names so that most of them still differ."""
    left_over = {
        Qt.TextElideMode.ElideRight: {name[:kept] for name in names},
        Qt.TextElideMode.ElideMiddle: {name[: kept // 2] + name[-kept // 2 :] for name in names},
        Qt.TextElideMode.ElideLeft: {name[-kept:] for name in names},
    }
    return max(left_over, key=lambda mode: len(left_over[mode]))


class _Tree(Rows[int]):
    """An entry is a place among `recordings`."""

    def __init__(self, assessed: Assessed | None) -> None:
        super().__init__("Open recordings", ("Name", "Label"))
        self.assessed = assessed
        self.show_recordings(())

    def show_recordings(self, recordings: Sequence[Recording]) -> None:
        self.recordings, self.names = recordings, telling_names(recordings)
        self.setTextElideMode(_telling_cut(self.names))
        self.show_entries(range(len(recordings)))

    def cells(self, entry: int) -> Sequence[str]:
        return self.names[entry], self.recordings[entry].label or ""

    def icon(self, entry: int) -> QIcon:
        if self.assessed is None:
            return class_icon(self.recordings[entry].label)
        assessment = self.assessed(self.recordings[entry])
        return mark(assessment.colour if assessment else None)

    def details(self, entry: int) -> str:
        recording = self.recordings[entry]
        return _details(recording, self.assessed(recording) if self.assessed else None)


class RecordingList(QWidget):
    """Shows `shell.work`'s recordings, and selects, labels and closes them.

    A row's marker is that of its class or, given `assessed`, that of its state.
    """

    def __init__(self, shell: Shell, assessed: Assessed | None = None) -> None:
        super().__init__()
        self._shell, self._work = shell, shell.work
        self.tree = _Tree(assessed)
        self.tree.setHeaderHidden(True)
        self.tree.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for text, key, act in (("&Label…", "F2", self._ask_label), ("&Close", "Del", self.close_selected)):
            action = QAction(text, self.tree)
            action.setShortcut(QKeySequence(key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(act)
            self.tree.addAction(action)
        self.heading = Text("Recordings", "heading")
        self._hint = Text("Drop files or folders here.", "muted")
        self._label = button("Label…", self._ask_label, tip="Give the selected recordings a class (F2)")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 8)
        for widget in (self.heading, self.tree, self._hint, row(button("Open…", self._open), self._label)):
            layout.addWidget(widget)
        self.tree.selectionModel().currentRowChanged.connect(self._picked)
        self._work.recordings_changed.connect(self._fill)
        self._work.current_changed.connect(self._follow)
        self._fill()

    def sizeHint(self) -> QSize:
        return QSize(em(self, 14), em(self, 16))

    def show_states(self) -> None:
        """There is a new assessment."""
        self.tree.viewport().update()

    def selected(self) -> list[Recording]:
        return [self.tree.recordings[each] for each in sorted(self.tree.chosen_entries())]

    def label_selected(self, label: str) -> None:
        self._work.replace({each: replace(each, label=label.strip() or None) for each in self.selected()})

    def close_selected(self) -> None:
        self._work.remove(self.selected())

    def _open(self) -> None:
        from workbench.gui.files.opening import choose_files

        choose_files(self._shell)

    def _ask_label(self) -> None:
        if selected := self.selected():
            known = sorted({HEALTHY, *(each.label for each in self._work.recordings if each.label)})
            start = known.index(selected[0].label or HEALTHY)
            label, accepted = QInputDialog.getItem(self, "Label", "Class (empty for none):", known, start)
            if accepted:
                self.label_selected(label)

    def _fill(self) -> None:
        recordings = self._work.recordings
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.show_recordings(recordings)
        self.tree.verticalScrollBar().setValue(scrolled)
        self._longest_name = max(self.tree.names, key=len, default="")
        self._labels = {each.label for each in recordings if each.label}
        self._share_width()
        simulated = sum(each.simulated for each in recordings)
        self._hint.setText(
            f"{simulated} of {len(recordings)} simulated" if simulated else "Drop files or folders here."
        )
        self._label.setEnabled(bool(recordings))
        self._follow()

    def _share_width(self) -> None:
        """Beside states, the labels give way to the names."""
        width_of = self.fontMetrics().horizontalAdvance
        width = min(max(map(width_of, self._labels), default=0) + em(self, 0.6), em(self, 6.5))
        crowded = width_of(self._longest_name) + width + em(self, 4.5) > self.width()
        self.tree.setColumnHidden(1, not self._labels or (crowded and self.tree.assessed is not None))
        self.tree.setColumnWidth(1, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._share_width()

    def _follow(self) -> None:
        if self._work.current in self.tree.recordings:
            row = self.tree.recordings.index(self._work.current)
            if row != self.tree.currentIndex().row():
                flags = QItemSelectionModel.SelectionFlag
                index = self.tree.model().index(row, 0)
                self.tree.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid():
            self._work.select(self.tree.recordings[index.row()])
