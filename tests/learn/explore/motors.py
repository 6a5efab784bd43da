"""Small labelled data sets that stand in for a user's own."""

from dataclasses import replace

from workbench.simulate import Motor, simulate


def runs(label, motors, seconds, rate_hz, seed):
    return [
        replace(
            simulate(motor, seconds, rate_hz, seed=seed + run),
            name=f"{label}-{run}",
            label=label,
            columns={"load": str(run % 2)},
            simulated=False,
        )
        for run, motor in enumerate(motors)
    ]


def unbalance(seconds=10.0):
    """The classes overlap a little, so that there are mistakes to mark."""
    return [
        *runs("healthy", [Motor(unbalance_mass_g=mass) for mass in (1, 2, 3, 4.2)], seconds, 4096.0, 0),
        *runs("unbalance", [Motor(unbalance_mass_g=mass) for mass in (4, 5, 6, 7)], seconds, 4096.0, 10),
    ]


def bearings():
    return [
        *runs("healthy", [Motor()] * 2, 1.3, 12000.0, 0),
        *runs("outer_race", [Motor(outer_race_g=0.1)] * 2, 1.3, 12000.0, 10),
        *runs("inner_race", [Motor(inner_race_g=0.5, resonance_hz=2000)] * 2, 1.3, 12000.0, 20),
    ]
