import faulthandler
import logging
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer, qInstallMessageHandler, qWarning
from PySide6.QtWidgets import QApplication, QDialog

from workbench import __version__
from workbench.gui import crash
from workbench.simulate.examples import healthy_motor

pytestmark = [pytest.mark.qt_no_exception_capture, pytest.mark.no_qt_log]


def dialogs():
    return [w for w in QApplication.topLevelWidgets() if isinstance(w, crash.ErrorDialog) and w.isVisible()]


@pytest.fixture
def install(qapp, qtbot, monkeypatch):
    """Call it to install the hooks, which are taken out again afterwards."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(faulthandler, "enable", lambda file: None)
    root = logging.getLogger()
    before = list(root.handlers)
    yield lambda: crash.install(qapp)
    for dialog in dialogs():
        dialog.close()
    for handler in root.handlers[:]:
        if handler not in before and type(handler).__module__ == "logging":
            root.removeHandler(handler)
            handler.close()
    logging.captureWarnings(False)
    qInstallMessageHandler(None)


def fail(message="the <b>pump</b> 電機"):
    raise ValueError(message)


def fail_in_a_slot(qtbot, *message):
    QTimer.singleShot(0, lambda: fail(*message))
    qtbot.wait(50)


def shown(qtbot):
    qtbot.waitUntil(lambda: bool(dialogs()), timeout=120_000)
    (dialog,) = dialogs()
    return dialog


def dismiss(qtbot, dialog):
    with qtbot.waitSignal(dialog.destroyed, timeout=60_000):
        dialog.accept()


def log_text(home):
    return max((home / "log").glob("run-*.log")).read_text(encoding="utf-8")


def test_an_error_in_a_job_is_shown_copied_and_logged_and_the_work_stays(install, shell, qtbot, home):
    install()
    recording = healthy_motor()
    shell.work.set_recordings((recording,))
    shell.jobs.submit("failing", lambda _: fail(), lambda _: None)
    dialog = shown(qtbot)
    assert not dialog.isModal()
    assert str(home / "log") in dialog.message.text()

    qtbot.mouseClick(dialog.copy_button, Qt.MouseButton.LeftButton)
    for text in (QApplication.clipboard().text(), log_text(home)):
        assert "ValueError: the <b>pump</b> 電機" in text
        assert "in fail" in text
        assert __version__ in text
    dismiss(qtbot, dialog)
    assert shell.window.isVisible()
    assert shell.work.recordings[0] is recording


def test_an_error_in_a_thread_is_shown(install, qtbot):
    install()
    threading.Thread(target=fail).start()
    assert "ValueError" in shown(qtbot).details.toPlainText()


def test_a_flood_of_errors_makes_one_dialog_and_a_short_log(install, qtbot, home):
    install()
    for message in ["same"] * 5 + [f"other {number}" for number in range(8)]:
        fail_in_a_slot(qtbot, message)
        qWarning("a remark from Qt on every frame")
    details = shown(qtbot).details.toPlainText()
    assert details.count("ValueError: same") == log_text(home).count("ValueError: same") == 1
    assert details.count("Traceback") == crash.ERRORS_SHOWN
    assert "ValueError: other 7" in log_text(home)
    assert log_text(home).count("a remark from Qt") == 1


def test_an_error_that_comes_back_can_be_silenced(install, qtbot):
    install()
    fail_in_a_slot(qtbot)
    assert not shown(qtbot).silence.isVisible()
    dismiss(qtbot, shown(qtbot))
    fail_in_a_slot(qtbot)
    assert shown(qtbot).silence.isVisible()
    shown(qtbot).silence.click()
    dismiss(qtbot, shown(qtbot))
    fail_in_a_slot(qtbot)
    fail_in_a_slot(qtbot, "another")
    assert [error.splitlines()[-1] for error in shown(qtbot).errors] == ["ValueError: another"]


def test_the_dialog_can_be_reached_above_a_modal_one(install, qtbot):
    install()
    question = QDialog(modal=True)
    qtbot.addWidget(question)
    question.show()
    fail_in_a_slot(qtbot)
    assert shown(qtbot).parent() is question


def test_with_nowhere_to_log_the_dialog_still_comes(install, qtbot, home):
    (home / "log").write_text("a file is in the way")
    install()
    fail_in_a_slot(qtbot)
    assert "log" not in shown(qtbot).message.text()


def test_only_the_newest_logs_are_kept(install, home):
    (home / "log").mkdir()
    for day in range(1, 31):
        (home / "log" / f"run-200001{day:02}-000000-1.log").touch()
    (home / "log" / "notes.log").touch()
    install()
    names = sorted(path.name for path in (home / "log").iterdir())
    assert len(names) == crash.LOGS_KEPT + 1
    assert names[:2] == ["notes.log", "run-20000112-000000-1.log"]


def test_a_crash_in_compiled_code_leaves_its_place_in_the_log(home):
    script = """
import faulthandler
from PySide6.QtWidgets import QApplication
from workbench.gui import crash
crash.install(QApplication([]))
def culprit(): faulthandler._sigsegv()
culprit()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode != 0
    assert "in culprit" in log_text(home)
