"""An error that nobody expected goes to the log and to a dialog, and the program carries on."""

import faulthandler
import logging
import os
import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QMessageLogContext,
    QObject,
    Qt,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
    qVersion,
)
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from workbench import __version__
from workbench.core.folders import user_folder
from workbench.gui.widgets.text import Text

LOGS_KEPT = 20
ERRORS_SHOWN = 5
"""In one dialog. Those that follow the first are seldom more than its consequences."""

_log = logging.getLogger(__name__)


def versions() -> str:
    return f"Motor Workbench {__version__}, Python {platform.python_version()}, Qt {qVersion()}"


class ErrorDialog(QDialog):
    """It is not modal: an error in drawing comes back at once, and must not lock the user out of saving."""

    def __init__(self, log: Path | None, repeated: bool, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.errors: list[str] = []
        self.message = Text(
            "Something went wrong inside Motor Workbench, and the last step may not have finished. Your "
            "work is still open, and you can carry on.\n\n"
            "If you report this, include the details below. Nothing has been sent anywhere."
            + (f" They are also in the log:\n{log}" if log else "")
        )
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = QPlainTextEdit(f"{versions()}, {platform.system()} {platform.release()}")
        self.details.setReadOnly(True)
        self.details.setAccessibleName("Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.silence = QCheckBox("&Do not show this error again until the next start")

        buttons = QDialogButtonBox()
        self.copy_button = buttons.addButton("&Copy details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        carry_on = buttons.addButton("Carry on", QDialogButtonBox.ButtonRole.AcceptRole)
        carry_on.setDefault(True)
        buttons.accepted.connect(self.accept)

        layout = QVBoxLayout(self)
        for widget in (self.message, self.details, self.silence, buttons):
            layout.addWidget(widget)
        self.silence.setVisible(repeated)
        carry_on.setFocus()
        self.resize(720, 440)

    def add(self, error: str) -> None:
        if error not in self.errors and len(self.errors) < ERRORS_SHOWN:
            self.errors.append(error)
            self.details.appendPlainText(f"\n{error}")

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy_button.setText("&Copied")


class _Reporter(QObject):
    """Takes errors from any thread, and shows them from the event loop, outside whatever failed."""

    _arrived = Signal(str)

    def __init__(self, app: QApplication, log: Path | None) -> None:
        super().__init__(app)
        self._log_path = log
        self._dialog: ErrorDialog | None = None
        self._logged: set[str] = set()
        self._shown: set[str] = set()
        self._silenced: set[str] = set()
        self._arrived.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QApplication.quit()
        elif not issubclass(kind, SystemExit):
            text = "".join(traceback.format_exception(kind, error, trace)).rstrip()
            if text not in self._logged:
                self._logged.add(text)
                _log.error("Unexpected error\n%s", text)
            self._arrived.emit(text)

    def _show(self, error: str) -> None:
        if error in self._silenced:
            return
        if self._dialog is None:
            # A modal dialog blocks every window but its own children.
            parent = QApplication.activeModalWidget() or QApplication.activeWindow()
            self._dialog = ErrorDialog(self._log_path, error in self._shown, parent)
            self._dialog.finished.connect(self._note_choice)
            self._dialog.destroyed.connect(self._forget_dialog)
            self._dialog.show()
        self._shown.add(error)
        self._dialog.add(error)

    def _note_choice(self) -> None:
        if self._dialog and self._dialog.silence.isChecked():
            self._silenced.update(self._dialog.errors)

    def _forget_dialog(self) -> None:
        self._dialog = None


def _open_log() -> Path | None:
    """One file for each run, so that two windows never share one. With nowhere to write, there is no log."""
    folder = user_folder("log")
    path = folder / f"run-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.log"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    except OSError:
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    # A crash in compiled code leaves no chance of a dialog, but this says where it was.
    assert handler.stream
    faulthandler.enable(handler.stream)
    for old in sorted(folder.glob("run-*.log"))[:-LOGS_KEPT]:
        with suppress(OSError):
            old.unlink()
    return path


@lru_cache(maxsize=100)
def _log_once(message: str) -> None:
    logging.getLogger("qt").warning("%s", message)


def _log_qt_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt may say the same thing on every frame."""
    _log_once(message)


def install(app: QApplication) -> None:
    """Call this once, as soon as the application exists."""
    if sys.stderr:
        terminal = logging.StreamHandler()
        terminal.setLevel(logging.ERROR)
        logging.getLogger().addHandler(terminal)
    reporter = _Reporter(app, _open_log())
    logging.getLogger("workbench").setLevel(logging.INFO)
    logging.captureWarnings(True)
    qInstallMessageHandler(_log_qt_message)
    sys.excepthook = reporter.report
    threading.excepthook = lambda args: reporter.report(args.exc_type, args.exc_value, args.exc_traceback)
    _log.info("%s, on %s", versions(), app.platformName())
