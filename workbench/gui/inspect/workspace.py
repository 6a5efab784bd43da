"""Inspect: a welcome until a recording is open, then its analysis."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout

from workbench.gui.inspect.welcome import Welcome
from workbench.gui.workspace import Shell, Workspace

if TYPE_CHECKING:
    from workbench.gui.inspect.analysis import Analysis


class InspectWorkspace(Workspace):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.welcome = Welcome(shell)
        self._analysis: Analysis | None = None
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.welcome)
        shell.work.current_changed.connect(self._follow)

    @property
    def analysis(self) -> Analysis:
        """Built when first needed, which keeps the start quick."""
        if self._analysis is None:
            from workbench.gui.inspect.analysis import Analysis

            self._analysis = Analysis(self.shell)
            self._pages.addWidget(self._analysis)
            self.grown.emit()
        return self._analysis

    def save_state(self) -> dict[str, Any]:
        return self._analysis.save_state() if self._analysis else {}

    def restore_state(self, state: dict[str, Any]) -> None:
        if state:
            self.analysis.restore_state(state)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        current = self.shell.work.current
        if current is None:
            self._pages.setCurrentWidget(self.welcome)
            if self._analysis:
                self._analysis.show_recording(None)
        elif self.isVisible():
            self._pages.setCurrentWidget(self.analysis)
            self.analysis.show_recording(current)
