from dataclasses import replace

import numpy as np

from tests.gui.live.test_views import slide
from tests.learn.explore import motors
from workbench import train
from workbench.simulate import THREE_AXES, Motor, simulate


def test_the_model_says_why_it_differs_from_the_verdict_and_stays_on_its_map(live, shell):
    sizes = {"healthy": (0.0, 0.3, 0.6), "unbalance": (1.5, 2.0, 2.5)}
    recordings = [
        each
        for seed, (label, grams) in enumerate(sizes.items())
        for each in motors.runs(label, [Motor(unbalance_mass_g=g) for g in grams], 4.0, 12000.0, 10 * seed)
    ]
    shell.work.set_model(train(recordings, "texture-lda", settings={"d": 1}))
    live.start("simulator")
    view = live.views.model
    live.until(lambda: view.difference.isVisible())
    assert (live.views.verdict.banner.diagnosis.verdict, view.answer.text()) == ("healthy", "unbalance")
    assert "knows no limits" in view.difference.text()

    slide(live, "unbalance_mass_g", 20)
    live.until(lambda: "beyond the map" in view.detail.text())
    grid, trail = view.plot.drawn.regions.grid, np.column_stack(view.plot.trail.getData())
    assert (trail > grid.corner).all() and (trail < (grid.xs[-1], grid.ys[-1])).all()


def test_a_model_of_three_axes_takes_all_three_and_says_when_the_source_lacks_them(live, shell):
    sizes = [("healthy", grams) for grams in (1, 2, 3)] + [("unbalance", grams) for grams in (13, 15, 17)]
    recordings = [
        replace(simulate(Motor(unbalance_mass_g=g), 3, sensors=THREE_AXES, seed=g), name=f"{g}", label=label)
        for label, g in sizes
    ]
    shell.work.set_model(model := train(recordings, "statistics-lda", settings={"channels": "all"}))
    assert len(model.inputs) == 3
    view = live.views.model
    live.workspace.start_simulator("axes")
    live.until(lambda: view.answer.text() == "healthy")
    slide(live, "unbalance_mass_g", 15)
    live.until(lambda: view.answer.text() == "unbalance")
    live.workspace.start_simulator("motor")
    live.until(lambda: view.answer.text() == "Cannot tell")
    assert "horizontal" in view.detail.text()


def test_a_model_that_knows_no_such_fault_shows_no_green_under_it(live, shell):
    recordings = []
    for label, fault_g in (("healthy", 0), ("outer_race", 1)):
        runs = [Motor(unbalance_mass_g=grams, outer_race_g=fault_g) for grams in (36, 40, 44)]
        recordings += motors.runs(label, runs, 2.0, 12000.0, 10 * fault_g)
    shell.work.set_model(train(recordings, "statistics-lda"))
    live.workspace.start_simulator("motor", Motor(unbalance_mass_g=40))
    view = live.views.model
    live.until(lambda: "Go by the verdict" in view.difference.text())
    assert view.answer.text() == "Most like healthy"
