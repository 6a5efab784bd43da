"""The Machines workspace over 500 machines and 50,000 measurements, and the work that fills it."""

import os
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEventLoop, QTimer

from tests.benchmarks.timing import Row, best, duration, seconds, within
from tests.store.histories import START, new_point, recorded
from workbench.diagnosis.trend import judge
from workbench.diagnosis.trend_measure import measure
from workbench.gui.app import share_interpreter
from workbench.gui.jobs import import_libraries
from workbench.gui.machines import reporting
from workbench.gui.widgets import dialogs
from workbench.gui.window import MainWindow
from workbench.report.headless import application
from workbench.store import History, register
from workbench.store.measurements import file_recording
from workbench.store.timeline import settle

MACHINES, READINGS = 500, 100
_COPIED = "time, name, source, simulated, digest, file, measured_with, reading, details"


def build(history, machines=MACHINES):
    """One sound and one failing history are filed; the other machines get copies of their rows."""
    models = [new_point(history, ("Works", name, "DE")) for name in ("Motor 1", "Motor 2")]
    for point_id, growth in zip(models, (0, 0.02), strict=True):
        for number in range(READINGS):
            recording = recorded(number, outer_race_g=growth * max(0, number - 70))
            file_recording(history, point_id, replace(recording, time=START + timedelta(weeks=number)))
    settle(history)
    with history.writing() as db:
        for number in range(3, machines + 1):
            model = register.load_place(db, models[number % 25 == 0])
            machine = register.save_machine(db, replace(model.machine, id=0, name=f"Motor {number}"))
            point = register.save_point(db, replace(model.point, id=0, machine_id=machine.id))
            pair = point.id, model.point.id
            db.execute(
                f"INSERT INTO measurement (point_id, {_COPIED}) SELECT ?, {_COPIED} FROM measurement WHERE point_id = ?",
                pair,
            )
            db.execute(
                "INSERT INTO spectrum SELECT copy.id, kind, unit, resolution_hz, decibels"
                " FROM measurement copy JOIN measurement model USING (digest)"
                " JOIN spectrum ON measurement_id = model.id WHERE copy.point_id = ? AND model.point_id = ?",
                pair,
            )
            condition = "state, reason, since, last, count, excess"
            db.execute(
                f"UPDATE point SET ({condition}, judged_revision) = (SELECT {condition}, 1 FROM point WHERE id = ?2) WHERE id = ?1",
                pair,
            )


def _until_idle(window, act):
    """The time until every job has reported and the window is painted, and the longest stall meanwhile."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if not window.shell.jobs.busy:
            loop.quit()

    timer.timeout.connect(tick)
    act()
    timer.start()
    loop.exec()
    application().processEvents()
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], max(
        later - earlier for earlier, later in zip(ticks, ticks[1:], strict=False)
    )


def _window_rows(folder):
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    opening_s, _ = _until_idle(window, lambda: window.show_workspace("machines"))
    yield within(
        f"Machines opens, {MACHINES} machines and {MACHINES * READINGS:,} measurements", opening_s, 1.0
    )
    workspace = window.workspaces["machines"]
    site, view = workspace.tree.topLevelItem(0), workspace.view
    assert (site.childCount(), len(view.timeline.measurements)) == (MACHINES, READINGS)
    times = [
        _until_idle(window, lambda row=row: workspace.tree.setCurrentItem(site.child(row)))[0]
        for row in range(1, MACHINES, 12)
    ]
    yield within(f"Another machine's trend of {READINGS} measurements", times, 0.1)
    times = [
        _until_idle(window, lambda at=at: view.indicator.setCurrentIndex(at % 9))[0] for at in range(1, 21)
    ]
    yield within("Another indicator's trend", times, 0.1)
    yield Row(
        "The waterfall, at first", duration(_until_idle(window, lambda: view.tabs.setCurrentIndex(1))[0])
    )
    node = workspace.tree.sites[0]
    with mock.patch.object(dialogs, "ask_save", return_value=folder / "report.pdf"):
        machines = [(node, machine) for machine in node.children[:10]]
        total_s, stall_s = _until_idle(
            window, lambda: reporting.report_machines(window.shell, machines, "", True)
        )
    yield Row("A PDF report of 10 machines, from the window", duration(total_s))
    yield within("The longest stall during that report", stall_s, 0.1)
    window.close()
    workspace.history.close()


def run():
    application()
    import_libraries()
    recording = recorded(0, 10.0, 25_600.0)
    yield Row("Measuring 10 s at 25.6 kHz for a trend", duration(best(lambda: measure(recording))))
    readings = [measure(recorded(number)) for number in range(20)]
    for count in (1000, 10_000):
        yield Row(
            f"Judging {count:,} readings",
            duration(seconds(lambda count=count: judge(readings * (count // 20)))),
        )
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, WORKBENCH_HOME=folder):
        with History() as history:
            build(history)
        _held = share_interpreter()
        yield from _window_rows(Path(folder))
