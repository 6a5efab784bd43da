import sys
import threading

import pytest
import shiboken6

from workbench.core.errors import WorkbenchError
from workbench.gui.jobs import CANCELLED, Jobs


def endless(started):
    def work(progress):
        started.set()
        while True:
            progress(0.5, "Halfway")
            threading.Event().wait(0.005)

    return work


def test_work_runs_off_the_gui_thread_and_reports_on_it(shell, settle):
    threads = []
    shell.jobs.submit(
        "a", lambda _: threading.current_thread(), lambda t: threads.extend([t, threading.current_thread()])
    )
    settle()
    assert [thread is threading.main_thread() for thread in threads] == [False, True]


@pytest.mark.parametrize(("interrupt", "reported"), [(True, [4]), (False, [0, 4])])
def test_only_the_newest_waiting_request_runs(shell, settle, interrupt, reported):
    results = []
    for number in range(5):
        shell.jobs.submit("a", lambda _, n=number: n, results.append, interrupt=interrupt)
    settle()
    assert results == reported


def test_the_status_bar_shows_progress_and_cancels(window, shell, settle, qtbot):
    heard, started = [], threading.Event()
    shell.jobs.submit("a", endless(started), heard.append, heard.append, title="Working")
    qtbot.waitUntil(lambda: window.status.doing.text() == "Halfway", timeout=60_000)
    assert window.status.bar.value() == window.status.bar.maximum() / 2
    window.status.cancel.click()
    settle()
    assert heard == [CANCELLED]


def test_bad_input_is_shown_in_the_users_words(window, shell, settle):
    def work(_):
        raise WorkbenchError("<b>a.csv</b>: is empty.")

    shell.jobs.submit("a", work, print)
    settle()
    assert window.notice.isVisible()
    assert window.notice.text() == "<b>a.csv</b>: is empty."


def test_a_fault_of_the_program_reaches_the_error_hook(shell, settle, monkeypatch):
    hooked, heard = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: hooked.append(kind))
    shell.jobs.submit("a", lambda _: 1 / 0, print, heard.append)
    settle()
    assert hooked == [ZeroDivisionError]
    assert len(heard) == 1


def test_closing_stops_running_work(window, shell):
    started = threading.Event()
    shell.jobs.submit("endless", endless(started), print)
    assert started.wait(60)
    window.close()
    assert "endless" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_work_may_outlive_the_dialog_that_asked_for_it(qapp):
    jobs, release, heard = Jobs(), threading.Event(), []
    jobs.submit("orphan", lambda _: release.wait(), heard.append)
    (thread,) = (each for each in threading.enumerate() if each.name == "orphan")
    shiboken6.delete(jobs)
    release.set()
    thread.join()
    qapp.processEvents()
    assert not heard
