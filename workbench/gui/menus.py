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
from workbench.simulate import examples

EXAMPLES = {
    "diagnosis": "Diagnose a damaged bearing",
    "vta": "Unbalance by texture",
    "cohog-elmsrc": "Bearings by coHOG",
}


def command(shell: Shell, name: str, *arguments: object) -> object:
    """Call ``module.function`` under `workbench.gui`, which takes the shell first."""
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"workbench.gui.{module}"), function)(shell, *arguments)


def show_example(shell: Shell, name: str) -> None:
    if name != "diagnosis":
        shell.show("train").show_example(name)
        return
    shell.show("inspect")
    shell.jobs.submit("example", lambda _: [examples.faulty_motor()], shell.work.add, title="Simulating")


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


class Menus(QMenuBar):
    def __init__(self, shell: Shell, workspaces: Sequence[str], leave: Callable[[], None]) -> None:
        super().__init__()
        self._shell, self._leave = shell, leave
        self._app = cast(QApplication, QApplication.instance())
        self._file_menu(self.addMenu("&File"))
        self._view_menu(self.addMenu("&View"), workspaces)
        self._help_menu(self.addMenu("&Help"))
        export.requests.made.connect(self.export_plot)
        self._app.styleHints().colorSchemeChanged.connect(self._restyle)
        self._restyle()

    def _command(self, name: str) -> Callable[[], object]:
        return partial(command, self._shell, name)

    def _file_menu(self, menu: QMenu) -> None:
        shell = self._shell
        _add(menu, "&Open recordings or a table…", self._command("files.opening.choose_files"), "Ctrl+O")
        _add(menu, "Open a &folder…", self._command("files.opening.choose_folder"), "Ctrl+Shift+O")
        simulated = menu.addMenu("Simulated e&xamples")
        for name, text in EXAMPLES.items():
            _add(simulated, text, partial(show_example, shell, name))
        _add(menu, "&Download public data…", self._command("files.download.show_downloads"))
        _add(menu, "Recording &table editor…", self._command("files.table_editor.edit_table"), "Ctrl+T")
        menu.addSeparator()
        _add(menu, "Open saved &work…", self._command("machines.work_file.open_work"))
        _add(menu, "&Save work", self._command("machines.work_file.save_work"), "Ctrl+S")
        _add(menu, "Save work &as…", self._command("machines.work_file.save_work_as"), "Ctrl+Shift+S")
        menu.addSeparator()
        self._for_current = [
            _add(menu, "&Import this file again…", partial(self._on_current, "files.opening.reimport")),
            _add(
                menu,
                "&Export the selection…",
                lambda: shell.show("inspect").analysis.export_selection(),
                "Ctrl+E",
            ),
            _add(
                menu,
                "File under a &machine…",
                partial(self._on_current, "machines.filing.file_recording"),
                "Ctrl+M",
            ),
            _add(
                menu,
                "&Report on this recording…",
                partial(self._on_current, "machines.reporting.report_recording"),
                "Ctrl+P",
            ),
        ]
        _add(menu, "Export the focused &plot…", self._export_focused, "Ctrl+Shift+E")
        menu.addSeparator()
        self._for_current.append(
            _add(menu, "&Close all recordings", lambda: shell.work.set_recordings(()), "Ctrl+Shift+W")
        )
        _add(menu, "&Quit", self._leave, "Ctrl+Q")
        shell.work.current_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for action in self._for_current:
            action.setEnabled(self._shell.work.current is not None)

    def _on_current(self, name: str) -> None:
        command(self._shell, name, self._shell.work.current)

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
        for text, name in (("&unbalance by texture", "vta"), ("&bearings by coHOG", "cohog-elmsrc")):
            _add(menu, f"Lesson: {text}", partial(self._start_lesson, name))
        menu.addSeparator()
        _add(menu, "&About Motor Workbench", self._about)

    def _start_lesson(self, name: str) -> None:
        self._shell.show("train").start_lesson(name)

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
