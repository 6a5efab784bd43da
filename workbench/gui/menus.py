"""The menu bar. A command's module is imported when it is chosen, which keeps the start quick."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import cast

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from workbench.gui import style
from workbench.gui.widgets import dialogs
from workbench.gui.workspace import Shell
from workbench.plots import export
from workbench.plots.base import Plot


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


class Menus(QMenuBar):
    def __init__(self, shell: Shell, workspaces: Sequence[str]) -> None:
        super().__init__()
        self._shell = shell
        self._app = cast(QApplication, QApplication.instance())
        self._file_menu(self.addMenu("&File"))
        self._view_menu(self.addMenu("&View"), workspaces)
        self._help_menu(self.addMenu("&Help"))
        export.requests.made.connect(self.export_plot)
        self._app.styleHints().colorSchemeChanged.connect(self._restyle)
        self._restyle()

    def _command(self, name: str, *arguments: object) -> Callable[[], object]:
        """`name` is ``module.function`` under `workbench.gui`; the function takes the shell first."""
        module, _, function = name.rpartition(".")
        return lambda: getattr(import_module(f"workbench.gui.{module}"), function)(self._shell, *arguments)

    def _file_menu(self, menu: QMenu) -> None:
        _add(menu, "&Open recordings or a table…", self._command("files.opening.choose_files"), "Ctrl+O")
        _add(menu, "Open a &folder…", self._command("files.opening.choose_folder"), "Ctrl+Shift+O")
        _add(menu, "Recording &table editor…", self._command("files.table_editor.edit_table"), "Ctrl+T")
        _add(menu, "&Download public data…", self._command("files.download.show_downloads"))
        menu.addSeparator()
        _add(menu, "Export the focused &plot…", self._export_focused, "Ctrl+Shift+E")
        menu.addSeparator()
        _add(menu, "&Close all recordings", lambda: self._shell.work.set_recordings(()), "Ctrl+Shift+W")
        _add(menu, "&Quit", self._shell.window.close, "Ctrl+Q")

    def _view_menu(self, menu: QMenu, workspaces: Sequence[str]) -> None:
        for number, name in enumerate(workspaces, 1):
            _add(menu, f"&{name.title()}", partial(self._shell.show, name), f"Ctrl+{number}")
        menu.addSeparator()
        themes = QActionGroup(self)
        for text, name in (("&System theme", "system"), ("Li&ght", "light"), ("&Dark", "dark")):
            action = themes.addAction(_add(menu, text, partial(self._choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._shell.settings.value("theme", "system"))
        menu.addSeparator()
        self.projector = _add(menu, "&Projector mode", self._restyle, "F9")
        self.projector.setCheckable(True)

    def _help_menu(self, menu: QMenu) -> None:
        _add(menu, "&Manual", self._command("manual.show_manual"), "F1")
        menu.addSeparator()
        _add(menu, "&About Motor Workbench", self._about)

    def _about(self) -> None:
        from workbench.gui.about import show_about

        show_about(self._shell.window)

    def _choose_theme(self, name: str) -> None:
        self._shell.settings.setValue("theme", name)
        self._restyle()

    def _restyle(self) -> None:
        style.apply(self._app, str(self._shell.settings.value("theme", "system")), self.projector.isChecked())

    def _export_focused(self) -> None:
        if isinstance(plot := self._shell.window.focusWidget(), Plot):
            self.export_plot(plot)
        else:
            self._shell.notify("Click or tab to a plot first, then export it.")

    def export_plot(self, plot: Plot) -> None:
        shell = self._shell
        filters = "PNG picture (*.png);;SVG drawing (*.svg);;CSV table (*.csv)"
        path = dialogs.ask_save(shell, "Export the plot", plot.title or "plot", filters)
        if path is None:
            return
        write = export.prepare(plot, path)
        shell.jobs.submit(
            f"export {path}", lambda _: write(), lambda _: shell.notify(f"Saved {path}."), title="Exporting"
        )
