"""Train's sliders, from a move of the real handle to the repainted plot, and its longest stalls."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEventLoop

from tests.benchmarks.screen import Screen
from tests.benchmarks.timing import Row, duration, within
from workbench.learn.method import parse_method

WINDOWS = 5000
MOVES = 40


def recordings(window, rate_hz, motors):
    """Ten runs of each motor, with `WINDOWS` windows between them."""
    from workbench.simulate import simulate

    seconds = WINDOWS / 10 / len(motors) * window / rate_hz + 0.01
    return [
        replace(
            simulate(motor(run), seconds, rate_hz, seed=run + 10 * kind), name=f"{label}-{run}", label=label
        )
        for kind, (label, motor) in enumerate(motors.items())
        for run in range(10)
    ]


def overlapping():
    """Classes that overlap have many support vectors, which is the SVM's slow case."""
    from workbench.simulate import Motor

    motors = {
        "healthy": lambda run: Motor(unbalance_mass_g=1 + 0.3 * run),
        "unbalance": lambda run: Motor(unbalance_mass_g=2 + 0.3 * run),
    }
    return recordings(4096, 4096.0, motors)


def bearings():
    from workbench.simulate import Motor

    motors = {"healthy": lambda run: Motor(), "outer_race": lambda run: Motor(outer_race_g=0.02 * (run + 1))}
    return recordings(1024, 12000.0, motors)


def drag_times_s(screen, train, name):
    """Each move waits for its own picture to be painted."""
    track, drawn, times, waiting = train.controls.fields[name].track, [], [], QEventLoop()
    train.trainer.drawn.connect(drawn.append)
    train.trainer.drawn.connect(waiting.quit)
    track.setSliderDown(True)
    for step in np.linspace(0, track.maximum(), MOVES).round().astype(int).tolist():
        drawn.clear()
        before, start = train.controls.fields[name].value(), time.perf_counter()
        track.setValue(step)
        if train.controls.fields[name].value() != before:
            if not drawn:
                waiting.exec()
            screen.paint()
            times.append(time.perf_counter() - start)
    track.setValue(track.maximum() // 3)
    return times


def load(screen, train, data, method, **values):
    screen.shell.work.set_recordings(data)
    train.trainer.choose(method=parse_method(method, values))
    screen.settle()
    assert len(train.trainer.picture.windows) == WINDOWS


def slider_rows(screen, train, names):
    for name in names:
        work = f"{train.trainer.experiment.method.name}, {WINDOWS} windows: a move of {name}"
        yield within(f"{work}, to the repaint", drag_times_s(screen, train, name), 0.05)
        start = time.perf_counter()
        train.controls.fields[name].track.setSliderDown(False)
        screen.until(lambda: train.trainer.current)
        yield Row(f"{work}, from release to the exact boundary", duration(time.perf_counter() - start))
        screen.settle()


def stall_rows(screen, train):
    from workbench.learn.explore.charts import CHARTS

    actions = {"the first example": lambda: train.show_example("vta")}
    for name, chart in CHARTS.items():
        actions[chart.title] = lambda name=name: train.show_page("charts").show_part(name)
    actions |= {
        "Compare": lambda: train.show_page("compare").compare(),
        "Apply": lambda: train.show_page("model"),
        "the bearing lesson": lambda: train.start_lesson("cohog-elmsrc"),
    }
    holds = {name: screen.longest_hold_s(action) for name, action in actions.items()}
    worst = max(holds, key=holds.get)
    yield within(f"Longest hold of the GUI thread in {len(holds)} actions ({worst})", holds[worst], 0.1)


def run():
    with Screen() as screen:
        screen.settle()
        yield within(
            "Hold of the GUI thread: opening Train",
            screen.longest_hold_s(lambda: screen.shell.show("train")),
            0.1,
        )
        train = screen.shell.show("train")
        yield from stall_rows(screen, train)
        load(screen, train, overlapping(), "vta", d=1, sigma=3)
        yield from slider_rows(screen, train, ("d", "sigma"))
        for method, name in (
            ("logistic", "c"),
            ("knn", "k"),
            ("tree", "splits"),
            ("network", "hidden"),
            ("elm", "nodes"),
        ):
            load(screen, train, screen.shell.work.recordings, f"texture-{method}", d=1)
            yield next(slider_rows(screen, train, (name,)))
            train.controls.fields[name].track.setSliderDown(False)
        load(screen, train, bearings(), "cohog-elmsrc")
        yield from slider_rows(screen, train, ("delta",))
