"""The main window: the menus, the four workspaces and the status bar."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QStatusTipEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMainWindow, QSplitter, QStackedWidget, QTabBar

from workbench.core.folders import user_folder
from workbench.gui.jobs import Jobs
from workbench.gui.menus import Menus, command
from workbench.gui.state import OpenWork
from workbench.gui.status import StatusBar
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.text import Notice
from workbench.gui.workspace import Level, Shell, Workspace
from workbench.plots import theme

WORKSPACES = ("inspect", "live", "train", "machines")
FIRST_SIZE, FRAME = QSize(1500, 900), QSize(16, 40)
MOST_NOTICE_LINES = 6
SAVE, DISCARD = "Save the work", "Close without saving"


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Motor Workbench")
        self.setAcceptDrops(True)
        settings = QSettings(str(user_folder("config") / "settings.ini"), QSettings.Format.IniFormat, self)
        self.shell = Shell(self, OpenWork(self), Jobs(self), settings, self.notify, self.show_workspace)
        self.shell.work.recordings_changed.connect(self._keep_class_styles)
        self.shell.jobs.problem.connect(lambda message: self.notify(message, "error"))
        self.shell.jobs.changed.connect(self._jobs_changed)
        self.shell.work.saved.connect(self._saved)
        self._leaving = False
        self.workspaces: dict[str, Workspace] = {}
        self._unbuilt_states: dict[str, dict[str, Any]] = {}

        self.menus = Menus(self.shell, WORKSPACES, self.leave)
        self.tabs = QTabBar()
        self.tabs.setObjectName("workspaces")
        self.tabs.setDrawBase(False)
        for name in WORKSPACES:
            self.tabs.addTab(name.title())
        self.tabs.currentChanged.connect(lambda index: self.show_workspace(WORKSPACES[index]))
        top = QFrame()
        top.setObjectName("top")
        grid = QGridLayout(top)
        grid.setContentsMargins(2, 0, 2, 0)
        grid.addWidget(self.menus, 0, 0, Qt.AlignmentFlag.AlignVCenter)
        grid.addWidget(self.tabs, 0, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(2, 1)
        self.notice, self.pages, self.status = (
            Notice(closable=True),
            QStackedWidget(),
            StatusBar(self.shell.jobs),
        )
        self.setCentralWidget(column(top, self.notice, (self.pages, 1)))
        self.setStatusBar(self.status)
        if not self.restoreGeometry(self._remembered("geometry")):
            room = self.screen().availableSize() - FRAME
            self.resize(room.boundedTo(FIRST_SIZE))

    def build_workspace(self, name: str) -> Workspace:
        if name not in self.workspaces:
            module = import_module(f"workbench.gui.{name}.workspace")
            workspace = self.workspaces[name] = getattr(module, f"{name.title()}Workspace")(self.shell)
            self.pages.addWidget(workspace)
            self._restore_splitters(name)
            workspace.grown.connect(lambda: self._restore_splitters(name))
            if name in self._unbuilt_states:
                workspace.restore_state(self._unbuilt_states.pop(name))
        return self.workspaces[name]

    def show_workspace(self, name: str) -> Workspace:
        self.pages.setCurrentWidget(self.build_workspace(name))
        self.tabs.setCurrentIndex(WORKSPACES.index(name))
        return self.workspaces[name]

    def workspace_states(self) -> dict[str, dict[str, Any]]:
        """Each workspace's settings, for saving with the open work."""
        return self._unbuilt_states | {name: each.save_state() for name, each in self.workspaces.items()}

    def restore_workspace_states(self, states: dict[str, dict[str, Any]]) -> None:
        self._unbuilt_states = dict(states)
        for name in self.workspaces.keys() & states.keys():
            self.workspaces[name].restore_state(self._unbuilt_states.pop(name))

    def notify(self, message: str, level: Level = "info") -> None:
        if level in ("info", "good"):
            self.status.remark(message)
            return
        lines = list(dict.fromkeys([*message.splitlines(), *self.notice.text().splitlines()]))
        if len(lines) > MOST_NOTICE_LINES:
            lines[MOST_NOTICE_LINES:] = [f"…and {len(lines) - MOST_NOTICE_LINES} more."]
        self.notice.say("\n".join(lines), level)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Recordings, folders, tables, saved work and models."""
        for path in paths:
            if path.suffix.lower() == ".mwork":
                command(self.shell, "machines.work_file.open_work", path)
            elif path.suffix.lower() == ".mwmodel":
                self.shell.show("train").open_model(path)
        if others := [path for path in paths if path.suffix.lower() not in (".mwork", ".mwmodel")]:
            command(self.shell, "files.opening.open_paths", others)

    def _keep_class_styles(self) -> None:
        theme.keep_classes({each.label for each in self.shell.work.recordings if each.label})

    def _remembered(self, key: str) -> QByteArray:
        value = self.shell.settings.value(f"layout/{key}")
        return value if isinstance(value, QByteArray) else QByteArray()

    def _splitters(self, name: str) -> dict[str, QSplitter]:
        found = self.workspaces[name].findChildren(QSplitter)
        return {f"{name}-{each.objectName()}": each for each in found if each.objectName()}

    def _restore_splitters(self, name: str) -> None:
        for key, splitter in self._splitters(name).items():
            splitter.restoreState(self._remembered(key))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.status.readout.setText(event.tip())
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def leave(self) -> None:
        """Close as the user asks to: after offering to save what would be lost."""
        answer: str | None = DISCARD
        if self.shell.work.unsaved:
            answer = dialogs.choose(
                self.shell, "Some labels, settings or signals are not saved.", SAVE, DISCARD
            )
        if answer == DISCARD:
            self.close()
        elif answer == SAVE:
            command(self.shell, "machines.work_file.save_work")
            self._leaving = self.shell.jobs.busy

    def _saved(self) -> None:
        if self._leaving:
            self.close()

    def _jobs_changed(self) -> None:
        """A save that failed or was cancelled must not make a later one close the window."""
        if self._leaving and not self.shell.jobs.busy:
            QTimer.singleShot(0, self, lambda: setattr(self, "_leaving", False))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.shell.work.unsaved:
            event.ignore()
            QTimer.singleShot(0, self, self.leave)
            return
        self.shell.settings.setValue("layout/geometry", self.saveGeometry())
        for name, workspace in self.workspaces.items():
            for key, splitter in self._splitters(name).items():
                if all(splitter.sizes()):
                    self.shell.settings.setValue(f"layout/{key}", splitter.saveState())
            workspace.shutdown()
        self.shell.settings.sync()
        self.hide()
        self.shell.jobs.shutdown()
        event.accept()
